import { createContext } from '@warpdock/core';
import { filter, groupBy, lookup, nonzero, searchSorted, unique } from '@warpdock/kernels-table';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';

const ctx = createContext();
const from = (dtype, values, shape) => ctx.from(values, { dtype, shape });
const valuesOf = (buffer) =>
  [...buffer.readSync()].map((value) => (typeof value === 'bigint' ? Number(value) : value));
const failure = (code, message) => expect.objectContaining({ code, message: expect.stringMatching(message) });

async function validRowsOf(result) {
  const trimmed = await result.trimmed();
  const rows = Object.entries(trimmed).map(([name, buffer]) => [name, valuesOf(buffer)]);
  trimmed.dispose();
  return Object.fromEntries(rows);
}

describe('keys', () => {
  test.each([
    ['float16', Uint16Array.of(0x7e01, 0, 0x8000, 0xfc55)],
    ['bfloat16', Uint16Array.of(0x7fc1, 0, 0x8000, 0xff81)],
    ['float32', Uint32Array.of(0x7fc00001, 0, 0x80000000, 0xff800055)],
    ['float64', BigUint64Array.of(0x7ff8000000000001n, 0n, 1n << 63n, 0xfff0000000000055n)],
  ])('of %s: 0, -0 and two different NaNs are two groups of two', async (dtype, bits) => {
    const keys = ctx.fromBytes(bits, dtype);
    expect(await validRowsOf(unique(keys))).toEqual({ values: [0, Number.NaN], counts: [2, 2], count: [2] });
    expect(await validRowsOf(groupBy(keys, from('int8', [1, 2, 4, 8])))).toEqual({
      keys: [0, Number.NaN],
      values: [6, 9],
      count: [2],
    });
    expect(valuesOf(lookup(keys, keys))).toEqual([0, 1, 1, 0]);
    expect(valuesOf(searchSorted(from(dtype, [-1, 0, Number.NaN]), keys, { side: 'right' }))).toEqual([
      3, 2, 2, 3,
    ]);
  });

  test('any byte but 0 is one true key, and a true mask', async () => {
    const flags = ctx.fromBytes(Uint8Array.of(2, 0, 128, 1), 'bool');
    expect(await validRowsOf(unique(flags))).toEqual({ values: [0, 1], counts: [1, 3], count: [2] });
    expect((await validRowsOf(nonzero(flags))).indices).toEqual([0, 2, 3]);
  });

  test('of one byte are counted, from the least to the greatest', async () => {
    const keys = Int8Array.from({ length: 70_001 }, (_, row) => [127, -128, 0, -1, 127][row % 5]);
    expect(await validRowsOf(unique(ctx.from(keys)))).toEqual({
      values: [-128, -1, 0, 127],
      counts: [14_000, 14_000, 14_000, 28_001],
      count: [4],
    });
  });

  test('the least and the greatest integers are keys like any other, among many rows', async () => {
    const ends = [-(2n ** 63n), 0n, 2n ** 63n - 1n];
    const keys = ctx.from(new BigInt64Array(90_000).map((_, row) => ends[row % 3]));
    const groups = await unique(keys).trimmed();
    expect([[...groups.values.readSync()], valuesOf(groups.counts)]).toEqual([
      ends,
      [30_000, 30_000, 30_000],
    ]);
  });
});

describe.each([0, 1, 5000, 70_001])('nothing and everything, in %i rows', (rows) => {
  const numbers = Array.from({ length: rows }, (_, row) => row);
  const [x, all, none] = [
    from('int32', numbers),
    ...[1, 0].map((flag) =>
      from(
        'bool',
        numbers.map(() => flag),
      ),
    ),
  ];

  test('masks that are all true and all false', async () => {
    expect(await validRowsOf(filter(x, all))).toEqual({ values: numbers, count: [rows] });
    expect(await validRowsOf(filter(x, none))).toEqual({ values: [], count: [0] });
    expect(await validRowsOf(nonzero(all))).toEqual({ indices: numbers, count: [rows] });
    expect(await validRowsOf(nonzero(none))).toEqual({ indices: [], count: [0] });
  });

  test('keys that are all equal and all distinct', async () => {
    const total = rows > 0 ? [(rows * (rows - 1)) / 2] : [];
    const same = from(
      'int32',
      numbers.map(() => -7),
    );
    expect(await validRowsOf(groupBy(same, x))).toEqual({
      keys: total.map(() => -7),
      values: total,
      count: [total.length],
    });
    const falling = from('int32', numbers.toReversed());
    expect(await validRowsOf(groupBy(falling, x))).toEqual({
      keys: numbers,
      values: numbers.toReversed(),
      count: [rows],
    });
    expect(valuesOf(lookup(falling, x))).toEqual(numbers.toReversed());
    expect(valuesOf(lookup(same, from('int32', [-7, 7])))).toEqual([rows > 0 ? 0 : -1, -1]);
  });

  test('rows with no columns still have a count', async () => {
    const empty = ctx.empty('float32', [rows, 0]);
    expect((await validRowsOf(filter(empty, all))).count).toEqual([rows]);
    expect((await validRowsOf(groupBy(x, empty))).keys).toEqual(numbers);
  });
});

// On a card, up to 16,384 distinct keys take another path than more do.
test.each([16_383, 16_384, 16_385, 40_000])('%i distinct keys, most of them rare', async (count) => {
  const keys = new Int32Array(200_000).map((_, row) =>
    row % 4 === 1 && row < 4 * count ? (row >> 2) * 7919 : 0,
  );
  const { values, counts } = await validRowsOf(unique(ctx.from(keys)));
  expect(values).toEqual(Array.from({ length: count }, (_, key) => key * 7919));
  expect(counts).toEqual([200_001 - count, ...Array(count - 1).fill(1)]);
});

test.each([3, 200, 900, 5000, 100_000])(
  'sums of floats have the same bits on every run, with %i keys',
  async (count) => {
    const rows = 300_000;
    const keys = ctx.from(
      new Int32Array(rows).map((_, row) => (row % 10 ? 5 : Math.imul((row / 10) % count, 0x9e3779b1))),
    );
    const values = ctx.from(new Float64Array(rows).map((_, row) => Math.sin(row) * 10 ** (row % 40)));
    const first = await validRowsOf(groupBy(keys, values));
    for (let run = 0; run < 4; run++) expect(await validRowsOf(groupBy(keys, values))).toEqual(first);
  },
);

// On a card, a single column with few groups isn't sorted. Their number decides how many copies of each group's
// state a thread block has, and so do the dtype and the op.
test.each([1, 2, 16, 17, 100, 307, 308, 512, 513, 972, 973, 1944, 1945])(
  '%i groups, one of them with most rows',
  async (count) => {
    const groups = new Int16Array(70_003).map((_, row) => (row % 3 ? count - 1 : (row / 3) % count));
    const numbers = Array.from(groups, (_, row) => (row * 7) % 100);
    const lanes = Array.from({ length: count }, () => []);
    for (const [row, group] of groups.entries()) lanes[group].push(numbers[row]);
    for (const dtype of ['int32', 'float32', 'float64']) {
      const [keys, values] = [ctx.from(groups), from(dtype, numbers)];
      const [sums, maxima] = [
        await validRowsOf(groupBy(keys, values)),
        await validRowsOf(groupBy(keys, values, { op: 'max' })),
      ];
      expect(sums).toEqual({
        keys: [...lanes.keys()],
        values: lanes.map((lane) => lane.reduce((a, b) => a + b)),
        count: [count],
      });
      expect(maxima.values).toEqual(lanes.map((lane) => lane.reduce((a, b) => Math.max(a, b))));
    }
  },
);

// With this many rows, an H100 keeps up to 16,384 float32 sums in shared memory, and up to 9,830 float64 sums.
test.each([
  [Float32Array, 1500],
  [Float32Array, 16_384],
  [Float32Array, 16_385],
  [Float64Array, 9830],
  [Float64Array, 9831],
  [Int32Array, 3000],
])('millions of rows in thousands of groups, case %#', async (Values, count) => {
  const rows = 8_700_001;
  const [keys, values] = [new Int32Array(rows), new Values(rows)];
  const [sums, maxima] = [Array(count).fill(0), Array(count).fill(0)];
  for (let row = 0; row < rows; row++) {
    // A quarter of the rows are in three groups, which every warp then adds to.
    const group = (Math.imul(row, 2654435761) >>> 8) % (row % 4 ? count : 3);
    keys[row] = group * 7919;
    values[row] = (row % 7) + (group % 5);
    sums[group] += values[row];
    maxima[group] = Math.max(maxima[group], values[row]);
  }
  const inputs = [ctx.from(keys), ctx.from(values)];
  expect(await validRowsOf(groupBy(...inputs))).toEqual({
    keys: sums.map((_, group) => group * 7919),
    values: sums,
    count: [count],
  });
  expect((await validRowsOf(groupBy(...inputs, { op: 'max' }))).values).toEqual(maxima);
});

// A table this large is searched in two passes on a card.
test('lookup in millions of keys finds the first of equal ones, and none of those between', () => {
  const table = new Float64Array(2_400_000).map((_, row) => (row % 2_000_000) * 3 - 300);
  const keys = new Float64Array(500_000).map((_, at) => (at === 0 ? -0 : at * 13 - 400));
  const found = lookup(ctx.from(table), ctx.from(keys)).readSync();
  const rowOf = (key) => ((key + 300) % 3 === 0 && key >= -300 && key < 5_999_700 ? (key + 300) / 3 : -1);
  expect(keys.findIndex((key, at) => Number(found[at]) !== rowOf(key))).toBe(-1);
});

test('groupBy agrees with a Map, for any dtypes and op', async () => {
  const dtype = fc.constantFrom('int8', 'int16', 'int32', 'int64', 'float16', 'float32', 'float64');
  const small = fc.integer({ min: -9, max: 9 });
  const REDUCE = {
    sum: (lane) => lane.reduce((a, b) => a + b),
    mean: (lane) => Math.fround(REDUCE.sum(lane) / lane.length),
    min: (lane) => Math.min(...lane),
    max: (lane) => Math.max(...lane),
    count: (lane) => lane.length,
  };
  const rowsOf = fc.array(fc.tuple(small, small, small), { minLength: 1, maxLength: 200, size: 'max' });
  const property = fc.asyncProperty(
    rowsOf,
    dtype,
    dtype,
    fc.constantFrom(...Object.keys(REDUCE)),
    async (rows, ofKeys, ofValues, op) => {
      const keys = [...new Set(rows.map(([key]) => key))].sort((a, b) => a - b);
      const lanes = keys.flatMap((key) =>
        [1, 2].map((column) => rows.filter((row) => row[0] === key).map((row) => row[column])),
      );
      const result = await validRowsOf(
        groupBy(
          from(
            ofKeys,
            rows.map(([key]) => key),
          ),
          from(
            ofValues,
            rows.map((row) => row.slice(1)),
          ),
          { op },
        ),
      );
      expect([result.keys, result.values.map(Math.fround)]).toEqual([keys, lanes.map(REDUCE[op])]);
    },
  );
  await fc.assert(property, { numRuns: 200 });
});

test.each([
  ['float16', 12, 7],
  ['bfloat16', 8, 3000],
  ['float32', 6, 50],
])('groupBy sums rows of %s, %i wide, with %i keys, at any offset', async (dtype, width, count) => {
  const keys = Int32Array.from({ length: 20_000 }, (_, row) => (Math.imul(row, 2654435761) >>> 8) % count);
  const values = Float32Array.from({ length: keys.length * width }, (_, at) => (at % 17) - 8);
  const sums = Array.from({ length: count }, () => undefined);
  for (const [row, key] of keys.entries()) {
    sums[key] ??= Array(width).fill(0);
    for (let column = 0; column < width; column++) sums[key][column] += values[row * width + column];
  }
  for (const offset of [0, 1]) {
    const rows = from(dtype, [...Array(offset).fill(0), ...values])
      .subarray(offset)
      .reshape([-1, width]);
    const result = await validRowsOf(groupBy(ctx.from(keys), rows, { op: 'sum' }));
    expect(result.values).toEqual(sums.filter(Boolean).flat());
  }
});

test('skipNaN leaves values out of every op, and a group may have none left', async () => {
  const [keys, values] = [from('uint8', [1, 1, 1, 2]), from('float32', [2, Number.NaN, 4, Number.NaN])];
  const results = {};
  for (const op of ['sum', 'mean', 'min', 'max', 'count'])
    results[op] = (await validRowsOf(groupBy(keys, values, { op, skipNaN: true }))).values;
  expect(results).toEqual({
    sum: [6, 0],
    mean: [3, Number.NaN],
    min: [2, Number.NaN],
    max: [4, Number.NaN],
    count: [2, 0],
  });
  expect((await validRowsOf(groupBy(keys, values, { op: 'max' }))).values).toEqual([Number.NaN, Number.NaN]);
});

test.each([
  [() => filter(ctx.empty('int8', [4, 3]), ctx.empty('bool', 3)), /\[4, 3\].*\[3\]/],
  [() => filter(ctx.empty('int8', 4), ctx.empty('bool', [4, 1])), /\[4\].*\[4, 1\]/],
  [() => groupBy(ctx.empty('int8', 4), ctx.empty('int8', [5, 2])), /\[4\].*\[5, 2\]/],
  [() => groupBy(ctx.empty('int8', [4, 1]), ctx.empty('int8', 4)), /one axis, got \[4, 1\]/],
  [() => lookup(ctx.empty('int8', []), ctx.empty('int8', 4)), /one axis/],
  [() => searchSorted(ctx.empty('int8', [2, 2]), ctx.empty('int8', 4)), /one axis/],
])('shapes that do not fit are named: %#', (call, message) => {
  expect(call).toThrow(failure('ERR_SHAPE', message));
});

describe('trimmed', () => {
  const inputsOn = (context) => [
    context.from(Int32Array.of(1, 2, 3, 4), { shape: [2, 2] }),
    context.from([0, 1], { dtype: 'bool' }),
  ];

  test('gives the valid rows, and takes over the memory', async () => {
    const context = createContext();
    onTestFinished(() => context.dispose());
    const inputs = inputsOn(context);
    const before = context.memory().used;
    const whole = filter(...inputs);
    const trimmed = await whole.trimmed();
    whole.dispose();
    expect([trimmed.values.shape, valuesOf(trimmed.values), valuesOf(trimmed.count)]).toEqual([
      [1, 2],
      [3, 4],
      [1],
    ]);
    trimmed.dispose();
    expect(context.memory().used).toBe(before);
    await expect(whole.trimmed()).rejects.toEqual(failure('ERR_DISPOSED', /disposed/));
  });

  test('an output of it leaves a scope alone, and then owns its memory', async () => {
    const context = createContext();
    onTestFinished(() => context.dispose());
    const values = await context.scopeAsync(
      async () => (await filter(...inputsOn(context)).trimmed()).values,
    );
    expect([valuesOf(values), context.memory().used]).toEqual([[3, 4], 16]);
    values.dispose();
    expect(context.memory().used).toBe(0);
  });

  test("leaves the caller's own outputs alone", async () => {
    const values = ctx.empty('int32', [2, 2]);
    expect((await validRowsOf(filter(...inputsOn(ctx), { out: { values } }))).values).toEqual([3, 4]);
    expect(valuesOf(values.subarray(0, 1))).toEqual([3, 4]);
  });

  test('can be asked after each launch of a graph', async () => {
    const [x, mask] = inputsOn(ctx);
    const graph = ctx.capture(() => filter(x, mask));
    for (const [flags, values] of [
      [
        [1, 1],
        [1, 2, 3, 4],
      ],
      [
        [1, 0],
        [1, 2],
      ],
      [[0, 0], []],
    ]) {
      mask.write(flags);
      graph.launch();
      expect((await validRowsOf(graph.result)).values).toEqual(values);
    }
  });
});

test.each([0, 1, 7, 1000])('filter keeps every %ith of many wide rows', (step) =>
  ctx.scopeAsync(async () => {
    const [rows, width] = [30_011, 83];
    const values = Int16Array.from({ length: rows * width }, (_, at) => at % 32_749);
    const isKept = (row) => row % step === 0;
    const mask = from(
      'bool',
      Array.from({ length: rows }, (_, row) => isKept(row)),
    );
    const kept = (await filter(ctx.from(values, { shape: [rows, width] }), mask).trimmed()).values.readSync();
    const expected = values.filter((_, at) => isKept(Math.floor(at / width)));
    expect([kept.length, kept.findIndex((value, at) => value !== expected[at])]).toEqual([
      expected.length,
      -1,
    ]);
  }),
);
