// node bench/dist/store-soak.js [SECONDS] [int8|binary]: searches, upserts and deletes run at once against a model. The
// answers must be right, the memory flat, and the store the same after reopening.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createContext } from '@warpdock/core';
import { type Filter, openStore, type Store, type StoreOptions } from '@warpdock/vectors';
import { temporaryFolder } from './folder.js';
import { DIMENSION, Embeddings, rowsOr } from './store/embeddings.js';
import { checkBest, cosine } from './store/exact.js';

const [WRITERS, SEARCHERS, SAMPLES, K, VERSIONS] = [4, 32, 12, 10, 1e6];
/** How far the peak of the last third may pass that of the middle third. The first third fills caches. */
const ALLOWED_GROWTH = 1.1;

const seconds = Number(process.argv[2] ?? 120);
const quantize = process.argv[3] as StoreOptions['quantize'];
const rows = WRITERS * Math.ceil(rowsOr(100_000) / WRITERS);
const data = new Embeddings(VERSIONS);
/** For each row, the number of its last acknowledged write, which also chooses its vector; or 0 if it is deleted. */
const model = new Float64Array(rows);
/** For each row, the number of the last write that was started, and that of the last one that has resolved. */
const [started, settled] = [new Float64Array(rows), new Float64Array(rows)];
const counts = { searches: 0, upserts: 0, deletes: 0 };
let lastWrite = 0;
let state = 1;

function randomBelow(limit: number): number {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * limit);
}

function check(isRight: boolean, message: string): void {
  if (!isRight) throw new Error(message);
}

const vectorOf = (write: number): Float32Array => data.vectorOf(write % VERSIONS);

async function write(store: Store, chosen: readonly number[], isDelete: boolean): Promise<void> {
  const records = chosen.map((row) => {
    started[row] = ++lastWrite;
    return {
      id: `${row}`,
      vector: vectorOf(lastWrite),
      metadata: { write: lastWrite, group: lastWrite % 5 },
    };
  });
  if (isDelete) {
    const expected = new Set(chosen.filter((row) => model[row])).size;
    check((await store.delete(records.map(({ id }) => id))) === expected, 'A delete gave the wrong count.');
  } else await store.upsert(records);
  for (const row of chosen) {
    settled[row] = started[row] as number;
    model[row] = isDelete ? 0 : (started[row] as number);
  }
  counts[isDelete ? 'deletes' : 'upserts'] += chosen.length;
}

/** Asks for a row's own vector. Unless a write to that row overlaps the search, the answer is known. */
async function search(store: Store): Promise<void> {
  const row = randomBelow(rows);
  const [before, own] = [settled[row] as number, model[row] as number];
  const filters: Filter[] = [{ group: before % 5 }, { write: { $gte: before } }];
  const filter = filters[randomBelow(3)];
  const query = vectorOf(before);
  const matches = await store.search(query, { k: K, filter });
  for (const { id, score, metadata } of matches) {
    const written = metadata.write as number;
    check(
      Math.abs(score - cosine(query, vectorOf(written))) < 1e-4,
      `${id} has the score of another vector.`,
    );
    check(
      !filter || (filter.write ? written >= before : metadata.group === filter.group),
      `${id} fails the filter.`,
    );
  }
  const found = matches.find(({ id }) => id === `${row}`);
  if (started[row] === before)
    check((found?.metadata.write ?? 0) === own, `Row ${row} is not as it was written.`);
  counts.searches++;
}

async function checkWhole(store: Store): Promise<void> {
  check(store.size === model.filter(Boolean).length, 'The size is wrong.');
  for (let begin = 0; begin < rows; begin += 1000) {
    const part = [...model.subarray(begin, begin + 1000)];
    const records = await Promise.all(part.map((_, step) => store.get(`${begin + step}`)));
    const isSame = (own: number, step: number): boolean => {
      const record = records[step];
      return record ? record.metadata.write === own && cosine(record.vector, vectorOf(own)) === 1 : own === 0;
    };
    check(part.every(isSame), `A record from ${begin} on is wrong.`);
  }
  if (quantize) return;
  for (let query = 0; query < 5; query++) {
    const found = (await store.search(vectorOf(query), { k: K })).map(({ id }) => Number(id));
    checkBest(found, K, rows, (row) =>
      model[row] ? -cosine(vectorOf(query), vectorOf(model[row])) : Infinity,
    );
  }
}

const ctx = createContext();
using folder = temporaryFolder();
const path = join(folder.path, 'store.db');
const store = await openStore(ctx, path, { dimension: DIMENSION, dtype: 'float16', quantize });
await write(store, [...model.keys()], false);

const start = Date.now();
let isRunning = true;
const repeat = async (step: () => Promise<void>): Promise<void> => {
  while (isRunning) await step();
};
// Each writer has rows of its own, so that the model knows their order.
const writeSome = (writer: number): Promise<void> => {
  const chosen = Array.from(
    { length: 1 + randomBelow(500) },
    () => WRITERS * randomBelow(rows / WRITERS) + writer,
  );
  return write(store, chosen, randomBelow(4) === 0);
};
const work = Promise.all([
  ...Array.from({ length: WRITERS }, (_, writer) => repeat(() => writeSome(writer))),
  ...Array.from({ length: SEARCHERS }, () => repeat(() => search(store))),
]);

const samples: Record<string, number>[] = [];
for (let sample = 1; sample <= SAMPLES; sample++) {
  const at = (sample * seconds) / SAMPLES;
  await Promise.race([sleep(start + at * 1000 - Date.now()), work]);
  const bytes = {
    hostMiB: process.memoryUsage.rss(),
    deviceMiB: ctx.memory().reserved,
    fileMiB: statSync(path).size,
  };
  const sizes = Object.entries(bytes).map(([key, value]) => [key, Math.round(value / 2 ** 20)]);
  samples.push({ seconds: Math.round(at), ...counts, ...Object.fromEntries(sizes) });
}
isRunning = false;
await work;
console.table(samples);

await checkWhole(store);
await store.close();
const reopened = await openStore(ctx, path);
await checkWhole(reopened);
await reopened.close();
check(ctx.memory().used === 0, 'Buffers are still in use.');
const peakOf = (key: string, third: number): number =>
  Math.max(
    ...samples
      .slice((third * SAMPLES) / 3, ((third + 1) * SAMPLES) / 3)
      .map((sample) => sample[key] as number),
  );
for (const key of ['hostMiB', 'deviceMiB'])
  check(peakOf(key, 2) <= ALLOWED_GROWTH * peakOf(key, 1), `${key} is not flat.`);
console.log(`On ${ctx.device.name}: every result right, also after reopening, and memory flat.`);
