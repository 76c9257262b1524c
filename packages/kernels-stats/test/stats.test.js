import { createContext } from '@warpdock/core';
import { argmax, argmin, histogram, max, mean, min, variance } from '@warpdock/kernels-stats';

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
