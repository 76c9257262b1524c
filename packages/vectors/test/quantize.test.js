import { createContext } from '@warpdock/core';
import { expect, test } from 'vitest';
import { idsOf, open, ranked, seeded, temporaryPath } from './support.js';

const DIMENSION = 100;
const MIN_RECALL = { int8: 0.98, binary: 0.9 };

/** Mixtures of eight directions, as embeddings have fewer degrees of freedom than elements. */
function recordsOf(count, { seed, name = '', offset = 0, scale = 1 }) {
  const fixed = seeded(1);
  const directions = Array.from({ length: DIMENSION }, () => Array.from({ length: 8 }, () => fixed() - 0.5));
  const random = seeded(seed);
  return Array.from({ length: count }, (_, at) => {
    const weights = Array.from({ length: 8 }, () => random() - 0.5);
    const vector = directions.map((row) =>
      Math.fround(offset + scale * row.reduce((sum, value, axis) => sum + value * weights[axis], 0)),
    );
    return { id: name + at, vector, metadata: { isEven: at % 2 === 0 } };
  });
}

/** Also checks that each score is exact. */
async function recallOf(store, records, queries, options) {
  const answers = await store.search(
    queries.map(({ vector }) => vector),
    options,
  );
  let found = 0;
  answers.forEach((matches, index) => {
    const expected = ranked(records, queries[index].vector, store.metric);
    for (const { id, score } of matches)
      expect(score / expected.find((record) => record.id === id).score).toBeCloseTo(1, 5);
    found += idsOf(expected.slice(0, 10)).filter((id) => idsOf(matches).includes(id)).length;
  });
  return found / (10 * queries.length);
}

const KINDS = ['int8', 'binary'].flatMap((quantize) =>
  ['cosine', 'dot', 'l2'].map((metric) => [quantize, metric]),
);

test.each(KINDS)(
  '%s finds the nearest by %s, in a store that grew from one record',
  async (quantize, metric) => {
    const place = { offset: metric === 'dot' ? 0 : 3, scale: 4 };
    const [records, queries] = [recordsOf(3000, { seed: 2, ...place }), recordsOf(20, { seed: 3, ...place })];
    const store = await open(':memory:', { dimension: DIMENSION, metric, quantize });
    for (const [begin, end] of [
      [0, 1],
      [1, 3],
      [3, 2900],
      [2900, 3000],
    ])
      await store.upsert(records.slice(begin, end));
    expect(await recallOf(store, records, queries)).toBeGreaterThanOrEqual(MIN_RECALL[quantize]);
    const even = records.filter(({ metadata }) => metadata.isEven);
    expect(await recallOf(store, even, queries, { filter: { isEven: true }, oversample: 150 })).toBe(1);
  },
);

test.each(['int8', 'binary'])(
  '%s follows vectors that move, and is the default after reopening',
  async (quantize) => {
    const path = temporaryPath();
    const first = await open(path, { dimension: DIMENSION, metric: 'l2', quantize });
    await first.upsert(recordsOf(2000, { seed: 2, scale: 0.01 }));
    const moved = { offset: -500, scale: 30 };
    const [records, queries] = [recordsOf(2000, { seed: 4, ...moved }), recordsOf(20, { seed: 5, ...moved })];
    for (let begin = 0; begin < 2000; begin += 400) await first.upsert(records.slice(begin, begin + 400));
    expect(await recallOf(first, records, queries)).toBeGreaterThanOrEqual(MIN_RECALL[quantize]);
    await first.close();

    const ctx = createContext();
    const store = await open(path, undefined, ctx);
    expect(ctx.memory().used / (2000 * DIMENSION * 4)).toBeLessThan({ int8: 0.3, binary: 0.05 }[quantize]);
    expect(await recallOf(store, records, queries)).toBeGreaterThanOrEqual(MIN_RECALL[quantize]);
    await store.close();
    expect(await recallOf(await open(path, { quantize: false }), records, queries, { oversample: 1 })).toBe(
      1,
    );
  },
);
