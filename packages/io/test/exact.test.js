// A column's `raw`, `type` and `values`. hyparquet-writer makes the files.
import { readTable } from '@warpdock/io';
import fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { ctx, failure, freshContext, saved } from './support.js';

async function columnOf(data, element, { context = ctx, ...options } = {}) {
  const schema = [
    { name: 'root', num_children: 1 },
    { name: 'x', repetition_type: 'OPTIONAL', ...element },
  ];
  const file = Buffer.from(parquetWriteBuffer({ columnData: [{ name: 'x', data }], schema }));
  return (await readTable(context, saved('exact.parquet', file), options)).columns.x;
}

const all = (buffer) => [...buffer.readSync()];
const NANOSECONDS = {
  type: 'INT64',
  logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: true, unit: 'NANOS' },
};
const decimals = (precision, scale, element) => ({ ...element, converted_type: 'DECIMAL', precision, scale });

test('a null is NaN among the values, and 0 among the raw integers', async () => {
  const column = await columnOf([10, 20, null, 30], { type: 'INT32' });
  expect([column.values.dtype, all(column.values)]).toEqual(['float64', [10, 20, Number.NaN, 30]]);
  expect([column.raw.dtype, all(column.raw), all(column.valid)]).toEqual([
    'int32',
    [10, 20, 0, 30],
    [1, 1, 0, 1],
  ]);
  expect(column.values).toBe(column.values);
});

test('without nulls, the values of numbers are the raw buffer itself', async () => {
  const column = await columnOf([2n ** 60n + 1n], { type: 'INT64' });
  expect(column.values).toBe(column.raw);
  expect(column.type).toEqual({ kind: 'number' });
});

test('values that float64 would round are refused, and the error names what works', async () => {
  const data = [2n ** 60n + 1n, null];
  const column = await columnOf(data, { type: 'INT64' });
  expect(() => column.values).toThrow(failure('ERR_RANGE', /`raw`.*`missing`/));
  expect(all(column.raw)).toEqual([data[0], 0n]);
  expect(all((await columnOf(data, { type: 'INT64' }, { missing: -1 })).values)).toEqual([data[0], -1n]);
});

test('a timestamp keeps its nanoseconds and its zone, and its values are whole milliseconds', async () => {
  const column = await columnOf([1_700_000_000_123_456_789n, -1n], NANOSECONDS);
  expect(column.type).toEqual({ kind: 'timestamp', unit: 'ns', zone: 'UTC' });
  expect(all(column.raw)).toEqual([1_700_000_000_123_456_789n, -1n]);
  expect(all(column.values)).toEqual([1_700_000_000_123n, -1n]);
});

test("a decimal's value is the double that is nearest to its digits", () =>
  fc.assert(
    fc.asyncProperty(
      fc.constantFrom(
        [18, { type: 'INT64' }],
        [38, { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 16 }],
        [30, { type: 'BYTE_ARRAY' }],
      ),
      fc.integer({ min: 1, max: 18 }),
      fc.array(fc.tuple(fc.noBias(fc.bigInt(-(10n ** 38n) + 1n, 10n ** 38n - 1n)), fc.nat(37)), {
        minLength: 1,
      }),
      async ([precision, element], scale, numbers) => {
        const unscaled = numbers.map(
          ([digits, cut]) => (digits / 10n ** BigInt(cut)) % 10n ** BigInt(precision),
        );
        const column = await columnOf(unscaled, decimals(precision, scale, element));
        expect(column.type).toEqual({ kind: 'decimal', precision, scale });
        expect(all(column.values)).toEqual(unscaled.map((digits) => Number(`${digits}e-${scale}`)));
      },
    ),
    { numRuns: 60 },
  ));

test('a whole decimal is exact as int64, and is never rounded in silence', async () => {
  const [data, element] = [
    [2n ** 60n + 1n],
    decimals(20, 0, { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 9 }),
  ];
  expect(all((await columnOf(data, element, { dtypes: { x: 'int64' } })).values)).toEqual(data);
  const column = await columnOf(data, element);
  expect(() => column.values).toThrow(failure('ERR_RANGE', /`dtypes`/));
});

test('values that are first used in a scope or a capture last as long as their table', async () => {
  const context = freshContext();
  await context.scopeAsync(async () => {
    const [first, second] = [
      await columnOf([1, null], { type: 'INT32' }, { context }),
      await columnOf([5_000_000n], NANOSECONDS, { context }),
    ];
    context.scope(() => void first.values);
    context.capture(() => void second.values);
    expect([all(first.values), all(second.values)]).toEqual([[1, Number.NaN], [5n]]);
  });
  expect(context.memory().used).toBe(0);
});
