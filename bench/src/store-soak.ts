// node bench/dist/store-soak.js [SECONDS] [int8|binary]: one process searches, upserts, updates, deletes and takes backups
// at once against a model, while two readers in other processes follow it. The answers must be right, every batch whole,
// the memory flat, and the store the same in the readers and after reopening.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createContext } from '@warpdock/core';
import { type Filter, openStore, type Store, type StoreOptions } from '@warpdock/vectors';
import { temporaryFolder } from './folder.js';
import { DIMENSION, rowsOr } from './store/embeddings.js';
import { checkBest, cosine } from './store/exact.js';
import {
  BEATS,
  check,
  checkBeats,
  checkScores,
  fingerprintOf,
  K,
  memoryOf,
  type Question,
  type Report,
  vectorOf,
} from './store/soak-rules.js';

const [WRITERS, SEARCHERS, READERS, SAMPLES] = [4, 32, 2, 12];
/** How far the peak of the last third may pass that of the middle third. The first third fills caches. */
const ALLOWED_GROWTH = 1.1;
const MAX_LAG_MILLISECONDS = 1000;

const seconds = Number(process.argv[2] ?? 120);
const quantize = process.argv[3] as StoreOptions['quantize'];
const rows = WRITERS * Math.ceil(rowsOr(100_000) / WRITERS);
/** For each row, the number of its last acknowledged write, which also chooses its vector; or 0 if it is deleted. */
const model = new Float64Array(rows);
/** For each row, the number of the last write that was started, and that of the last one that has resolved. */
const [started, settled] = [new Float64Array(rows), new Float64Array(rows)];
/** For each row, the value that the last update since its last write has set, or 0. */
const marks = new Float64Array(rows);
const counts = { searches: 0, upserts: 0, updates: 0, deletes: 0, backups: 0 };
let lastBeat = 0;
let lastWrite = 0;
let state = 1;

function randomBelow(limit: number): number {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * limit);
}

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
    marks[row] = 0;
    model[row] = isDelete ? 0 : (started[row] as number);
  }
  counts[isDelete ? 'deletes' : 'upserts'] += chosen.length;
}

async function update(store: Store, chosen: readonly number[]): Promise<void> {
  const mark = 1 + randomBelow(1000);
  const found = new Set(chosen.filter((row) => model[row]));
  const count = await store.update(chosen.map((row) => ({ id: `${row}`, metadata: { mark } })));
  check(count === found.size, 'An update gave the wrong count.');
  for (const row of found) marks[row] = mark;
  counts.updates += chosen.length;
}

/** Replaces a few records together, so that whoever sees a part of a batch can tell. */
async function beat(store: Store): Promise<void> {
  const [number, write] = [lastBeat + 1, ++lastWrite];
  const record = { vector: vectorOf(write), metadata: { write, beat: number } };
  await store.upsert(Array.from({ length: BEATS }, (_, at) => ({ id: `beat ${at}`, ...record })));
  lastBeat = number;
}

/** Asks for a row's own vector. Unless a write to that row overlaps the search, the answer is known. */
async function search(store: Store): Promise<void> {
  const row = randomBelow(rows);
  const [before, own] = [settled[row] as number, model[row] as number];
  const filters: Filter[] = [{ group: before % 5 }, { write: { $gte: before } }];
  const filter = filters[randomBelow(3)];
  const query = vectorOf(before);
  const matches = await store.search(query, { k: K, filter });
  checkScores(query, matches);
  for (const { id, metadata } of matches) {
    const written = metadata.write as number;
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
  let listed = 0;
  for await (const { id, vector, metadata } of store.list()) {
    const own = model[Number(id)] as number;
    const isSame = metadata.write === own && (metadata.mark ?? 0) === marks[Number(id)];
    check(isSame && cosine(vector, vectorOf(own)) === 1, `The record ${id} is wrong.`);
    listed++;
  }
  check(listed === store.size, 'The listing is short.');
  if (quantize) return;
  for (let query = 0; query < 5; query++) {
    const found = (await store.search(vectorOf(query), { k: K })).map(({ id }) => Number(id));
    checkBest(found, K, rows, (row) =>
      model[row] ? -cosine(vectorOf(query), vectorOf(model[row])) : Infinity,
    );
  }
}

/** Gives the function that asks it a question. If one of its checks fails, this process fails too. */
async function startReader(path: string): Promise<(question: Question) => Promise<Report>> {
  const child = fork(new URL('store/soak-reader.js', import.meta.url), [path], { serialization: 'advanced' });
  child.on('exit', (status) => check(status === 0, 'A reader has failed.'));
  await once(child, 'message');
  return async (question) => {
    child.send(question);
    return (await once(child, 'message'))[0];
  };
}

const ctx = createContext();
using folder = temporaryFolder();
const [path, copy] = ['store.db', 'copy.db'].map((name) => join(folder.path, name)) as [string, string];
const store = await openStore(ctx, path, { dimension: DIMENSION, dtype: 'float16', quantize });
for (let begin = 0; begin < rows; begin += 1000)
  await write(
    store,
    Array.from({ length: Math.min(1000, rows - begin) }, (_, step) => begin + step),
    false,
  );
await beat(store);
const readers = await Promise.all(Array.from({ length: READERS }, () => startReader(path)));

/** When each beat resolved, by its number. The first was there before the readers. */
const beatTimes = [0, 0];
const start = Date.now();
let isRunning = true;
const repeat = async (step: () => Promise<void>, pause = 0): Promise<void> => {
  while (isRunning) {
    await step();
    if (pause > 0) await sleep(pause);
  }
};
// Each writer has rows of its own, so that the model knows their order.
const writeSome = (writer: number): Promise<void> => {
  const chosen = Array.from(
    { length: 1 + randomBelow(500) },
    () => WRITERS * randomBelow(rows / WRITERS) + writer,
  );
  const kind = randomBelow(5);
  return kind === 0 ? update(store, chosen) : write(store, chosen, kind === 1);
};
/** It is opened in a process of its own, so that this one's memory is only the store's. */
const backUp = async (): Promise<void> => {
  const least = lastBeat;
  await store.backup(copy);
  const { seen } = await (await startReader(copy))('finish');
  check(Math.max(...seen.keys()) >= least, 'A backup lacks a write that had resolved.');
  rmSync(copy);
  counts.backups++;
};
const work = Promise.all([
  ...Array.from({ length: WRITERS }, (_, writer) => repeat(() => writeSome(writer))),
  ...Array.from({ length: SEARCHERS }, () => repeat(() => search(store))),
  repeat(() => beat(store).then(() => void beatTimes.push(Date.now())), 100),
  repeat(backUp, (1000 * seconds) / SAMPLES),
]);

const samples: Record<string, number>[] = [];
const sizeOf = (name: string): number => Math.round(statSync(name).size / 2 ** 20);
for (let sample = 1; sample <= SAMPLES; sample++) {
  const at = (sample * seconds) / SAMPLES;
  await Promise.race([sleep(start + at * 1000 - Date.now()), work]);
  const reports = await Promise.all(readers.map((ask) => ask('report')));
  const memories = [memoryOf(ctx), ...reports.map(({ memory }) => memory)].flatMap((memory, index) =>
    Object.entries(memory).map(([key, value]) => [`${key} ${index ? `R${index}` : 'W'}`, value]),
  );
  const files = { file: sizeOf(path), wal: sizeOf(`${path}-wal`) };
  samples.push({ seconds: Math.round(at), ...Object.fromEntries(memories), ...files });
}
isRunning = false;
await work;
console.log('MiB, of the writer W and the readers R:');
console.table(samples);
console.log(counts);

await checkBeats(store);
check(
  (await store.delete({ filter: { beat: { $exists: true } } })) === BEATS,
  'The beats are not all deleted.',
);
await checkWhole(store);
const expected = await fingerprintOf(store);
let lag = 0;
for (const ask of readers) {
  const { seen, searches, fingerprint } = await ask('finish');
  check(fingerprint === expected, "A reader's records are not the writer's.");
  // A reader that saw one beat was without the next for at least as long as it went on seeing that one.
  for (const [number, time] of seen) lag = Math.max(lag, time - (beatTimes[number + 1] ?? time));
  console.log(`A reader made ${searches} searches, and saw ${seen.size} of ${lastBeat} marked batches.`);
}
console.log(`A reader's search was behind the writer by at most ${lag} ms.`);
check(lag <= MAX_LAG_MILLISECONDS, 'A reader fell too far behind.');
check(counts.backups > 0, 'No backup was taken.');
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
for (const key of Object.keys(samples[0] ?? {}).filter((name) => /^(host|device|file)/.test(name)))
  check(peakOf(key, 2) <= ALLOWED_GROWTH * peakOf(key, 1), `${key} is not flat.`);
console.log(
  `On ${ctx.device.name}: every result right, also in the readers and after reopening, and memory flat.`,
);
