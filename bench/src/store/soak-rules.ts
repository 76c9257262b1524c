// What the writer and the readers of store-soak.ts agree on.
import { createHash } from 'node:crypto';
import type { Context } from '@warpdock/core';
import type { Match, Store } from '@warpdock/vectors';
import { Embeddings } from './embeddings.js';
import { cosine } from './exact.js';

export const K = 10;
/** The number of records that each beat replaces in one batch. They are more than the store writes in one step. */
export const BEATS = 200;
const VERSIONS = 1e6;

export type Question = 'report' | 'finish';

export interface Report {
  readonly memory: Record<string, number>;
  readonly searches: number;
  /** For each beat that it found, when the last search that found it began. */
  readonly seen: Map<number, number>;
  readonly fingerprint?: string;
}

const data = new Embeddings(VERSIONS);

/** A record's metadata has the number of its write, which chooses its vector. */
export const vectorOf = (write: number): Float32Array => data.vectorOf(write % VERSIONS);

export function check(isRight: boolean, message: string): void {
  if (!isRight) throw new Error(message);
}

export function checkScores(query: Float32Array, matches: readonly Match[]): void {
  for (const { id, score, metadata } of matches) {
    const error = Math.abs(score - cosine(query, vectorOf(metadata.write as number)));
    check(error < 1e-4, `${id} has the score of another vector.`);
  }
}

/** The number of the beat that the store has, which must be whole, or undefined if it has none. */
export async function checkBeats(store: Store): Promise<number | undefined> {
  const matches = await store.search(vectorOf(0), { k: BEATS + 1, filter: { beat: { $exists: true } } });
  const numbers = new Set(matches.map(({ metadata }) => metadata.beat as number));
  check(matches.length === BEATS * numbers.size && numbers.size <= 1, 'A search saw a part of a batch.');
  return [...numbers][0];
}

export async function fingerprintOf(store: Store): Promise<string> {
  const hash = createHash('sha256');
  for await (const { id, vector, metadata } of store.list())
    hash.update(JSON.stringify([id, metadata])).update(vector);
  // A listing reads the file, so these add what the searched copy has.
  for (let group = 0; group < 5; group++) hash.update(`${await store.count({ filter: { group } })}`);
  return hash.digest('hex');
}

export function memoryOf(ctx: Context): Record<string, number> {
  const inMiB = (bytes: number): number => Math.round(bytes / 2 ** 20);
  return { host: inMiB(process.memoryUsage.rss()), device: inMiB(ctx.memory().reserved) };
}
