// Folders, patterns and lists of files. hyparquet-writer makes the Parquet.
import { mkdirSync, mkdtempSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describeFile, readArray, readChunks, readTable, writeTable } from '@warpdock/io';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import { ctx, failure, folder, freshContext, plain, rowsOf } from './support.js';

const TYPES = { number: 'INT32', bigint: 'INT64', string: 'STRING' };

function parquet(columns, options) {
  const columnData = Object.entries(columns).map(([name, data]) => ({
    name,
    data,
    type: data.some((value) => typeof value === 'number' && !Number.isInteger(value))
      ? 'DOUBLE'
      : TYPES[typeof data.find((value) => value !== null)],
  }));
  return Buffer.from(parquetWriteBuffer({ columnData, ...options }));
}

function folderOf(files) {
  const root = mkdtempSync(join(folder, 'files-'));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), contents);
  }
  return root;
}

const rows = (source, options) => rowsOf(readTable(ctx, source, options));

test('files are one table, whatever the order and the widths of their columns', async () => {
  const root = folderOf({
    'part-10.parquet': parquet({ name: ['pear', 'fig'], n: [2n ** 40n, null] }),
    'part-2.parquet': parquet({ n: [1, 2], name: ['fig', null] }),
    'part-11.parquet.gz': gzipSync(parquet({ n: [5], name: ['plum'], late: [0.5] })),
    'part-3.parquet': '',
    _SUCCESS: '',
    '.part-2.parquet.crc': 'no',
    '_temporary/part-0.parquet': 'no',
    'README.md': '# Fruit',
  });
  const expected = {
    n: ['int64', 1n, 2n, 2n ** 40n, null, 5n],
    name: ['text', 'fig', null, 'pear', 'fig', 'plum'],
    late: ['float64', null, null, null, null, 0.5],
  };
  expect(await rows(root)).toEqual(expected);
  expect(await rows(join(root, 'part-*'))).toEqual(expected);
  expect(
    await rows(
      ['part-10', 'part-2'].map((name) => join(root, `${name}.parquet`)),
      { columns: 'name' },
    ),
  ).toEqual({
    name: ['text', 'pear', 'fig', 'fig', null],
  });
  expect((await describeFile(root)).rows).toBe(5);
});

test('delimited files each have their own header', async () => {
  const root = folderOf({ 'a.csv': 'x,y\n1,2\n', 'b.csv.gz': gzipSync('y;x\n4;3,5\n') });
  expect(await rows(root)).toEqual({
    x: ['float64', 1, 3.5],
    y: [expect.stringMatching(/^int/), expect.anything(), expect.anything()],
  });
  expect((await plain(readArray(ctx, root, { columns: 'x,y', dtype: 'float32' }))).data).toEqual([
    1, 2, 3.5, 4,
  ]);
});

test('hundreds of files keep their order, in one table and in chunks, and leave nothing open', async () => {
  const numbers = Array.from({ length: 300 }, (_, index) => index);
  const root = folderOf(
    Object.fromEntries(numbers.map((n) => [`${n}.parquet`, parquet({ n: [n], text: [`t${n % 7}`] })])),
  );
  const fresh = freshContext();
  await rowsOf(readTable(fresh, join(root, '0.parquet')));
  const open = readdirSync('/proc/self/fd').length;
  expect(await rowsOf(readTable(fresh, root))).toEqual({
    n: ['int32', ...numbers],
    text: ['text', ...numbers.map((n) => `t${n % 7}`)],
  });
  const seen = [];
  for await (const { columns } of readChunks(fresh, root, { rows: 70 })) {
    seen.push(...(await columns.n.values.read()));
    if (seen.length > 100) break;
  }
  expect(seen).toEqual(numbers.slice(0, 140));
  expect(readdirSync('/proc/self/fd').length).toBeLessThanOrEqual(open);
  expect(fresh.memory().used).toBe(0);
});

test('large files of unequal sizes leave no spare rows in memory', async () => {
  const [root, source, fresh] = [folderOf({}), freshContext(), freshContext()];
  const lengths = [600_000, 4_000_000, 700_000];
  for (const [index, length] of lengths.entries())
    await writeTable(join(root, `${index}.parquet`), {
      x: source.from(Float64Array.from({ length }, (_, row) => Math.sqrt(row + index))),
    });
  const { x } = (await readTable(fresh, root)).columns;
  expect(await x.values.subarray(599_999, 600_001).toArray()).toEqual([Math.sqrt(599_999), 1]);
  expect(fresh.memory().used).toBe(8 * 5_300_000);
});

test.each([
  ['no files', {}, '', /no files to read/],
  ['no match', { 'a.csv': 'x\n1\n' }, '*.parquet', /no file matches/],
  ['two formats', { 'a.csv': 'x\n1\n', 'b.parquet': parquet({ x: [1] }) }, '', /csv and parquet/],
  [
    'text and numbers',
    { 'a.parquet': parquet({ x: [1] }), 'b.parquet': parquet({ x: ['a'] }) },
    '',
    /"x" is int32.*text later/,
  ],
  [
    'a damaged file',
    { 'a.parquet': parquet({ x: [1] }), 'b.parquet': parquet({ x: [1] }).subarray(0, -9) },
    '',
    /b\.parquet.*incomplete/,
  ],
])('%s is an error that says so', async (_, files, pattern, message) => {
  const fresh = freshContext();
  await expect(readTable(fresh, join(folderOf(files), pattern))).rejects.toEqual(
    failure('ERR_FILE', message),
  );
  expect(fresh.memory().used).toBe(0);
});

test('a file of a list that is missing is named', async () => {
  const root = folderOf({ 'a.csv': 'x\n1\n' });
  await expect(rows([join(root, 'a.csv'), join(root, 'b.csv')])).rejects.toEqual(
    failure('ERR_FILE', /read \S+b\.csv: no such/),
  );
});

describe("Hive's partitions", () => {
  const root = () =>
    folderOf({
      'year=2023/city=New%20York/0.parquet': parquet({ n: [1, 2] }),
      'year=2024/city=__HIVE_DEFAULT_PARTITION__/0.parquet': parquet({ n: [3] }),
      'year=2024/city=007/0.parquet': parquet({ n: [4] }),
    });

  test('are columns', async () => {
    expect(await rows(root())).toEqual({
      n: ['int32', 1, 2, 3, 4],
      year: ['int64', 2023n, 2023n, 2024n, 2024n],
      city: ['text', 'New York', 'New York', null, '007'],
    });
    expect(await rows(root(), { columns: 'year' })).toEqual({ year: ['int64', 2023n, 2023n, 2024n, 2024n] });
    expect(Object.keys(await rows(root(), { columns: 'city,n' }))).toEqual(['city', 'n']);
  });

  test('let a caller skip a file without opening it', async () => {
    const path = root();
    writeFileSync(join(path, 'year=2023/city=New%20York/0.parquet'), 'not Parquet');
    const mayMatch = ({ rangeOf }) => rangeOf('year').max >= 2024;
    expect((await rows(path, { mayMatch })).n).toEqual(['int32', 3, 4]);
  });
});

test("a caller can skip row groups by their statistics, and keeps the columns' types if it skips all", async () => {
  const columns = { n: [1, 2, 3, null, 5, 6], name: ['a', 'b', 'c', 'd', 'e', 'f'] };
  const path = join(folderOf({ 'a.parquet': parquet(columns, { rowGroupSize: 2 }) }), 'a.parquet');
  const seen = [];
  const mayMatch = ({ rows, rangeOf }) => {
    seen.push([rows, rangeOf('n'), rangeOf('name').max, rangeOf('absent')]);
    return rangeOf('n').min >= 3;
  };
  expect(await rows(path, { columns: 'name', mayMatch })).toEqual({ name: ['text', 'c', 'd', 'e', 'f'] });
  expect(seen[1]).toEqual([2, { type: { kind: 'number' }, min: 3, max: 3, nulls: 1 }, 'd', undefined]);
  expect(await rows(path, { mayMatch: () => false })).toEqual({ n: ['int32'], name: ['text'] });
});
