import { readFileSync } from 'node:fs';
import { createContext } from '@warpdock/core';
import { expect, onTestFinished, test, vi } from 'vitest';
import { idsOf, open, ranked, runSql, seeded, temporaryPath } from './support.js';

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

/** Normal numbers, of which those on the `wide` axes are `factor` times as large. */
function unevenRecords(count, seed, { dimension, wide, factor }) {
  const random = seeded(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return Array.from({ length: count }, (_, at) => ({
    id: `${at}`,
    vector: Array.from({ length: dimension }, (_, axis) =>
      Math.fround(normal() * (wide.includes(axis) ? factor : 1)),
    ),
  }));
}

const UNEVEN = [
  { dimension: 256, wide: [0], factor: 300 },
  { dimension: 100, wide: [7, 50, 99], factor: 100 },
  { dimension: 24, wide: [23], factor: 1000 },
];

test.each(['cosine', 'dot', 'l2'].flatMap((metric) => UNEVEN.map((shape) => ({ metric, ...shape }))))(
  'int8 finds the nearest by $metric where some of $dimension elements are $factor times as large',
  async ({ metric, ...shape }) => {
    const [records, queries] = [unevenRecords(4000, 2, shape), unevenRecords(20, 3, shape)];
    const store = await open(':memory:', { dimension: shape.dimension, metric, quantize: 'int8' });
    await store.upsert(records);
    let found = 0;
    for (const { vector } of queries) {
      const near = idsOf(ranked(records, vector, metric).slice(0, 10));
      found += idsOf(await store.search(vector)).filter((id) => near.includes(id)).length;
    }
    expect(found / (10 * queries.length)).toBeGreaterThanOrEqual(0.95);
  },
);

test.each(['float32', 'float16', 'bfloat16'])(
  'a host with room for only some of the %s vectors gives the same matches, from the file',
  async (dtype) => {
    const path = temporaryPath();
    const records = recordsOf(8000, { seed: 2 });
    // Every dtype holds these exactly.
    const queries = recordsOf(10, { seed: 3 }).map(({ vector }) => ({
      vector: vector.map((value) => Math.round(64 * value)),
    }));
    const searchIn = (store) => store.search(queries.map(({ vector }) => vector));
    const roomy = await open(path, { dimension: DIMENSION, dtype, quantize: 'int8' });
    await roomy.upsert(records);
    const expected = await searchIn(roomy);
    for (const [index, [{ id, score }]] of expected.entries()) {
      const [exact] = ranked([await roomy.get(id)], queries[index].vector, 'cosine');
      expect(score).toBeCloseTo(exact.score, 6);
    }
    await roomy.close();

    const limit = vi.spyOn(process, 'constrainedMemory');
    onTestFinished(() => limit.mockRestore());
    for (const bytes of [1, 9 * 2 ** 20]) {
      limit.mockReturnValue(bytes);
      const store = await open(path);
      expect(await searchIn(store)).toEqual(expected);
      expect(await store.search(queries[0].vector, { filter: { isEven: 'never' } })).toEqual([]);
      await store.close();
    }
    expect(limit).toHaveBeenCalled();
  },
);

test.each(['int8', 'binary'])(
  'a store of version 1 that was made with %s opens and searches',
  async (quantize) => {
    const path = temporaryPath();
    const sql = readFileSync(new URL('version-1.sql', import.meta.url), 'utf8');
    await runSql(path, `${sql} UPDATE store SET quantize = '${quantize}'`);
    for (const readOnly of [true, false]) {
      const store = await open(path, { readOnly });
      expect([store.quantize, await store.search([2, 1])]).toEqual([
        quantize,
        [
          { id: 'a', score: 4, metadata: { lang: 'en' } },
          { id: 'é', score: 3, metadata: {} },
        ],
      ]);
    }
  },
);
