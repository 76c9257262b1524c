import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { folder, jsonOf, outputOf, shell } from './support.js';

const FILES = {
  'days/1.csv': 'shop,amount\na,1\nb,2\n',
  'days/2.csv': 'shop,amount\nb,4\n',
  'docs/lang=en/part.jsonl': '{"id":"x","e":[1,2]}\n',
  'docs/lang=de/part.jsonl': '{"id":"y","e":[3,4]}\n',
  'nulls.csv': 'k,v,at\n0,10,2024-01-01\n,500,\n2,4,2024-01-02\n2,,2024-01-02\n',
  'ids.csv': 'id,v\n1234567890123456789,1\n,2\n',
};

beforeAll(() => {
  for (const [name, contents] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
});

test.each([
  ['run sum days:amount', '7\n'],
  ["run sum 'days/*:amount'", '7\n'],
  ["run sum 'days/{1,2}.csv' --columns 2 --delimiter ,", '7\n'],
  ["run sum 'docs/*/*.jsonl' --columns e", '10\n'],
  ['run groupBy days:shop days:amount -o -', 'keys,values\n"a",1.0\n"b",6.0\n'],
])('%s reads several files as one', (words, output) => expect(outputOf(`warpdock ${words}`)).toBe(output));

test('info and the store take a folder, or the files that the shell lists', () => {
  expect(jsonOf('warpdock info days/*.csv')).toMatchObject({ format: 'csv', rows: 3 });
  expect(jsonOf('warpdock store import all.db docs')).toEqual({ rows: 2, size: 2, dimension: 2 });
  expect(jsonOf("warpdock store search all.db '[3,4]' -k 1")).toMatchObject([
    { id: 'y', metadata: { lang: 'de' } },
  ]);
  expect(jsonOf('warpdock store import listed.db docs/*/*.jsonl')).toMatchObject({ rows: 2 });
});

test('info shows the type of a time', () => {
  expect(outputOf('warpdock info nulls.csv')).toMatch(/at +time \((date|timestamp, .*)\) +\[4\] +1/);
});

test('a null is not 0', () => {
  const line = 'warpdock run groupBy nulls.csv:k nulls.csv:v --op mean --skip-nan --missing nan';
  expect(jsonOf(line)).toMatchObject({ keys: { data: [0, 2, 'NaN'] }, values: { data: [10, 4, 500] } });
  expect(jsonOf("warpdock run groupBy nulls.csv:k '[1,2,3,4]'").keys.data).toEqual([0, 2, 'NaN']);
});

test('times are keys with all their digits, and may be null', () => {
  writeFileSync(join(folder, 'fine.csv'), 't\n1969-12-31T23:59:59.000001Z\n1969-12-31T23:59:59.000002Z\n');
  const [line, times] = [
    "warpdock run groupBy fine.csv '[1,2]'",
    ['1969-12-31T23:59:59.000001Z', '1969-12-31T23:59:59.000002Z'],
  ];
  expect(jsonOf(line).keys.data).toEqual(times);
  expect(outputOf(`${line} -o -`)).toBe(`keys,values\n${times[0]},1.0\n${times[1]},2.0\n`);
  expect(outputOf("warpdock run groupBy nulls.csv:at '[1,2,3,4]' -o -")).toBe(
    'keys,values\n2024-01-01,1.0\n2024-01-02,7.0\n,2.0\n',
  );
});

test.each([
  ['run mean nulls.csv:v --skip-nan', 1, /--missing/],
  ['run groupBy ids.csv:id ids.csv:v', 1, /--missing 0/],
  ['run sum days/*.csv', 2, /quote a pattern/],
  ["run sum 'weeks/*.csv:amount'", 1, /no file matches/],
  ['run sum docs:e --delimiter ,', 2, /for delimited text/],
  ['info days/1.csv:shop days/2.csv', 2, /--columns/],
])('%s fails with %i', (words, status, message) => {
  expect(shell(`warpdock ${words}`)).toMatchObject({ status, stderr: expect.stringMatching(message) });
});
