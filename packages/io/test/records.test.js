import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { readRecords, readTable, writeTable, writeText } from '@warpdock/io';
import * as arrow from 'apache-arrow';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { ctx, failure, saved } from './support.js';

const plainOf = (value) => (ArrayBuffer.isView(value) ? [...value] : value);

async function recordsIn(source, options) {
  const records = [];
  for await (const batch of readRecords(source, options)) {
    for (let row = 0; row < batch.rows; row++) {
      const { fields, values } = batch.recordAt(row);
      records.push(Object.fromEntries(fields.map(({ name }, place) => [name, plainOf(values[place])])));
    }
  }
  return records;
}

const listOf = (name, item) => [
  { name, repetition_type: 'OPTIONAL', converted_type: 'LIST', num_children: 1 },
  { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
  { name: 'element', repetition_type: 'OPTIONAL', ...item },
];

const WRITERS = {
  parquet: (columns) =>
    Buffer.from(
      parquetWriteBuffer({
        columnData: Object.entries(columns).map(([name, data]) => ({ name, data })),
        schema: [
          { name: 'root', num_children: 3 },
          ...listOf('tags', { type: 'BYTE_ARRAY', converted_type: 'UTF8' }),
          ...listOf('counts', { type: 'INT32' }),
          ...listOf('scores', { type: 'DOUBLE' }),
        ],
        rowGroupSize: columns.tags.length,
      }),
    ),
  arrow: ({ tags, counts, scores }) => {
    const lists = (values, item) =>
      arrow.vectorFromArray(values, new arrow.List(new arrow.Field('item', item, true)));
    return arrow.tableToIPC(
      new arrow.Table({
        tags: lists(tags, new arrow.Utf8()),
        counts: lists(counts, new arrow.Int32()),
        scores: lists(scores, new arrow.Float64()),
      }),
      'file',
    );
  },
};

test.each(Object.keys(WRITERS))(
  'lists in %s keep their texts, lengths and nulls over many batches',
  async (format) => {
    const listAt = (row, itemOf) =>
      row % 7 === 3
        ? null
        : Array.from({ length: row % 4 }, (_, at) => ((row + at) % 11 === 0 ? null : itemOf(row + at)));
    const records = Array.from({ length: 20_000 }, (_, row) => ({
      tags: listAt(row, (value) => `é${value}`.padEnd(4000, '.')),
      counts: listAt(row + 1, (value) => value),
      scores: listAt(row + 2, (value) => value / 4),
    }));
    const columns = Object.fromEntries(
      Object.keys(records[0]).map((name) => [name, records.map((record) => record[name])]),
    );
    const path = saved(`lists.${format}`, WRITERS[format](columns));
    const sizes = [];
    for await (const { rows } of readRecords(path)) sizes.push(rows);
    expect(sizes.length).toBeGreaterThan(1);
    expect(JSON.stringify(await recordsIn(path)) === JSON.stringify(records)).toBe(true);
    await expect(readTable(ctx, path, { columns: 'tags' })).rejects.toEqual(
      failure('ERR_FILE', /lists of text/),
    );
  },
);

test('times and decimals keep every digit', async () => {
  const path = saved('exact.parquet', '');
  const column = (type, ...values) => ({ raw: ctx.from(BigInt64Array.from(values)), type });
  await ctx.scope(() =>
    writeTable(path, {
      at: column({ kind: 'timestamp', unit: 'ns' }, -1n, 1_500_000_000n),
      price: column({ kind: 'decimal', precision: 18, scale: 2 }, 5n, -123456789012345678n),
      clock: column({ kind: 'time', unit: 'us' }, 1500n, 0n),
    }),
  );
  expect(await recordsIn(path)).toEqual([
    { at: '1969-12-31T23:59:59.999999999Z', price: 0.05, clock: 1.5 },
    { at: '1970-01-01T00:00:01.500Z', price: '-1234567890123456.78', clock: 0 },
  ]);
});

test('JSON records may differ, and their columns can be picked and given dtypes', async () => {
  const path = saved(
    'mixed.jsonl',
    '{"a":1,"b":{"c":[{"d":null},"x"],"e":{}}}\n{"a":18446744073709551617,"f":1.50}\n',
  );
  expect(await recordsIn(path)).toEqual([
    { a: 1, 'b.c': [{ d: null }, 'x'], 'b.e': {} },
    { a: 18446744073709551617n, f: 1.5 },
  ]);
  expect(await recordsIn(path, { columns: '1,f', dtypes: { f: 'text' } })).toEqual([
    { a: 1 },
    { a: 18446744073709551617n, f: '1.50' },
  ]);
  await expect(recordsIn(path, { columns: 'g' })).rejects.toEqual(failure('ERR_FILE', /no column "g"/));
});

test.each([
  ['{"a":1,"a":2}', /"a" twice/],
  ['{"a":[{"b":1,"b":2}]}', /"b" twice/],
  ['{"a":maybe}', /"maybe" is not a number/],
  [Buffer.from('{"a":"\xe9"}', 'latin1'), /--encoding/],
])('the record %s is refused', async (text, message) => {
  await expect(recordsIn(saved('bad.jsonl', text))).rejects.toEqual(failure('ERR_FILE', message));
});

test('writeText zips by the name, and a failure leaves the old file', async () => {
  const path = saved('lines.jsonl.gz', '');
  async function* pieces(error) {
    yield* ['{"a":', '1}\n'];
    if (error) throw error;
  }
  await writeText(path, 'jsonl', pieces());
  await expect(writeText(path, 'jsonl', pieces(new Error('no more')))).rejects.toThrow('no more');
  expect(gunzipSync(readFileSync(path)).toString()).toBe('{"a":1}\n');
});
