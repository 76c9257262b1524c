// Parquet and Arrow, as their JavaScript libraries write them. tests/test/python-files.test.js has those of pyarrow.
import { Readable } from 'node:stream';
import { fromArrow, readArray, readTable, toArrow } from '@warpdock/io';
import * as arrow from 'apache-arrow';
import fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import {
  ctx,
  expectFileErrorOrTable,
  failure,
  freshContext,
  mutated,
  plain,
  read,
  readRows,
  rowsOf,
  saved,
} from './support.js';

const parquet = (columnData, options) => Buffer.from(parquetWriteBuffer({ columnData, ...options }));
const listOf = (type) => new arrow.List(new arrow.Field('item', type, true));
const LIST_SCHEMA = [
  { name: 'root', num_children: 1 },
  { name: 'e', repetition_type: 'OPTIONAL', converted_type: 'LIST', num_children: 1 },
  { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
  { name: 'element', repetition_type: 'OPTIONAL', type: 'FLOAT' },
];

const COLUMNS = { n: [1n, null, 3n, 3n], x: [0.5, 1.5, null, 2], s: ['a', 'b', null, 'a'] };
const EXPECTED = { n: ['int64', ...COLUMNS.n], x: ['float64', ...COLUMNS.x], s: ['text', ...COLUMNS.s] };
const arrowTable = () =>
  new arrow.Table({
    n: arrow.vectorFromArray(COLUMNS.n, new arrow.Int64()),
    x: arrow.vectorFromArray(COLUMNS.x, new arrow.Float64()),
    s: arrow.vectorFromArray(COLUMNS.s, new arrow.Dictionary(new arrow.Utf8(), new arrow.Int8())),
  });
const FILES = {
  parquet: parquet(
    Object.entries(COLUMNS).map(([name, data]) => ({ name, data })),
    { rowGroupSize: 3, codec: 'UNCOMPRESSED' },
  ),
  arrow: Buffer.from(arrow.tableToIPC(arrowTable(), 'file')),
  arrows: Buffer.from(arrow.tableToIPC(arrowTable(), 'stream')),
};

describe.each(Object.entries(FILES))('.%s', (extension, file) => {
  const name = `a.${extension}`;

  test('is a table, by its name or from a stream', async () => {
    expect(await readRows(name, file)).toEqual(EXPECTED);
    expect(await rowsOf(readTable(ctx, Readable.from([file])))).toEqual(EXPECTED);
    expect(await readRows(name, file, { columns: ['s', 1], dtypes: { n: 'int8' } })).toEqual({
      s: EXPECTED.s,
      n: ['int8', 1, null, 3, 3],
    });
  });

  test('is an array, if its columns can be one', async () => {
    expect((await read(name, file, { columns: 'x' })).data).toEqual([0.5, 1.5, Number.NaN, 2]);
    expect(await read(name, file, { columns: 'n', missing: 'nan' })).toMatchObject({
      dtype: 'float64',
      data: [1, Number.NaN, 3, 3],
    });
    expect(await read(name, file, { columns: 'n,x', dtype: 'float32', missing: 0 })).toEqual({
      dtype: 'float32',
      shape: [4, 2],
      data: [1, 0.5, 0, 1.5, 3, 0, 3, 2],
    });
    await expect(read(name, file)).rejects.toEqual(failure('ERR_FILE', /"s" holds text.*--columns n,x/));
    await expect(read(name, file, { columns: 'n' })).rejects.toEqual(
      failure('ERR_FILE', /row 2 of "n".*--missing/),
    );
    await expect(read(name, file, { columns: 'n,x', missing: 0 })).rejects.toEqual(
      failure('ERR_DTYPE', /int64 in "n" and float64 in "x"/),
    );
    await expect(read(name, file, { columns: 'x', dtype: 'float32' })).rejects.toEqual(
      failure('ERR_DTYPE', /warpdock convert/),
    );
  });

  test('that is cut short says so', async () => {
    for (const length of [3, 50, file.length - 20])
      await expect(readRows(name, file.subarray(0, length))).rejects.toEqual(
        failure('ERR_FILE', /incomplete/),
      );
  });

  test('that is damaged is ERR_FILE, or reads', async () => {
    const fresh = freshContext();
    const bytes = fc.array(fc.oneof(fc.nat(255), fc.constantFrom(0, 0x7f, 0xff)), {
      minLength: 1,
      maxLength: 5,
    });
    const edits = fc.array(
      fc.tuple(fc.noBias(fc.nat()), bytes).map(([at, inserted]) => [at, inserted.length, inserted]),
      { minLength: 1, maxLength: 2 },
    );
    await fc.assert(
      fc.asyncProperty(edits, (changes) => expectFileErrorOrTable(fresh, name, mutated(file, changes))),
      { numRuns: 500 },
    );
  });
});

test('lists of any one length come through pages and row groups of any size', async () => {
  const lists = fc.nat(5).chain((width) =>
    fc.array(fc.option(fc.array(fc.nat(9), { minLength: width, maxLength: width })), {
      minLength: 1,
      maxLength: 40,
    }),
  );
  const property = fc.asyncProperty(
    lists,
    fc.integer({ min: 1, max: 30 }),
    fc.integer({ min: 4, max: 64 }),
    async (data, rowGroupSize, pageSize) => {
      const { e } = await readRows(
        'lists.parquet',
        parquet([{ name: 'e', data }], { schema: LIST_SCHEMA, rowGroupSize, pageSize }),
      );
      expect(e.slice(1)).toEqual(data);
    },
  );
  await fc.assert(property, { numRuns: 100 });
});

test("a column that wasn't asked for isn't decoded", async () => {
  const file = parquet([
    { name: 'bad', data: [1.5, 2.5] },
    { name: 'good', data: [3.5, 4.5] },
  ]).fill(0xff, 4, 20);
  expect((await read('half.parquet', file, { columns: 'good' })).data).toEqual([3.5, 4.5]);
  await expect(read('half.parquet', file, { columns: 'bad' })).rejects.toEqual(
    failure('ERR_FILE', /damaged/),
  );
});

test('lists of different lengths are refused with the row, if they were asked for', async () => {
  const table = new arrow.Table({
    n: arrow.vectorFromArray([1, 2, 3]),
    e: arrow.vectorFromArray([[1, 2], null, [3]], listOf(new arrow.Float32())),
  });
  const warnings = [];
  expect(await rowsOf(fromArrow(ctx, table, { onWarning: (text) => warnings.push(text) }))).toEqual({
    n: ['float64', 1, 2, 3],
  });
  expect(warnings).toEqual([expect.stringMatching(/"e".*left out/)]);
  await expect(fromArrow(ctx, table, { columns: 'e' })).rejects.toEqual(
    failure('ERR_FILE', /row 3 has 1 items, and those before it have 2/),
  );
});

test('a stream of dictionary batches with a delta has one set of labels', async () => {
  const type = new arrow.Dictionary(new arrow.Utf8(), new arrow.Int32());
  const first = arrow.vectorFromArray(['a', 'b'], new arrow.Utf8());
  const batchOf = (codes, dictionary) =>
    new arrow.RecordBatch({ s: arrow.makeData({ type, data: Int32Array.from(codes), dictionary }) });
  const batches = [
    batchOf([1, 0], first),
    batchOf([2, 0], first.concat(arrow.vectorFromArray(['c'], new arrow.Utf8()))),
    batchOf([0, 1], arrow.vectorFromArray(['c', 'a'], new arrow.Utf8())),
  ];
  const { s } = (
    await readTable(
      ctx,
      saved('delta.arrows', arrow.RecordBatchStreamWriter.writeAll(batches).toUint8Array(true)),
    )
  ).columns;
  expect([s.labels, [...(await s.values.read())]]).toEqual([
    ['a', 'b', 'c'],
    [1, 0, 2, 0, 2, 0],
  ]);
});

describe('in memory', () => {
  const counting = Array.from({ length: 12 }, (_, row) => (row === 9 ? null : row));
  const each = (make) => counting.map((row) => (row === null ? null : make(row)));
  const KINDS = {
    int: [new arrow.Int32(), each(Number)],
    half: [new arrow.Float16(), each((row) => row / 2)],
    text: [new arrow.Utf8(), each(String)],
    code: [new arrow.Dictionary(new arrow.Utf8(), new arrow.Int16()), each((row) => `k${row % 3}`)],
    list: [listOf(new arrow.Int8()), each((row) => [row, -row - 1])],
    fixed: [
      new arrow.FixedSizeList(2, new arrow.Field('item', new arrow.Int8(), true)),
      each((row) => [row, 1]),
    ],
    flag: [new arrow.Bool(), each((row) => row % 3 === 0)],
  };
  const table = new arrow.Table(
    Object.fromEntries(
      Object.entries(KINDS).map(([name, [type, rows]]) => [name, arrow.vectorFromArray(rows, type)]),
    ),
  );

  test.each([
    [0, 12],
    [7, 11],
    [3, 9],
    [5, 5],
  ])('the slice from %i to %i goes to the device and back', async (begin, end) => {
    const ours = await fromArrow(ctx, table.slice(begin, end));
    const back = await toArrow(ours);
    const columns = await rowsOf(ours);
    for (const [name, [, rows]] of Object.entries(KINDS)) {
      const expected = rows.slice(begin, end);
      expect(columns[name].slice(1), name).toEqual(
        expected.map((row) => (typeof row === 'boolean' ? Number(row) : row)),
      );
      expect(
        [...back.getChild(name)].map((row) => row?.toJSON?.() ?? row),
        name,
      ).toEqual(expected);
    }
  });

  test("fromArrow takes bytes too, leaves the caller's memory alone, and refuses anything else", async () => {
    const source = arrowTable();
    const before = source.getChild('x').data[0].values.slice();
    expect(await rowsOf(fromArrow(ctx, source, { missing: 7, columns: 'x' }))).toEqual({
      x: ['float64', 0.5, 1.5, 7, 2],
    });
    expect(source.getChild('x').data[0].values).toEqual(before);
    expect(await rowsOf(fromArrow(ctx, FILES.arrows))).toEqual(EXPECTED);
    await expect(fromArrow(ctx, { a: [1] })).rejects.toEqual(failure('ERR_ARGUMENT', /apache-arrow/));
  });
});

test('text whose header starts as a signature does is still text', async () => {
  expect((await plain(readArray(ctx, Readable.from(['PAR1,ARROW1\n1,2\n'])))).data).toEqual([1, 2]);
});
