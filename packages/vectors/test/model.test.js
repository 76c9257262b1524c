// Random histories, compared with a Map and a plain loop.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openRecords } from '../dist/open.js';
import { OpenStore } from '../dist/store.js';
import { ctx, listOf, ranked, temporaryPath } from './support.js';

/** So that 50 records lie in several segments. */
const SEGMENT_BYTES = 200;

const id = fc.nat(59).map((number) => `id ${number}`);
/** Small whole numbers, which every dtype holds. */
const vector = fc.array(fc.integer({ min: -9, max: 9 }), { minLength: 3, maxLength: 3 });
const metadata = fc.record(
  { n: fc.nat(5), note: fc.string({ unit: 'grapheme' }) },
  { requiredKeys: [], noNullPrototype: true },
);
const list = (item, maxLength) => fc.array(item, { maxLength, size: 'max' });
const query = fc.record({ vector, k: fc.integer({ min: 1, max: 70 }), least: fc.option(fc.nat(5)) });
const patch = fc.record(
  { n: fc.option(fc.nat(5)), note: fc.option(fc.string()) },
  { requiredKeys: [], noNullPrototype: true },
);
const step = fc.oneof(
  { weight: 3, arbitrary: fc.record({ update: list(fc.record({ id, metadata: patch }), 30) }) },
  {
    weight: 1,
    arbitrary: fc.record({ removeWhere: fc.record({ n: fc.nat(5) }, { noNullPrototype: true }) }),
  },
  { weight: 1, arbitrary: fc.constant({ restore: true }) },
  { weight: 5, arbitrary: fc.record({ upsert: list(fc.record({ id, vector, metadata }), 30) }) },
  { weight: 3, arbitrary: fc.record({ remove: list(id, 30) }) },
  { weight: 1, arbitrary: fc.constant({ reopen: true }) },
);

async function expectSearch(store, model, { vector, k, least }) {
  const matches = await store.search(vector, {
    k,
    filter: least === null ? undefined : { n: { $gte: least } },
  });
  const qualified = [...model.values()].filter(({ metadata }) => least === null || metadata.n >= least);
  const expected = ranked(qualified, vector, store.metric);
  // Ties may come in any order, so each match is held to its own record's score and to that of its rank.
  expect(new Set(matches.map(({ id }) => id)).size).toBe(Math.min(k, expected.length));
  matches.forEach((match, rank) => {
    const { id, score, metadata } = expected.find(({ id }) => id === match.id);
    expect(match).toEqual({ id, score: expect.closeTo(score, 5), metadata });
    expect(score).toBeCloseTo(expected[rank].score, 5);
  });
}

/** A Map has its keys in the order in which they were added, as a listing has. */
async function expectRecords(store, model, queries, asked) {
  expect([await store.count(), store.size]).toEqual([model.size, model.size]);
  const known = model.get(asked);
  expect(await store.get(asked)).toEqual(known && { ...known, vector: Float32Array.from(known.vector) });
  const least = queries[0]?.least ?? null;
  const filter = least === null ? undefined : { n: { $gte: least } };
  const qualified = [...model.values()].filter(({ metadata }) => least === null || metadata.n >= least);
  expect([await store.count({ filter }), await listOf(store, { filter })]).toEqual([
    qualified.length,
    qualified,
  ]);
  await Promise.all(queries.map((each) => expectSearch(store, model, each)));
}

function updateModel(model, update) {
  for (const { id, metadata } of update.filter(({ id }) => model.has(id))) {
    const entries = Object.entries({ ...model.get(id).metadata, ...metadata }).filter(
      ([, value]) => value !== null,
    );
    model.set(id, { ...model.get(id), metadata: Object.fromEntries(entries) });
  }
  return new Set(update.map(({ id }) => id).filter((id) => model.has(id))).size;
}

// With so few records, all are candidates, so a quantized store must be exact too.
test.each([
  { metric: 'l2', dtype: 'float32' },
  { metric: 'dot', dtype: 'bfloat16' },
  { metric: 'cosine', dtype: 'float16' },
  { metric: 'cosine', dtype: 'float16', quantize: 'binary' },
])('a store of %o and its reader agree with the model', async (options) => {
  const history = list(fc.tuple(step, list(query, 3), id, fc.boolean()), 25);
  const check = async (steps) => {
    const path = temporaryPath();
    const open = async (given, name = path) =>
      new OpenStore(await openRecords(ctx, name, given, SEGMENT_BYTES));
    const model = new Map();
    let store = await open({ dimension: 3, ...options });
    const reader = await open({ readOnly: true });
    try {
      for (const [
        { upsert, remove, update, removeWhere, reopen, restore },
        queries,
        asked,
        isRead,
      ] of steps) {
        if (upsert) await store.upsert(upsert);
        for (const record of upsert ?? []) model.set(record.id, record);
        if (remove)
          expect(await store.delete(remove)).toBe(remove.filter((gone) => model.delete(gone)).length);
        if (update) expect(await store.update(update)).toBe(updateModel(model, update));
        if (removeWhere) {
          const gone = [...model.values()].filter(({ metadata }) => metadata.n === removeWhere.n);
          expect(await store.delete({ filter: removeWhere })).toBe(gone.length);
          for (const { id } of gone) model.delete(id);
        }
        if (reopen) store = await store.close().then(() => open());
        if (restore) {
          const name = temporaryPath();
          await (isRead ? reader : store).backup(name);
          const copy = await open(undefined, name);
          await expectRecords(copy, model, queries, asked).finally(() => copy.close());
        }
        await expectRecords(store, model, queries, asked);
        // Otherwise the reader is left to catch up with several writes at once.
        if (isRead) await expectRecords(reader, model, queries, asked);
      }
    } finally {
      await Promise.all([store.close(), reader.close()]);
    }
  };
  await fc.assert(fc.asyncProperty(history, check), { numRuns: 8, seed: 1 });
  expect(ctx.memory().used).toBe(0);
});

test('ids are found among many that come and go', async () => {
  const store = new OpenStore(await openRecords(ctx, ':memory:', { dimension: 1 }));
  const ids = Array.from({ length: 30_000 }, (_, at) => `${at}`);
  await store.upsert({ ids, vectors: ids.map(() => [1]) });
  expect(await store.delete(ids.filter((_, at) => at % 3 > 0))).toBe(20_000);
  await store.upsert({ ids: ids.slice(0, 15_000), vectors: ids.slice(0, 15_000).map(() => [1]) });
  expect(store.size).toBe(20_000);
  expect(await store.delete(ids)).toBe(20_000);
  await store.close();
});
