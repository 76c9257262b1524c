import { knn, within } from '@warpdock/kernels-search';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ctx, filled, KINDS, maskOf, matrix, meritsOf, noise, signOf, wholeNumbers } from './support.js';

async function pairsOf(result) {
  const { queries, rows, scores, count } = await result.trimmed();
  const [ofQuery, ofRow, ofScore] = [queries, rows, scores].map((buffer) =>
    Array.from(buffer.readSync(), Number),
  );
  return {
    count: Number(count.itemSync()),
    pairs: ofQuery.map((query, at) => [query, ofRow[at], ofScore[at]]),
  };
}

test('pairs come by query and then by row, and the count goes past the limit', async () => {
  const [vectors, queries] = [matrix([[0], [1], [2], [3]]), matrix([[3], [9], [0.5]])];
  const pairs = [
    [0, 2, 1],
    [0, 3, 0],
    [2, 0, 0.25],
    [2, 1, 0.25],
  ];
  for (const limit of [undefined, 4, 3, 0])
    expect(await pairsOf(within(vectors, queries, { threshold: 1, metric: 'l2', limit }))).toEqual({
      count: 4,
      pairs: pairs.slice(0, limit),
    });
});

test('any shape, mask and limit agrees with a plain loop', async () => {
  const upTo = (max) => fc.integer({ min: 1, max });
  const call = fc.record({
    kind: fc.constantFrom(...KINDS),
    sizes: fc.tuple(upTo(400), upTo(70), upTo(80)),
    maskAxes: fc.nat(2),
    offset: fc.nat(3),
    limit: fc.nat(3000),
    edge: fc.nat(),
  });
  const property = fc.asyncProperty(
    call,
    ({ kind: [dtype, metric], sizes: [rows, dimension, count], maskAxes, offset, limit, edge }) =>
      ctx.scopeAsync(async () => {
        const [vectors, queries] = [
          wholeNumbers(dtype, [rows, dimension], 0),
          wholeNumbers(dtype, [count, dimension], -1e6, offset),
        ];
        const mask = maskOf(maskAxes, count, rows);
        const [data, all, admitted] = [vectors, queries, mask].map((buffer) => buffer?.readSync());
        const sign = signOf(metric);
        const scored = [...Array(count).keys()].flatMap((query) =>
          Array.from(
            meritsOf(data, all.subarray(query * dimension, (query + 1) * dimension), metric),
            (merit, row) => [query, row, sign * Math.fround(merit) + 0],
          ),
        );
        const threshold = scored[edge % scored.length][2];
        const pairs = scored.filter(
          ([, , score], at) => sign * score >= sign * threshold && (!mask || admitted[at % admitted.length]),
        );
        expect(await pairsOf(within(vectors, queries, { threshold, metric, mask, limit }))).toEqual({
          count: pairs.length,
          pairs: pairs.slice(0, limit),
        });
      }),
  );
  await fc.assert(property, { numRuns: 60 });
});

test.each(['float32', 'float16', 'bfloat16'])(
  'exact copies of %s are found at a distance of 0 and a cosine of 1',
  (dtype) =>
    ctx.scopeAsync(async () => {
      const vectors = filled(dtype, [600, 200], (at) => 3 + noise(at % (599 * 200)));
      const same = [...Array(600).keys()].flatMap((query) =>
        (query % 599 ? [query] : [0, 599]).map((row) => [query, row]),
      );
      for (const [metric, threshold] of [
        ['l2', 0],
        ['cosine', 1],
      ])
        expect((await pairsOf(within(vectors, vectors, { threshold, metric }))).pairs).toEqual(
          same.map((pair) => [...pair, threshold]),
        );
    }),
);

test.each(['dot', 'cosine', 'l2'])('a score of knn by %s is a threshold that its row reaches', (metric) =>
  ctx.scopeAsync(async () => {
    const [vectors, query] = [
      filled('float16', [30_000, 100], noise),
      filled('float16', [1, 100], (at) => noise(-1 - at)),
    ];
    const { indices, scores } = knn(vectors, query, { k: 20, metric });
    const { pairs } = await pairsOf(within(vectors, query, { threshold: scores.readSync().at(-1), metric }));
    expect(pairs.map(([, row]) => row)).toEqual(Array.from(indices.readSync().sort(), Number));
  }),
);

test('NaN reaches no threshold, and huge or tiny vectors keep their cosine', async () => {
  const vectors = matrix([
    [Number.NaN, 1],
    [3e19, 4e19],
    [0, 0],
    [3e-30, 4e-30],
    [-3, -4],
  ]);
  const find = async (threshold) =>
    (await pairsOf(within(vectors, matrix([[3, 4]]), { threshold, metric: 'cosine' }))).pairs.map(
      ([, row]) => row,
    );
  expect([await find(0.999), await find(-Infinity), await find(Infinity)]).toEqual([
    [1, 3],
    [1, 2, 3, 4],
    [],
  ]);
  expect(() => within(vectors, vectors, { threshold: Number.NaN })).toThrow(
    expect.objectContaining({ code: 'ERR_RANGE' }),
  );
});

test('nothing is found among no rows, or for no queries', async () => {
  const [none, some] = [ctx.empty('float32', [0, 2]), matrix([[1, 2]])];
  for (const inputs of [
    [none, some],
    [some, none],
  ])
    expect(await pairsOf(within(...inputs, { threshold: 0 }))).toEqual({ count: 0, pairs: [] });
});

test('more pairs than one batch holds keep their order, within 64 MiB', () =>
  ctx.scopeAsync(async () => {
    const [rows, count] = [100_000, 2900];
    const [vectors, queries] = [
      filled('float32', [rows, 1], (row) => row),
      filled('float32', [count, 1], (query) => 30 * query),
    ];
    ctx.synchronizeSync();
    ctx.trim();
    const { reserved } = ctx.memory();
    const { pairs } = await pairsOf(within(vectors, queries, { threshold: 0, metric: 'l2', limit: 5000 }));
    expect(pairs).toEqual(Array.from({ length: count }, (_, query) => [query, 30 * query, 0]));
    expect(ctx.memory().reserved - reserved).toBeLessThanOrEqual(64 * 2 ** 20);
  }));

test('pairs are dropped only at a limit that the caller gave', () =>
  ctx.scopeAsync(async () => {
    const same = filled('float32', [1001, 1], () => 1);
    const found = within(same, same, { threshold: 1 });
    const advice = { code: 'ERR_RANGE', message: expect.stringContaining('option limit to 1002001') };
    expect(() => found.rows).toThrow(expect.objectContaining(advice));
    await expect(found.trimmed()).rejects.toMatchObject(advice);
    expect(found.count.itemSync()).toBe(1_002_001n);
    for (const limit of [1_002_001, 1_000_000, 5])
      expect(within(same, same, { threshold: 1, limit }).rows.shape).toEqual([limit]);
  }));
