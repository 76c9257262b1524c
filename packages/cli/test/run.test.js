import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { jsonOf, outputOf, shell } from './support.js';

test('list shows each kernel with its package', () => {
  expect(outputOf('warpdock list')).toMatch(
    /@warpdock\/kernels-zero .*\n( {2}.*\n)* {2}fill BUFFER VALUE +Sets/,
  );
  expect(jsonOf('warpdock list')).toContainEqual(
    expect.objectContaining({ name: 'add', package: '@warpdock/kernels-sum' }),
  );
});

test.each([
  ["add '[1,2,3]' -5", 'float64', [3], [-4, -3, -2]],
  ['add 1 2', 'float64', [], [3]],
  ["add '[[1,2],[3,4]]' '[10,20]' --dtype uint8", 'uint8', [2, 2], [11, 22, 13, 24]],
  ["add '[9007199254740992, 1]' 1 --dtype int64", 'int64', [2], ['9007199254740993', 2]],
  ["add '[nan, inf, 0.1]' 0 --dtype float32", 'float32', [3], ['NaN', 'Infinity', 0.1]],
  ["fill '[0,0]' true --dtype bool", 'bool', [2], [true, true]],
  ["zero '[]'", 'float64', [0], []],
])('run %s', (words, dtype, shape, data) => {
  expect(jsonOf(`warpdock run ${words}`)).toEqual({ dtype, shape, data });
});

test('a file keeps its dtype, which literals then take, and may be its own output', () => {
  expect(outputOf("warpdock run add '[[1,2]]' 1 --dtype int16 -o a.npy")).toBe('');
  outputOf('warpdock run add a.npy a.npy -o a.npy');
  expect(jsonOf('warpdock run add 1 a.npy')).toEqual({ dtype: 'int16', shape: [1, 2], data: [5, 7] });
});

test('a pipe keeps dtype and shape', () => {
  const line = "warpdock run add '[[1],[2]]' 0.5 --dtype bfloat16 -o - | warpdock run add 1 -";
  expect(jsonOf(line)).toEqual({ dtype: 'bfloat16', shape: [2, 1], data: [2.5, 3.5] });
});

test('without -o the values are printed as text', () => {
  expect(outputOf("warpdock run add '[[1,2],[3,4]]' 0.5")).toBe('1.5,2.5\n3.5,4.5\n');
});

test.each([
  ['run add 1', 2, /missing required argument 'b'/],
  ['run add 1 2 3', 2, /add takes 2 inputs, and got 3/],
  ['run add 1 2 --dtype float', 2, /Allowed choices are int8/],
  ['run add 1 2 --device gpu', 2, /auto, cpu, cuda or cuda:N/],
  ['run add - -', 2, /Only one input/],
  ['run nothing', 2, /no kernel "nothing"/],
  ['frobnicate', 2, /unknown command/],
  ['run add missing.npy 1', 1, /Cannot read missing\.npy: no such file.*ERR_FILE/],
  ["run add '[1,2]' '[1,2,3]'", 1, /ERR_SHAPE/],
  ["run add '[1,x]' 1", 1, /input a: line 1, column 4: "x" is not a number/],
  ["run fill '[1]' 256 --dtype uint8", 1, /"256" does not fit uint8/],
  ['run add 1 2 -o nowhere/out.npy', 1, /Cannot write nowhere\/out\.npy/],
  ['run add 1 2 --device cuda:99', 1, /ERR_NO_DEVICE/],
])('%s ends with status %i and a short message', (words, expected, message) => {
  const { status, stdout, stderr } = shell(`warpdock ${words}`, {
    env: { WARPDOCK_DEVICE: process.env.WARPDOCK_DEVICE ?? 'cpu' },
  });
  expect({ status, stdout }).toEqual({ status: expected, stdout: '' });
  expect(stderr).toMatch(message);
  expect(stderr.trim().split('\n').length).toBeLessThanOrEqual(2);
});

describe('a ported package', () => {
  const cwd = fileURLToPath(new URL('../../kit/test/fixtures/ported', import.meta.url));

  test.each([
    ["blend '[1,2]' '[10,20]' '[100,200]' --weights 2,0.5 --offsets '[1,2]'", '110\n217\n'],
    ["pick '[2,0]' '[0.5,1.5,2.5]' -K 1 --dtype float32", '2.5\n0.5\n'],
    ["scale_rows '[[1,2]]' '[3,4]' --B '[10,20]'", '13,28\n'],
  ])('runs %s', (words, output) => expect(outputOf(`warpdock run ${words}`, { cwd })).toBe(output));

  test('is timed', () => {
    expect(jsonOf('warpdock bench blend pick scale_rows --size 1000', { cwd }).results).toHaveLength(3);
  });
});
