import { createContext } from '@warpdock/core';
import { quantile } from '@warpdock/kernels-stats';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const ctx = createContext();
const from = (dtype, values, shape) => ctx.from(values, { dtype, shape });
const valuesOf = (buffer) => [...buffer.readSync()];

test('a list of q adds a first axis, before the kept ones', async () => {
  const x = from('int16', [
    [10, 7, 4],
    [3, 2, 1],
  ]);
  expect(quantile(x, { q: 0.5 }).itemSync()).toBe(3.5);
  expect(await quantile(x, { q: [0.5], axis: 0 }).toArray()).toEqual([[6.5, 4.5, 2.5]]);
  expect(await quantile(x, { q: [1, 0.25], axis: 1, keepDims: true }).toArray()).toEqual([
    [[10], [3]],
    [[5.5], [1.5]],
  ]);
  expect(quantile(x, { q: [] }).shape).toEqual([0]);
});

test('NaN propagates unless it is skipped, and infinities and huge gaps are no NaN', () => {
  const x = from('float32', [
    [1, Number.NaN, 3],
    [Number.NaN, Number.NaN, Number.NaN],
    [Infinity, 1, Infinity],
  ]);
  expect(valuesOf(quantile(x, { q: 0.25, axis: 1 }))).toEqual([Number.NaN, Number.NaN, Infinity]);
  expect(valuesOf(quantile(x, { q: 0.5, axis: 1, skipNaN: true }))).toEqual([2, Number.NaN, Infinity]);
  expect(valuesOf(quantile(from('float64', [-1.5e308, 1.5e308]), { q: [0, 0.5] }))).toEqual([-1.5e308, 0]);
});

test('at every rank it gives the sorted element, in lanes of any length', () => {
  const lengths = fc.constantFrom(2, 65, 129, 1025, 2 ** 17 + 1);
  const dtypes = fc.constantFrom('int8', 'uint16', 'bfloat16', 'int32', 'float32', 'int64', 'float64');
  const property = fc.property(
    lengths,
    dtypes,
    fc.integer({ min: 1, max: 120 }),
    fc.nat(),
    (length, dtype, spread, seed) =>
      ctx.scope(() => {
        const values = new Float64Array(length).map((_, at) => Math.round(spread * Math.sin(seed + at * at)));
        const x = from(
          dtype,
          values.map((value) => (dtype === 'uint16' ? value + 200 : value + 0)),
        );
        const sorted = Float64Array.from(x.readSync(), Number).sort();
        const steps = Math.min(32, length - 1);
        const q = Array.from({ length: steps + 1 }, (_, step) => step / steps);
        expect(valuesOf(quantile(x, { q }))).toEqual(q.map((one) => sorted[one * (length - 1)]));
      }),
  );
  fc.assert(property, { numRuns: 80 });
});

test('each of many short rows has its own least, middle and greatest number', () => {
  const lengths = fc.oneof(fc.integer({ min: 1, max: 70 }), fc.integer({ min: 1, max: 1100 }));
  const dtypes = fc.constantFrom('int8', 'float16', 'float32', 'float64');
  const property = fc.property(
    lengths,
    fc.constantFrom(300, 40_000, 1_100_000),
    dtypes,
    (length, size, dtype) =>
      ctx.scope(() => {
        const rows = Math.ceil(size / length);
        const values = new Float64Array(rows * length).map((_, at) =>
          dtype !== 'int8' && at % 13 === 5 ? Number.NaN : Math.imul(at * at, 0x9e3779b1) >> 24,
        );
        const found = quantile(from(dtype, values, [rows, length]), {
          q: [0, 0.5, 1],
          axis: 1,
          skipNaN: true,
        }).readSync();
        const isWrong = (_, row) => {
          const sorted = values
            .slice(row * length, (row + 1) * length)
            .filter((value) => !Number.isNaN(value))
            .sort();
          const middle = (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
          return [sorted[0], middle, sorted.at(-1)].some(
            (wanted, q) => !Object.is(found[q * rows + row], wanted ?? Number.NaN),
          );
        };
        expect(Array(rows).findIndex(isWrong)).toBe(-1);
      }),
  );
  fc.assert(property, { numRuns: 40 });
});

test.each([
  [[3], { q: 1.5 }, 'ERR_RANGE'],
  [[3], { q: [0, Number.NaN] }, 'ERR_RANGE'],
  [[3], { q: '0.5' }, 'ERR_ARGUMENT'],
  [[3], {}, 'ERR_ARGUMENT'],
  [[2, 0], { q: 0.5, axis: 1 }, 'ERR_SHAPE'],
])('of the shape %j with %j is %s', (shape, options, code) => {
  expect(() => quantile(ctx.empty('float32', shape), options)).toThrow(expect.objectContaining({ code }));
});
