import { createContext } from '@warpdock/core';
import { argmax, argmin, max, mean, min, variance } from '@warpdock/kernels-stats';
import { cumsum, sum } from '@warpdock/kernels-sum';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { abs, FORMATS, ratio, total, UNIT_BITS, ulpsOff, unitsOf } from './exact.js';
import { noise, recipes, valuesFrom } from './samples.js';

const ctx = createContext();
const scalar = (kernel, values, dtype = 'float64') => kernel(ctx.from(values, { dtype })).itemSync();

const lengths = fc.oneof(fc.integer({ min: 1, max: 70 }), fc.integer({ min: 500, max: 6000 }));
/** With no columns, the values are one row. Otherwise each column holds them all. */
const layouts = fc.record({ columns: fc.constantFrom(0, 0, 3, 4), offset: fc.constantFrom(0, 0, 1) });

/** Gives the values as stored, and a function that reduces them with a kernel, in that layout. */
function laidOut(values, dtype, { columns, offset }) {
  const flat = columns ? values.flatMap((value) => Array(columns).fill(value)) : values;
  const x = ctx.from([...Array(offset).fill(0), ...flat], { dtype }).subarray(offset);
  const reduced = (kernel) => {
    const result = columns ? kernel(x.reshape([values.length, columns]), { axis: 0 }) : kernel(x);
    return [result.readSync().at(-1), result.dtype];
  };
  return { stored: [...ctx.from(values, { dtype }).readSync()], reduced };
}

function expectWithin(ulps, [actual, dtype], expected, slack) {
  expect(ulpsOff(actual, expected, dtype, slack), `${actual} for ${expected}`).toBeLessThanOrEqual(ulps);
}

function exactVariance(units) {
  const count = BigInt(units.length);
  const squares = total(units.map((value) => value * value));
  return ratio(count * squares - total(units) ** 2n, count * count, -2 * UNIT_BITS);
}

/** Where terms cancel, the accumulator's own rounding shows: float64's, or its square with compensation. */
function cancellationSlack(units, dtype) {
  const count = BigInt(units.length);
  const [factor, bits] = dtype === 'float64' ? [count * count, 106] : [count, 53];
  return ratio(total(units.map(abs)) * factor, 1n, -UNIT_BITS - bits);
}

describe.each(Object.keys(FORMATS))('%s, at any scale and in any order', (dtype) => {
  const holds = (check) =>
    fc.assert(
      fc.property(recipes(dtype), lengths, layouts, (recipe, length, layout) =>
        ctx.scope(() => check(laidOut(valuesFrom(recipe, dtype, length), dtype, layout))),
      ),
      { numRuns: 150 },
    );

  test('sum and mean', () =>
    holds(({ stored, reduced }) => {
      const units = stored.map(unitsOf);
      const slack = cancellationSlack(units, dtype);
      expectWithin(1, reduced(sum), ratio(total(units), 1n, -UNIT_BITS), slack);
      expectWithin(
        2,
        reduced(mean),
        ratio(total(units), BigInt(units.length), -UNIT_BITS),
        slack / units.length,
      );
    }));

  test('variance', () =>
    holds(({ stored, reduced }) =>
      expectWithin(dtype === 'float64' ? 512 : 1, reduced(variance), exactVariance(stored.map(unitsOf))),
    ));

  test('cumsum', () =>
    holds(({ stored }) => {
      const units = stored.map(unitsOf);
      const result = cumsum(ctx.from(stored, { dtype }));
      const [sums, slack] = [result.readSync(), cancellationSlack(units, dtype)];
      let running = 0n;
      units.forEach((value, index) => {
        running += value;
        if (index % 37 === 0 || index === units.length - 1)
          expectWithin(1, [sums[index], result.dtype], ratio(running, 1n, -UNIT_BITS), slack);
      });
    }));

  test('extremes and their positions', () =>
    holds(({ stored, reduced }) => {
      for (const [kernel, position, expected] of [
        [min, argmin, Math.min(...stored)],
        [max, argmax, Math.max(...stored)],
      ]) {
        expect(reduced(kernel)[0]).toBe(expected);
        expect(Number(reduced(position)[0])).toBe(stored.findIndex((value) => Object.is(value, expected)));
      }
    }));

  test('the bits do not depend on the alignment', () => {
    const property = fc.property(recipes(dtype), lengths, layouts, (recipe, length, { columns }) =>
      ctx.scope(() => {
        const values = valuesFrom(recipe, dtype, length);
        const [aligned, shifted] = [0, 1].map((offset) => laidOut(values, dtype, { columns, offset }));
        for (const kernel of [sum, mean, variance])
          expect(shifted.reduced(kernel)).toEqual(aligned.reduced(kernel));
      }),
    );
    fc.assert(property, { numRuns: 50 });
  });
});

test.each(['int8', 'uint8', 'int16', 'uint16', 'int32', 'uint32', 'int64', 'uint64'])(
  '%s: mean and variance, anywhere in the range',
  (dtype) => {
    const bits = Number(dtype.match(/\d+/)[0]);
    const wrapped = (value) => (dtype.startsWith('u') ? BigInt.asUintN : BigInt.asIntN)(bits, value);
    const centres = fc.oneof(fc.constantFrom(0n, -9n, 2n ** BigInt(bits - 1) + 9n), fc.bigInt());
    const widths = fc.constantFrom(0, 1, 8, 2 ** (bits - 1));
    const property = fc.property(centres, widths, lengths, layouts, (centre, width, length, layout) =>
      ctx.scope(() => {
        const values = Array.from({ length }, (_, index) =>
          wrapped(centre + BigInt(Math.round(noise(index) * width))),
        );
        const { reduced } = laidOut(bits === 64 ? values : values.map(Number), dtype, layout);
        expectWithin(1, reduced(mean), ratio(total(values), BigInt(length)));
        expectWithin(bits === 64 ? 512 : 3, reduced(variance), exactVariance(values.map(unitsOf)));
      }),
    );
    fc.assert(property, { numRuns: 60 });
  },
);

test.each(['float32', 'float64'])('%s variance is the same wherever an outlier stands', (dtype) => {
  for (const length of [100_000, 3_000_000]) {
    const [usual, outlier] = [...ctx.from([0.1, -9999], { dtype }).readSync()];
    const count = BigInt(length);
    const expected = ratio(
      (unitsOf(usual) - unitsOf(outlier)) ** 2n * (count - 1n),
      count * count,
      -2 * UNIT_BITS,
    );
    for (const position of [0, 1, 17, length / 2, length - 1]) {
      const values = new Float64Array(length).fill(usual).fill(outlier, position, position + 1);
      expectWithin(
        dtype === 'float64' ? 64 : 1,
        [ctx.scope(() => scalar(variance, values, dtype)), dtype],
        expected,
      );
    }
  }
});

test('nothing overflows on the way to a finite result', () => {
  expect(scalar(variance, [7e153, -7e153])).toBe(7e153 ** 2);
  expect(scalar(variance, [1e308, 1e308])).toBe(0);
  expect(scalar(variance, [1e308, -1e308])).toBe(Infinity);
  expect(scalar(sum, [1e308, 1e308, -1e308])).toBe(1e308);
  expect(scalar(sum, [Number.MAX_VALUE, Number.MIN_VALUE, -Number.MAX_VALUE])).toBe(Number.MIN_VALUE);
  expect(scalar(mean, [1e308, 1e308])).toBe(1e308);
  expect([...cumsum(ctx.from(Float64Array.of(1e308, 1e308, -1e308))).readSync()]).toEqual([
    1e308,
    Infinity,
    1e308,
  ]);
});

test.each(Object.keys(FORMATS))('%s: infinities and NaN come through', (dtype) => {
  const among = (...odd) => [...Array(99).fill(1), ...odd, ...Array(99).fill(1)];
  expect([sum, mean, variance].map((kernel) => scalar(kernel, among(Infinity), dtype))).toEqual([
    Infinity,
    Infinity,
    Number.NaN,
  ]);
  for (const kernel of [sum, mean, variance]) {
    expect(scalar(kernel, among(Infinity, -Infinity), dtype)).toBeNaN();
    expect(scalar(kernel, among(Number.NaN), dtype)).toBeNaN();
  }
});
