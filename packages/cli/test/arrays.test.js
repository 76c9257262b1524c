import { expect, test } from 'vitest';
import { jsonOf, outputOf, shell } from './support.js';

test.each([
  ["subtract '[[1,2],[3,4]]' '[[1],[3]]'", [2, 2], [0, 1, 0, 1]],
  ["where '[1,0]' 7 9 --dtype int8", [2], [7, 9]],
  ["clip '[-5,1,5]' 0 2", [3], [0, 1, 2]],
  ["sum '[[1,NaN],[3,4]]' --axis 1 --skip-nan --keep-dims", [2, 1], [1, 7]],
  ["gather '[5,6]' '[1,-1]' --fill -7", [2], [6, -7]],
  ["cumsum '[[1,2],[3,4]]' --axis 0", [2, 2], [1, 2, 4, 6]],
  ["histogram '[1,2,9]' --bins 2", [2], [2, 1]],
  ["quantile '[1,2,3,4]' -q 0.5", [], [2.5]],
  ["quantile '[1,2,3,4]' -q 0,1", [2], [1, 4]],
  ["transpose '[[1,2,3],[4,5,6]]' --axes 1,0", [3, 2], [1, 4, 2, 5, 3, 6]],
  ["slice '[1,2,3,4]' --begin -1 --step -2", [2], [4, 2]],
  ["concat '[[1],[2]]' '[[3],[4]]' '[[5],[6]]' --axis 1", [2, 3], [1, 3, 5, 2, 4, 6]],
  ['arange 0 --shape 3 --start 1 --step 0.5', [3], [1, 1.5, 2]],
  ["scatter '[0,0,0]' '[2,0,2]' '[7,8,9]'", [3], [8, 0, 9]],
  ["matmul '[[1,2]]' '[[3,4],[5,6]]' --transpose-b", [1, 2], [11, 17]],
  ["lookup '[5,7,5]' '[7,5,6]'", [3], [1, 0, -1]],
  ["searchSorted '[1,2,2,3]' '[2]' --side right", [1], [3]],
])('run %s', (words, shape, data) => {
  expect(jsonOf(`warpdock run ${words}`)).toMatchObject({ shape, data });
});

test('only the valid rows of a result with a count are printed or written', () => {
  expect(outputOf("warpdock run filter '[[1,2],[3,4],[5,6]]' '[1,0,1]'")).toBe(
    '# values\n1,2\n5,6\n# count\n2\n',
  );
  expect(outputOf("warpdock run unique '[3,1,3]' -o values=v.csv -o counts=c.csv && cat v.csv c.csv")).toBe(
    '1\n3\n1\n2\n',
  );
  expect(jsonOf("warpdock run nonzero '[0,0]'").indices).toEqual({ dtype: 'int64', shape: [0], data: [] });
});

test('keys in text are exact integers where they can be, and otherwise floats', () => {
  expect(
    outputOf("warpdock run groupBy '[9007199254740993,9007199254740992,9007199254740993]' '[1,2,4]'"),
  ).toBe('# keys\n9007199254740992\n9007199254740993\n# values\n2\n5\n# count\n2\n');
  expect(jsonOf("warpdock run groupBy '[0.5,0.25,0.5]' '[1,2,4]' --op mean")).toMatchObject({
    keys: { dtype: 'float64', data: [0.25, 0.5] },
    values: { data: [2, 2.5] },
  });
  expect(shell("warpdock run gather '[1,2]' '[0.5]'").stderr).toMatch(/does not fit int64/);
});

test('bench runs kernels whose examples have values that not every dtype holds', () => {
  const { results } = jsonOf(
    'warpdock bench groupBy lookup scatter --size 500 --dtype bool,uint8,int8,float16',
  );
  expect(results).toHaveLength(12);
});

test('within drops pairs only at a limit that was given', () => {
  const ones = `'${JSON.stringify(Array(1001).fill([1]))}'`;
  const call = `warpdock run within ${ones} ${ones} --threshold 1`;
  expect(shell(call)).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('1002001') });
  expect(jsonOf(`${call} --limit 2`).rows.data).toEqual([0, 1]);
});

test('an integer in a literal is rounded only if that was asked for', () => {
  const ids = "'[1234567890123456789, 1234567890123456790]'";
  outputOf("warpdock run add '[1]' 0 --dtype float32 -o one.npy");
  for (const [words, message] of [
    [`unique ${ids}`, /x: float64 can't hold 1234567890123456789 exactly.*--dtype/],
    ["equal '[1]' -9007199254740993", /b: float64 can't hold -9007199254740993/],
    ["add one.npy '[[1],[16777217]]'", /b: float32 can't hold 16777217 exactly.*16777217\.0/],
  ])
    expect(shell(`warpdock run ${words}`)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(message),
    });
  expect(jsonOf(`warpdock run unique ${ids} --dtype int64`).counts.data).toEqual([1, 1]);
  expect(jsonOf(`warpdock run unique ${ids} --dtype float64`).counts.data).toEqual([2]);
  for (const word of ["'[16777217.0]'", '16777217', "'[16777216]'"])
    expect(jsonOf(`warpdock run multiply one.npy ${word}`).data).toEqual([2 ** 24]);
});
