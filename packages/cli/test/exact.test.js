import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { folder, jsonOf, outputOf, shell } from './support.js';

const IDS = '1234567890123456789\n1234567890123456790\n';
const FILES = {
  'ids.csv': `id\n${IDS}`,
  'ids.json': '[1234567890123456789,1234567890123456790]',
  'id.json': '1234567890123456789',
  'ids.jsonl': '{"id":1234567890123456789,"x":0.5}\n{"id":1234567890123456790,"x":1}\n',
  'few.csv': 'id\n5\n7\n',
  'top.csv': 'id\n18446744073709551615\n1\n',
  'long.csv': 'id\n1234567890123456789012\n1\n',
  'floats.csv': 'x\n1.5e30\n1234567890123456789\n',
  'times.csv': 't\n1700000000123\n1700000000124\n',
  'a.csv': 'name\napple\npear\nplum\n',
  'b.csv': 'name\nplum\nkiwi\napple\n',
  'typo.csv': 'x\n10\n9\n1O\n',
};

beforeAll(() => {
  for (const [name, contents] of Object.entries(FILES)) writeFileSync(join(folder, name), contents);
  outputOf("warpdock run add '[0,1]' 0 --dtype float32 -o f.npy");
});

test.each([
  ['run unique ids.csv', `# values\n${IDS}# counts\n1\n1\n# count\n2\n`],
  ['run sort - < ids.csv', IDS],
  ['run sort <(cat ids.csv)', IDS],
  ['run sort top.csv', '1\n18446744073709551615\n'],
  ['run lookup few.csv ids.jsonl:id', '-1\n-1\n'],
  ["run lookup ids.json '[1234567890123456790]'", '1\n'],
  ['run subtract ids.csv ids.json --dtype int64', '0\n0\n'],
  ['eval x x=ids.json', IDS],
  ['eval x x=id.json', '1234567890123456789\n'],
  ["eval 't + f' t=times.csv f=f.npy", '1700000000123\n1700000000125\n'],
])('%s keeps its integers', (words, output) => expect(outputOf(`warpdock ${words}`)).toBe(output));

test('other text is still read as floats', () => {
  expect(jsonOf('warpdock run sort times.csv').dtype).toBe('float64');
  expect(jsonOf('warpdock run sort floats.csv').data).toEqual([1234567890123456800, 1.5e30]);
});

test.each([
  ['run sum ids.csv', /can't hold 1234567890123456789 .*--dtype int64.*--dtype float64/],
  ['run sqrt ids.csv', /sqrt doesn't take int64/],
  ['run sort ids.jsonl', /No dtype holds all/],
  ['run sort long.csv', /can't hold 1234567890123456789012 /],
  ['run sort typo.csv', /"1O" is not a number/],
  ['run add a.csv b.csv', /"apple" is not a number|holds text/],
  ['run lookup a.csv few.csv', /table is text, and keys is numbers/],
])('%s is refused', (words, message) => {
  expect(shell(`warpdock ${words}`)).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

test('both remedies work for integers beside a narrow float', () => {
  expect(shell('warpdock run add times.csv f.npy').stderr).toMatch(
    /because f\.npy is.*convert --dtype float64.*--dtype float32/,
  );
  expect(outputOf('warpdock convert f.npy g.npy --dtype float64 && warpdock run add times.csv g.npy')).toBe(
    '1700000000123\n1700000000125\n',
  );
  expect(jsonOf('warpdock run add times.csv f.npy --dtype float32').data.map(Math.fround)).toEqual([
    1700000038912, 1700000038912,
  ]);
});

test.each([
  ['run lookup a.csv:name b.csv:name', '2\n-1\n0\n'],
  ['run lookup a.csv - < b.csv', '2\n-1\n0\n'],
  ['run less a.csv b.csv', 'true\nfalse\nfalse\n'],
  ['run concat a.csv b.csv', '"apple"\n"pear"\n"plum"\n"plum"\n"kiwi"\n"apple"\n'],
  ['run unique b.csv -o -', 'values,counts\n"apple",1\n"kiwi",1\n"plum",1\n'],
  ['run max b.csv', '"plum"\n'],
])('%s goes by the text', (words, output) => expect(outputOf(`warpdock ${words}`)).toBe(output));

test('a row that text lacks is null, and not the first label', () => {
  expect(jsonOf("warpdock run gather a.csv '[2,-1]'").data).toEqual(['plum', null]);
  expect(shell("warpdock run gather a.csv '[2,-1]' --fill 1").status).toBe(2);
});
