import { createContext } from '@warpdock/core';
import { knn, normalize } from '@warpdock/kernels-search';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { abs, FORMATS, ratio, total, UNIT_BITS, ulpsOff, unitsOf } from './exact.js';
import { exponents, noise, recipes, valuesFrom } from './samples.js';

const ctx = createContext();
const matrix = (rows, dtype = 'float32') =>
  ctx.from(rows.flat(), { dtype, shape: [rows.length, rows[0].length] });

// No float32 has a bit below 2^-149, so the bigints can be much shorter.
const BITS = 149;
const shortUnitsOf = (value) => unitsOf(value) >> BigInt(UNIT_BITS - BITS);

function rowsOf(buffer) {
  const [values, [count, length]] = [[...buffer.readSync()].map(shortUnitsOf), buffer.shape];
  return Array.from({ length: count }, (_, row) => values.slice(row * length, (row + 1) * length));
}

const dot = (a, b) => total(a.map((value, index) => value * b[index]));
const rootOf = (top, sign, bottom) =>
  bottom === 0n ? 0 : Math.sign(Number(sign)) * Math.sqrt(ratio(top, bottom));

/** The exact score with the greatest best, and the size of the terms that float32 rounds on the way to it. */
const MERITS = {
  dot: (a, b) => [ratio(dot(a, b), 1n, -2 * BITS), ratio(dot(a.map(abs), b.map(abs)), 1n, -2 * BITS)],
  cosine: (a, b) => [rootOf(dot(a, b) ** 2n, dot(a, b), dot(a, a) * dot(b, b)), 1],
  l2(a, b) {
    const differences = a.map((value, index) => value - b[index]);
    const distance = ratio(dot(differences, differences), 1n, -2 * BITS);
    return [-distance, distance];
  },
};

describe.each(['float16', 'bfloat16', 'float32'])('%s, at any scale', (dtype) => {
  test.each(Object.keys(MERITS))('knn by %s', (metric) => {
    const search = fc.record({
      // On a card, the second has too many pairs to score them all exactly.
      size: fc.constantFrom([30, 2], [2100, 9]),
      dimension: fc.constantFrom(2, 7, 40),
      rowExponents: fc.array(exponents(dtype), { minLength: 1, maxLength: 3 }),
      queryExponents: fc.array(exponents(dtype), { minLength: 1, maxLength: 3 }),
      outlier: fc.record({ row: fc.nat(), exponent: exponents(dtype) }),
      seed: fc.nat(),
    });
    const property = fc.property(search, ({ size, dimension, rowExponents, queryExponents, outlier, seed }) =>
      ctx.scope(() => {
        const drawn = (count, start, exponentOf) =>
          matrix(
            Array.from({ length: count }, (_, row) =>
              Array.from(
                { length: dimension },
                (_, at) => noise(start + row * dimension + at) * 1.9 * 2 ** exponentOf(row),
              ),
            ),
            dtype,
          );
        const vectors = drawn(size[0], seed, (row) =>
          row === outlier.row % size[0] ? outlier.exponent : rowExponents[row % rowExponents.length],
        );
        const queries = drawn(size[1], ~seed, (row) => queryExponents[row % queryExponents.length]);
        const k = 5;
        const { indices, scores } = knn(vectors, queries, { k, metric });
        const [found, given, rows] = [indices.readSync(), scores.readSync(), rowsOf(vectors)];
        // Distances on the tensor cores may change places within one part in 10,000.
        const share = metric === 'l2' && dtype !== 'float32' ? 1e-4 : 3e-6;
        const slackOf = (terms) => share * terms + dimension * 2 ** -148;
        for (const [query, values] of [...rowsOf(queries).entries()].slice(-3)) {
          const merits = rows.map((row) => MERITS[metric](row, values));
          const best = merits.toSorted(([a], [b]) => b - a);
          for (let rank = 0; rank < k; rank++) {
            const [merit, terms] = merits[found[query * k + rank]];
            const score = given[query * k + rank] * (metric === 'l2' ? -1 : 1);
            expect(ulpsOff(score, merit, 'float32', slackOf(terms))).toBeLessThanOrEqual(1);
            expect(
              ulpsOff(merit, best[rank][0], 'float32', slackOf(terms + best[rank][1])),
            ).toBeLessThanOrEqual(1);
          }
        }
      }),
    );
    fc.assert(property, { numRuns: 30 });
  });

  test('normalize', () => {
    const lengths = fc.oneof(fc.integer({ min: 1, max: 70 }), fc.integer({ min: 500, max: 3000 }));
    const property = fc.property(recipes(dtype), lengths, (recipe, length) =>
      ctx.scope(() => {
        const x = matrix([valuesFrom(recipe, dtype, length)], dtype);
        const [row] = rowsOf(x);
        const squares = dot(row, row);
        const errors = [...normalize(x).readSync()].map((actual, at) =>
          ulpsOff(actual, rootOf(row[at] ** 2n, row[at], squares), dtype),
        );
        expect(Math.max(...errors)).toBeLessThanOrEqual(1);
      }),
    );
    fc.assert(property, { numRuns: 100 });
  });

  test.each([1000, 20_000])('no cosine of %i scaled copies of the query is beyond 1', (count) => {
    const query = Array.from({ length: 33 }, (_, at) => noise(at + 1));
    const copies = Array.from({ length: count }, (_, row) => query.map((value) => value * (1 + row / 77)));
    for (const sign of [1, -1]) {
      const queries = matrix([query.map((value) => sign * value)], dtype);
      const scores = knn(matrix(copies, dtype), queries, { k: 1000, metric: 'cosine' }).scores.readSync();
      const sizes = [...scores].map((score) => sign * score);
      expect(Math.max(...sizes)).toBeLessThanOrEqual(1);
      expect(Math.min(...sizes)).toBeGreaterThan(1 - 2 ** -FORMATS[dtype].precision - 1e-6);
    }
  });
});

test.each([3, 20_000])('among %i rows, a huge or tiny one keeps its cosine', (count) => {
  for (const [rowScale, queryScale] of [
    [1e19, 1],
    [1e-30, 1],
    [1, 1e30],
    [1e-25, 1e-25],
  ]) {
    const rows = Array.from({ length: count }, (_, row) => (row % 2 ? [0, 0] : [4, 3]));
    rows[count - 2] = [3 * rowScale, 4 * rowScale];
    const queries = matrix([[3 * queryScale, 4 * queryScale]]);
    const { indices, scores } = knn(matrix(rows), queries, { k: 2, metric: 'cosine' });
    expect([...indices.readSync()].map(Number)).toEqual([count - 2, 0]);
    expect([...scores.readSync()]).toEqual([1, expect.closeTo(0.96, 6)]);
  }
});

test.each([3, 20_000])('among %i rows, a dot product may overflow on the way', (count) => {
  const rows = Array.from({ length: count }, () => [1, 1, 1]);
  rows[1] = [2 ** 127, 2 ** 127, -(2 ** 127)];
  rows[count - 1] = [2 ** 127, 2 ** 126, 0];
  const { indices, scores } = knn(matrix(rows), matrix([[1, 1, 1]]), { k: 1 });
  expect([Number(indices.itemSync()), scores.itemSync()]).toEqual([count - 1, 1.5 * 2 ** 127]);
});
