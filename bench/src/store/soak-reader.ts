// A reader that store-soak.ts starts. It searches and checks until it is told to finish, and fails at a wrong answer.
import { on } from 'node:events';
import { createContext } from '@warpdock/core';
import { openStore } from '@warpdock/vectors';
import {
  check,
  checkBeats,
  checkScores,
  fingerprintOf,
  K,
  memoryOf,
  type Report,
  vectorOf,
} from './soak-rules.js';

const SEARCHERS = 8;

const ctx = createContext();
const store = await openStore(ctx, process.argv[2] as string, { readOnly: true });
const seen = new Map<number, number>();
let [searches, latest] = [0, 0];
let isRunning = true;

async function watchBeats(): Promise<void> {
  const start = Date.now();
  const number = await checkBeats(store);
  if (number === undefined) return;
  check(number >= latest, 'A reader went back in time.');
  latest = number;
  seen.set(number, start);
}

async function search(): Promise<void> {
  const query = vectorOf(++searches);
  const filter = searches % 2 ? { group: searches % 5 } : undefined;
  const matches = await store.search(query, { k: K, filter });
  checkScores(query, matches);
  check(matches.length === K, 'A search found too few.');
  check(
    !filter || matches.every(({ metadata }) => metadata.group === filter.group),
    'A match fails the filter.',
  );
}

async function repeat(step: () => Promise<void>): Promise<void> {
  while (isRunning) await step();
}

const send = (more: Partial<Report> = {}): Promise<unknown> =>
  new Promise((done) =>
    process.send?.({ memory: memoryOf(ctx), searches, seen, ...more }, undefined, undefined, done),
  );

// The writer may fail first.
process.on('disconnect', () => process.exit());
await watchBeats();
const work = Promise.all([repeat(watchBeats), ...Array.from({ length: SEARCHERS }, () => repeat(search))]);
const questions = on(process, 'message');
await send();
for await (const [question] of questions) {
  if (question === 'finish') break;
  await send();
}
isRunning = false;
await work;
const fingerprint = await fingerprintOf(store);
await store.close();
check(ctx.memory().used === 0, 'Buffers are still in use.');
await send({ fingerprint });
process.disconnect();
