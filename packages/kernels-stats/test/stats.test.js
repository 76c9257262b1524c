import { createContext } from '@warpdock/core';
import { argmax, argmin, histogram, max, mean, min, variance } from '@warpdock/kernels-stats';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const ctx = createContext();
const from = (dtype, values, shape) => ctx.from(values, { dtype, shape });
const valuesOf = (buffer) => [...buffer.readSync()];

const code = (value) => expect.objectContaining({ code: value });

test.each(['float16', 'float32', 'float64'])(
  '%s: signed zeros are ordered, NaN propagates, and ties go first',
  (dtype) => {
    const of = (kernel, values) => kernel(from(dtype, values)).itemSync();
    expect([
      of(min, [0, -0]),
      of(max, [-0, 0]),
      of(max, [1, Number.NaN]),
      of(min, [Number.NaN, -Infinity]),
    ]).toEqual([-0, 0, Number.NaN, Number.NaN]);
    expect([
      of(argmax, [5, 5, 1]),
      of(argmin, [1, Number.NaN, Number.NaN]),
      of(argmax, [-Infinity, -Infinity]),
    ]).toEqual([0n, 1n, 0n]);
  },
);

test('a tie far apart goes to the lowest index', () => {
  const values = new Int8Array(5_000_000).fill(-128);
  expect(argmax(ctx.from(values)).itemSync()).toBe(0n);
  values[4_999_999] = values[1_234_567] = 3;
  expect(argmax(ctx.from(values)).itemSync()).toBe(1_234_567n);
});

test('nothing has no minimum, and its mean is NaN', () => {
  expect(() => min(from('float32', []))).toThrow(code('ERR_SHAPE'));
  expect(() => argmax(from('float32', [], [0, 2]), { axis: 0 })).toThrow(code('ERR_SHAPE'));
  expect(max(from('float32', [], [0, 2]), { axis: 1 }).shape).toEqual([0]);
  expect([mean(from('float32', [])).itemSync(), variance(from('int8', [1]), { ddof: 1 }).itemSync()]).toEqual(
    [Number.NaN, Number.NaN],
  );
});

test('variance is stable far from zero', () => {
  const far = Float64Array.from({ length: 400_000 }, (_, index) => 1e15 + (index % 4));
  expect(variance(ctx.from(far)).itemSync()).toBeCloseTo(1.25, 12);
  expect(valuesOf(variance(from('float32', [1e7, 5, 1e7 + 2, 5], [2, 2]), { axis: 0, ddof: 1 }))).toEqual([
    2, 0,
  ]);
});

test.each([
  ['int64', -(2n ** 63n)],
  ['uint64', 0n],
])('the variance of %s is right where a float64 would round the values', (dtype, least) => {
  const exact = (values) => {
    const count = BigInt(values.length);
    const [sum, squares] = [1n, 2n].map((power) => values.reduce((all, value) => all + value ** power, 0n));
    return Number(count * squares - sum ** 2n) / Number(count ** 2n);
  };
  const check = (values) =>
    ctx.scope(() => {
      const pairs = from(
        dtype,
        values.flatMap((value) => [value, least]),
        [values.length, 2],
      );
      const results = [variance(from(dtype, values)).itemSync(), valuesOf(variance(pairs, { axis: 0 }))[0]];
      const expected = exact(values);
      for (const result of results)
        expect(Math.abs(result - expected)).toBeLessThanOrEqual(expected * 2 ** -43);
    });
  const any = fc.bigInt(least, least + 2n ** 64n - 1n);
  const close = fc
    .tuple(
      fc.bigInt(least, least + 2n ** 64n - 1000n),
      fc.array(fc.bigInt(0n, 999n), { minLength: 1, maxLength: 99 }),
    )
    .map(([base, steps]) => steps.map((step) => base + step));
  fc.assert(fc.property(fc.oneof(close, fc.array(any, { minLength: 1 })), check));
  const times = Array.from({ length: 400_000 }, (_, index) => 1_700_000_000_000_000_001n + BigInt(index % 4));
  for (const values of [times, [least, ...times], [least + 2n ** 64n - 1n, ...times.map(() => least)]])
    check(values);
});

test("histogram has NumPy's edges", () => {
  const counts = (dtype, values, options) => valuesOf(histogram(from(dtype, values), options)).map(Number);
  expect(
    counts('float64', [0, 1, 2, 4, 4.1, -0.1, Number.NaN, Infinity], { bins: 2, min: 0, max: 4 }),
  ).toEqual([2, 2]);
  // From numpy.histogram: 3 × 0.1 is above 0.3 in float64, and rounds to it in float32.
  expect(counts('float64', [0.3], { min: 0, max: 1 }).indexOf(1)).toBe(2);
  expect(counts('float32', [0.3], { min: 0, max: 1 }).indexOf(1)).toBe(3);
  expect(counts('int8', [7], { bins: 3, min: 7, max: 7 })).toEqual([0, 1, 0]);
  for (const range of [
    { min: 1, max: 0 },
    { min: 0, max: Infinity },
    { min: 0, max: 1, bins: 0 },
  ]) {
    expect(() => histogram(from('int8', [1]), range)).toThrow(code('ERR_RANGE'));
  }
});

test.each([
  ['float16', 1e5],
  ['bfloat16', 1e39],
  ['float32', 1e300],
])('histogram of %s counts no infinity when an edge is beyond the dtype', (dtype, edge) => {
  const x = from(dtype, [Infinity, -Infinity, 1, -1, 2]);
  expect(valuesOf(histogram(x, { bins: 1, min: 0, max: edge }))).toEqual([2n]);
  expect(valuesOf(histogram(x, { bins: 2, min: -edge, max: edge }))).toEqual([1n, 2n]);
  expect(valuesOf(histogram(x, { bins: 2, min: edge, max: 2 * edge }))).toEqual([0n, 0n]);
});

test('histogram agrees with a search of its edges, for values on and beside them', () => {
  const call = fc.record({
    dtype: fc.constantFrom(
      'int8',
      'uint16',
      'int32',
      'uint32',
      'int64',
      'uint64',
      'float16',
      'bfloat16',
      'float32',
      'float64',
    ),
    bins: fc.oneof(fc.constantFrom(1, 256, 1024, 1025), fc.integer({ min: 2, max: 300 })),
    min: fc.constantFrom(-128, -4, -0.3, 0, 1e-3, 7, 100.1, -(2 ** 31) - 5, 2e9 + 0.5, 1.7e12),
    width: fc.constantFrom(0.01, 1, 8, 25.5, 255, 256, 1024, 1e5, 3e9, 2 ** 32, 2 ** 40),
    offset: fc.nat(15),
  });
  const property = fc.property(call, ({ dtype, bins, min, width, offset }) =>
    ctx.scope(() => {
      const max = min + width;
      const isFloat = dtype.includes('float');
      const exact = Array.from({ length: bins + 1 }, (_, i) =>
        i === bins ? max : i * ((max - min) / bins) + min,
      );
      const edges = isFloat ? valuesOf(from(dtype, exact)) : exact;
      const [least, greatest] = {
        int8: [-128, 127],
        uint16: [0, 65_535],
        int32: [-(2 ** 31), 2 ** 31 - 1],
        uint32: [0, 2 ** 32 - 1],
        uint64: [0, 2 ** 53 - 1],
      }[dtype] ?? [-Infinity, Infinity];
      const near = edges.flatMap((edge) =>
        isFloat
          ? [0, 2 ** -52, 2 ** -23, 2 ** -10, 2 ** -7].flatMap((ulp) => [edge * (1 - ulp), edge * (1 + ulp)])
          : [-1, 0, 1].map((step) => Math.min(greatest, Math.max(least, Math.round(edge) + step))),
      );
      const far = isFloat
        ? [Number.NaN, Infinity, -Infinity, 6e4, -6e4]
        : [least, greatest].filter(Number.isFinite);
      const x = from(dtype, [...near, ...far]).subarray(offset);
      const expected = Array(bins).fill(0);
      for (const value of valuesOf(x)) {
        if (Number.isFinite(Number(value)) && value <= edges[bins] && value >= edges[0])
          expected[
            Math.min(
              bins - 1,
              edges.findLastIndex((edge) => edge <= value),
            )
          ]++;
      }
      expect(valuesOf(histogram(x, { bins, min, max })).map(Number)).toEqual(expected);
    }),
  );
  fc.assert(property, { numRuns: 600 });
});

test('skipNaN leaves NaN out, and says so when nothing is left', () => {
  const x = from(
    'float32',
    [Number.NaN, 4, -Infinity, Number.NaN, 1, 3, Number.NaN, Number.NaN, Number.NaN],
    [3, 3],
  );
  const results = [min, max, argmin, argmax, mean, variance].map((kernel) =>
    valuesOf(kernel(x, { axis: 1, skipNaN: true })),
  );
  expect(results).toEqual([
    [-Infinity, 1, Number.NaN],
    [4, 3, Number.NaN],
    [2n, 1n, -1n],
    [1n, 2n, -1n],
    [-Infinity, 2, Number.NaN],
    [Number.NaN, 1, Number.NaN],
  ]);
});

test('keepDims keeps the reduced axis, or all of them', () => {
  const x = ctx.empty('int8', [2, 3, 4]);
  expect([max(x, { axis: -2, keepDims: true }).shape, argmin(x, { keepDims: true }).shape]).toEqual([
    [2, 1, 4],
    [1, 1, 1],
  ]);
});

test.each([
  ['float32', [Number.NaN, 1, 2, 9, Infinity, -Infinity], {}, [2, 1]],
  ['float32', [1, 2, 9], { min: 2 }, [1, 1]],
  ['float32', [1, 2, 9], { max: 3 }, [1, 1]],
  ['float32', [1, 2, 9], { min: 9.25 }, [0, 0]],
  ['int32', [1, 2, 9], { max: 0.75 }, [0, 0]],
  ['int32', [5, 5], {}, [0, 2]],
  ['float32', [Number.NaN], {}, [0, 0]],
  ['uint8', [], {}, [0, 0]],
  ['float64', [-1.7e308, -1, 1, 1.7e308, 1e308], {}, [2, 3]],
])('histogram of %s %j with %j finds the rest of its range', (dtype, values, options, counts) => {
  expect(valuesOf(histogram(from(dtype, values), { bins: 2, ...options })).map(Number)).toEqual(counts);
});

test.each([
  ['float16', 5000, -2, 3],
  ['bfloat16', 775, 0, 1],
  ['int16', 3000, -20_000, 30_000.5],
])('histogram puts every value of %s in the right one of %i bins', (dtype, bins, min, max) => {
  const x = ctx.fromBytes(
    Uint16Array.from({ length: 2 ** 16 }, (_, bits) => bits),
    dtype,
  );
  const exact = Array.from({ length: bins + 1 }, (_, i) =>
    i === bins ? max : i * ((max - min) / bins) + min,
  );
  const edges = dtype === 'int16' ? exact : valuesOf(from(dtype, exact));
  const expected = Array(bins).fill(0);
  let bin = 0;
  for (const value of x
    .readSync()
    .filter((value) => value >= edges[0] && value <= edges[bins])
    .sort()) {
    while (bin < bins - 1 && edges[bin + 1] <= value) bin++;
    expected[bin]++;
  }
  expect(valuesOf(histogram(x, { bins, min, max })).map(Number)).toEqual(expected);
});

// On a card, the first two have their counters in shared memory if those fit, and the last has too few values for that.
test.each([
  [9000, 2_400_000],
  [14_000, 3_600_000],
  [50_000, 90_000],
])('histogram counts into %i bins from %i values', (bins, length) =>
  ctx.scope(() => {
    const whole = new Int32Array(length).map((_, at) => (Math.imul(at, 2654435761) >>> 4) % bins);
    const expected = Array(bins).fill(0);
    for (const value of whole) expected[value]++;
    const x = ctx.from(Float32Array.from(whole, (value) => value + 0.5));
    expect(valuesOf(histogram(x, { bins, min: 0, max: bins })).map(Number)).toEqual(expected);
  }),
);
