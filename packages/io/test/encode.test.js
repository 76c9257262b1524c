// What the writers make of values, and of tables that are large in some way.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { readArray, readTable, toArrow, writeArray, writeTable } from '@warpdock/io';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ctx, failure, folder, freshContext, plain, rowsOf, saved } from './support.js';

async function textOf(table, options, name = 'spelled.csv') {
  await writeTable(join(folder, name), table, options);
  return readFileSync(join(folder, name), 'utf8');
}

const texts = (...labels) => ({ values: ctx.from(Int32Array.from(labels.keys())), labels });
const int64s = (...values) => ctx.from(BigInt64Array.from(values));

test('a float64 is spelled as JavaScript spells it', async () => {
  const edges = [
    0,
    1e21,
    1e20,
    123456789e13,
    1e-6,
    1e-7,
    5e-324,
    Number.MAX_VALUE,
    0.1,
    -1.5,
    Number.NaN,
    -Infinity,
  ];
  const values = [
    ...edges,
    ...fc.sample(fc.double(), 2000),
    ...fc.sample(fc.integer(), 500).map((n) => n / 1000),
  ];
  await writeArray(join(folder, 'floats.csv'), ctx.from(Float64Array.from(values)));
  expect(readFileSync(join(folder, 'floats.csv'), 'utf8').trim().split('\n')).toEqual(
    values.map((value) => (Object.is(value, -0) ? '-0' : String(value))),
  );
});

test('a float32 survives a reader that goes through float64', async () => {
  const floats = new Float32Array(Uint32Array.of(0x15ae43fd, 0x15ae43fe, 0x95ae43fd, 1, 0x7f7fffff).buffer);
  const lines = (await textOf({ x: ctx.from(floats) }, { header: false })).trim().split('\n');
  expect(Float32Array.from(lines, Number)).toEqual(floats);
});

test('years beyond four digits have a sign', async () => {
  const times = [8.64e15, -8.64e15 + 1, -62167219200001, 253402300800000];
  expect(await textOf({ t: { values: int64s(...times.map(BigInt)), isTime: true } }, { header: false })).toBe(
    times.map((time) => `${new Date(time).toISOString()}\n`).join(''),
  );
});

describe('formulas', () => {
  const table = () => ({ t: texts('-5 C', 'ok', '+44 20', '+15550100', '\u00a0=1', "'-1") });

  test('get an apostrophe and one warning, and read back without it', async () => {
    const warnings = [];
    expect(await textOf(table(), { onWarning: (message) => warnings.push(message) })).toBe(
      `t\n"'-5 C"\n"ok"\n"'+44 20"\n"+15550100"\n"'\u00a0=1"\n"''-1"\n`,
    );
    expect(warnings).toEqual([
      expect.stringMatching(/"-5 C" in "t".*escapeFormulas: false.*--no-escape-formulas/),
    ]);
    expect((await rowsOf(readTable(ctx, join(folder, 'spelled.csv')))).t).toEqual([
      'text',
      ...table().t.labels,
    ]);
  });

  test('stay as they are on request', async () => {
    expect(
      await textOf({ '=t': texts('-5 C') }, { escapeFormulas: false, onWarning: expect.unreachable }),
    ).toBe('"=t"\n"-5 C"\n');
  });
});

describe("a reader's column", () => {
  const read = () => readTable(ctx, saved('gaps.csv', 'day,n\n2024-01-02,\n,7\n'));

  test('may be spread, which gives times as float64 with NaN', async () => {
    const { day, n } = (await read()).columns;
    expect(day.values.dtype).toBe('float64');
    expect(await textOf({ day: { ...day }, bare: { values: day.values, isTime: true }, n: { ...n } })).toBe(
      'day,bare,n\n2024-01-02,2024-01-02,\n,,7.0\n',
    );
    expect([...(await toArrow({ day: { ...day } })).getChild('day')]).toEqual([Date.UTC(2024, 0, 2), null]);
  });

  test('is written from its raw values, until its `values` are changed in place', async () => {
    const table = await read();
    const { values } = table.columns.n;
    expect(await textOf(table)).toBe('day,n\n2024-01-02,\n,7\n');
    values.write([0, 7.5]);
    expect(await textOf(table)).toBe('day,n\n2024-01-02,\n,7.5\n');
  });
});

test.each([
  [
    'csv',
    () => ({ raw: int64s(1n), type: { kind: 'instant' } }),
    'ERR_ARGUMENT',
    /"a" type\.kind: expected one of/,
  ],
  ['csv', () => ({ raw: int64s(1n), type: { kind: 'timestamp' } }), 'ERR_ARGUMENT', /type\.unit/],
  [
    'csv',
    () => ({ raw: int64s(1n), type: { kind: 'decimal', precision: 77, scale: 0 } }),
    'ERR_ARGUMENT',
    /precision/,
  ],
  ['csv', () => ({ raw: int64s(1n), type: { kind: 'text' } }), 'ERR_ARGUMENT', /labels/],
  [
    'csv',
    () => ({ raw: ctx.from(Float32Array.of(1)), type: { kind: 'date' } }),
    'ERR_DTYPE',
    /int64 or int32/,
  ],
  ['csv', () => texts('\ud83d'), 'ERR_RANGE', /half of a surrogate pair/],
  [
    'arrow',
    () => ({ values: ctx.from(Float64Array.of(0, 0.5)), isTime: true }),
    'ERR_RANGE',
    /Row 2 of "a".*timestamp\[ms\]/,
  ],
  [
    'parquet',
    () => ({ raw: int64s(99n, -100n), type: { kind: 'decimal', precision: 2, scale: 0 } }),
    'ERR_RANGE',
    /Row 2/,
  ],
  [
    'parquet',
    () => ({ raw: int64s(2n ** 62n), type: { kind: 'timestamp', unit: 's' } }),
    'ERR_RANGE',
    /Row 1/,
  ],
  ['parquet', () => ({ raw: int64s(1n), type: { kind: 'date', unit: 'ms' } }), 'ERR_RANGE', /Row 1/],
])('a bad column is refused for .%s (%#)', async (format, column, code, message) => {
  await expect(writeTable(join(folder, `bad.${format}`), { a: column() })).rejects.toEqual(
    failure(code, message),
  );
});

describe.each([
  ['has room for a copy', {}],
  ['has no room for a copy', { memoryLimit: 2 ** 16 }],
])('on a device that %s', (_, options) => {
  test.each(['npy', 'csv', 'parquet', 'arrow', 'npz'])(
    'a .%s has the values of the moment of the call',
    async (format) => {
      const fresh = freshContext(options);
      const values = Int32Array.from({ length: 12_000 }, (_, index) => index);
      const buffer = fresh.from(values);
      const [array, table] = ['array', 'table'].map((name) => join(folder, `then-${name}.${format}`));
      const pending = [
        writeArray(array, buffer.subarray(5)),
        format !== 'npy' && writeTable(table, { a: buffer }),
      ];
      expect(fresh.memory().used).toBe(values.byteLength);
      buffer.write(new Int32Array(values.length));
      await Promise.all(pending);
      const dataOf = async (path) => (await plain(readArray(ctx, path, { dtype: 'int32' }))).data;
      expect(await dataOf(array)).toEqual([...values.subarray(5)]);
      if (format !== 'npy') expect(await dataOf(table)).toEqual([...values]);
      expect(fresh.memory().used).toBe(values.byteLength);
    },
  );
});

test.each(['parquet', 'csv'])('a .%s of several slices and pages has every row', async (format) => {
  const rows = 1_100_000;
  const path = join(folder, `long.${format}`);
  const codes = Int32Array.from({ length: rows }, (_, row) =>
    row % 1001 === 7 ? -1 : row < 1e6 ? row % 50 : row - 999_950,
  );
  const labels = Array.from({ length: 100_050 }, (_, code) => `label ${code}`);
  const numbers = Int32Array.from({ length: rows }, (_, row) =>
    row < 600_000 ? row >> 6 : Math.imul(row, 0x9e3779b1),
  );
  await writeTable(path, { t: { values: ctx.from(codes), labels }, n: ctx.from(numbers) });
  const { t, n } = (await readTable(ctx, path, { dtypes: { n: 'int32' } })).columns;
  const [ownCodes, ownNumbers, ownLabels] = [await t.raw.read(), await n.raw.read(), t.labels];
  expect(
    codes.findIndex(
      (code, row) => labels[code] !== ownLabels[ownCodes[row]] || numbers[row] !== ownNumbers[row],
    ),
  ).toBe(-1);
});

test('rows of long texts are written some at a time', async () => {
  const labels = ['"'.repeat(30_000), 'x'.repeat(30_000)];
  const sizes = [];
  const stream = new Writable({
    write(chunk, _, done) {
      sizes.push(chunk.length);
      done();
    },
  });
  await writeTable(stream, {
    t: { values: ctx.from(Int32Array.from({ length: 20_000 }, (_, row) => +(row > 0))), labels },
  });
  expect(sizes.reduce((sum, size) => sum + size)).toBe(2 + 20_000 * 30_003 + 30_000);
  expect(Math.max(...sizes)).toBeLessThan(2 ** 23);
});

test('a dictionary of Parquet has only the labels that are used', async () => {
  const path = join(folder, 'few.parquet');
  const labels = Array.from({ length: 50_000 }, (_, code) => `label ${code}`);
  await writeTable(path, {
    t: { values: ctx.from(Int32Array.from({ length: 100_000 }, (_, row) => 40_000 + (row % 2))), labels },
  });
  expect(statSync(path).size).toBeLessThan(2000);
});

test("a line of an array's CSV may be longer than a slice", async () => {
  const path = join(folder, 'lines.csv');
  await writeArray(path, ctx.from(new Float64Array(1_200_000), { shape: [3, 400_000] }));
  expect(readFileSync(path, 'utf8') === `${'0,'.repeat(399_999)}0\n`.repeat(3)).toBe(true);
});

test('a lone column of text keeps its header, even if only a later text looks like a number', async () => {
  await textOf({ city: texts('New York', 'Oslo', '1.10') });
  expect(await rowsOf(readTable(ctx, join(folder, 'spelled.csv')))).toEqual({
    city: ['text', 'New York', 'Oslo', '1.10'],
  });
});
