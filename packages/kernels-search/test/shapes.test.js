// Each of these shapes takes another method, or other tiles, on a card.
import { knn, within } from '@warpdock/kernels-search';
import { describe, expect, test } from 'vitest';
import {
  ctx,
  expectNearest,
  filled,
  KINDS,
  maskOf,
  meritsOf,
  noise,
  resultOf,
  signOf,
  valuesOf,
  wholeNumbers,
} from './support.js';

/** Rows, dimension, queries and k. */
const SHAPES = {
  'short rows and one query': [70_001, 5, 1, 10],
  'one query': [9001, 96, 1, 7],
  'one query and long rows': [300, 16_400, 1, 2],
  'short rows and many queries': [300, 3, 3001, 1],
  'nearly a thousand rows and a few matches': [930, 12, 1100, 2],
  'a few short rows': [11, 2, 9001, 3],
  'a few rows': [29, 48, 5001, 1],
  'a few rows, all of them wanted': [50, 37, 2100, 60],
  'hundreds of rows and a few matches': [257, 24, 4100, 13],
  'a few queries': [20_001, 48, 9, 20],
  'some queries': [9001, 50, 29, 2],
  'wide tiles': [2100, 80, 700, 5],
  'wide tiles and one match': [1000, 144, 2100, 1],
  'unaligned rows and many matches': [700, 67, 500, 200],
  'few tiles of long rows': [130, 4112, 150, 4],
  'an odd number of tiles of long rows': [300, 528, 260, 1],
  'many tiles of long rows': [2100, 560, 1100, 3],
  'a few long rows and a few queries': [9, 4104, 21, 3],
  'a handful of unaligned rows': [7, 707, 1500, 1],
  'a handful of long rows': [6, 6000, 140, 2],
};

/** The rows that qualify for one query, in order, each with its merit in float32. */
function qualifying(data, query, metric, isAdmitted) {
  return Array.from(meritsOf(data, query, metric), (merit, row) => ({
    row,
    merit: Math.fround(merit),
  })).filter(({ row }) => isAdmitted(row));
}

describe.each(Object.entries(SHAPES))('%s', (_, [rows, dimension, count, k]) => {
  test.each(KINDS.map((kind, at) => [...kind, (at + Math.floor(at / 3) + rows) % 3]))(
    '%s by %s, with a mask of %i axes',
    (dtype, metric, maskAxes) =>
      ctx.scope(() => {
        const [vectors, queries] = [
          wholeNumbers(dtype, [rows, dimension], 0),
          wholeNumbers(dtype, [count, dimension], -1e7),
        ];
        const mask = maskOf(maskAxes, count, rows);
        const [data, all, admitted] = [vectors, queries, mask].map((buffer) => buffer?.readSync());
        const sampled = [...new Set([0, count >> 1, count - 1])].map((query) => ({
          query,
          matches: qualifying(
            data,
            all.subarray(query * dimension, (query + 1) * dimension),
            metric,
            (row) => !mask || admitted[(query * rows + row) % admitted.length],
          ),
        }));
        const ranked = ({ matches }) => matches.toSorted((a, b) => b.merit - a.merit);
        const scoreOf = ({ merit }) => signOf(metric) * merit + 0;

        if (metric === 'cosine') {
          // Equal cosines of different rows may round apart.
          expectNearest(vectors, queries, { k, metric, mask }, { step: Math.ceil(count / 3) });
        } else {
          const [indices, scores] = resultOf(knn(vectors, queries, { k, metric, mask }));
          for (const sample of sampled) {
            const best = ranked(sample).slice(0, k);
            const own = (values) => values.slice(sample.query * k, (sample.query + 1) * k);
            expect(own(indices)).toEqual([...best.map(({ row }) => row), ...Array(k - best.length).fill(-1)]);
            expect(own(scores).slice(0, best.length)).toEqual(best.map(scoreOf));
          }
        }

        // One row's own score is the threshold, so that a pair lies exactly on it.
        const edge = ranked(sampled[0]).slice(0, 3).at(-1);
        const found = within(vectors, queries, {
          threshold: scoreOf(edge),
          metric,
          mask,
          limit: rows * count,
        });
        const [ofQuery, ofRow, scores] = [found.queries, found.rows, found.scores].map((buffer) =>
          buffer.subarray(0, Number(found.count.itemSync())).readSync(),
        );
        for (const { query, matches } of sampled) {
          const first = ofQuery.indexOf(BigInt(query));
          const own = (values) =>
            Array.from(
              first < 0 ? [] : values.subarray(first, ofQuery.lastIndexOf(BigInt(query)) + 1),
              Number,
            );
          const wanted = matches.filter(({ merit }) => merit >= edge.merit);
          expect([own(ofRow), own(scores)]).toEqual([wanted.map(({ row }) => row), wanted.map(scoreOf)]);
        }
      }),
  );
});

test.each(['float32', 'float16'])(
  'each of many %s rows is its own nearest, at exactly its own score',
  (dtype) =>
    ctx.scope(() => {
      const vectors = filled(dtype, [2000, 96], noise);
      for (const [metric, score, k] of [
        ['l2', 0, 1],
        ['l2', 0, 150],
        ['cosine', 1, 1],
        ['cosine', 1, 150],
      ]) {
        const { indices, scores } = knn(vectors, vectors, { k, metric });
        const firsts = (buffer) =>
          Array.from(
            buffer.readSync().filter((_, at) => at % k === 0),
            Number,
          );
        expect([firsts(indices), firsts(scores)]).toEqual([[...Array(2000).keys()], Array(2000).fill(score)]);
      }
    }),
);

test.each([1, 8])('many distances far from the origin stay accurate with k = %i', (k) => {
  for (const [dtype, centre, rows, dimension] of [
    ['float32', 10_000, 600, 200],
    ['float16', 1500, 600, 200],
    ['float16', 1500, 20, 200],
    ['float32', 10_000, 150, 5000],
  ]) {
    ctx.scope(() => {
      const count = Math.ceil(3e5 / dimension);
      // Most queries are near the origin, so that only some tiles are searched again.
      const queries = filled(
        dtype,
        [count, dimension],
        (at) => 2 * noise(-1 - at) + (Math.floor(at / dimension) % 58 ? 0 : centre),
      );
      const vectors = filled(dtype, [rows, dimension], (at) => centre + 2 * noise(at));
      expectNearest(vectors, queries, { k, metric: 'l2' }, { step: 29, tolerance: 4e-6 });
    });
  }
});

test('ties hold across the segments and batches of a large search', () =>
  ctx.scope(() => {
    const vectors = filled('float16', [150_000, 1], (row) => row % 1000);
    const [indices] = resultOf(
      knn(
        vectors,
        filled('float16', [700, 1], () => 1),
        { k: 300 },
      ),
    );
    const best = [999, 998].flatMap((value) => Array.from({ length: 150 }, (_, at) => value + 1000 * at));
    expect([indices.slice(0, 300), indices.slice(-300)]).toEqual([best, best]);
  }));

test('vectors of no elements are all equally near', () => {
  const none = (rows) => ctx.empty('float32', [rows, 0]);
  expect(new Set(valuesOf(knn(none(5000), none(300), { k: 1, metric: 'l2' }).indices))).toEqual(
    new Set([0n]),
  );
  expect(within(none(50), none(30), { threshold: 0 }).count.itemSync()).toBe(1500n);
});

test('queries past the last whole wave of tiles are answered as the first are', () =>
  ctx.scope(() => {
    // On a card of 132 multiprocessors, the depth of the last queries is divided.
    const [rows, dimension, count] = ctx.device.kind === 'cuda' ? [9000, 3072, 500] : [90, 3072, 50];
    const [vectors, queries] = [
      wholeNumbers('float16', [rows, dimension], 0),
      wholeNumbers('float16', [count, dimension], -1e8),
    ];
    for (const k of [1, 4])
      expectNearest(
        vectors,
        queries,
        { k, metric: 'l2', mask: maskOf(2, count, rows) },
        { step: count - 1, tolerance: 0 },
      );
  }));
