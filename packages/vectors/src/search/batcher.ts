// Queries that arrive while one batch is being answered make up the next. A lone one waits for no timer.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { WarpdockError } from '@warpdock/core';
import type { Match } from '../api.js';
import { rowsPerPiece } from '../file/piece.js';
import { LIMITS } from '../filter/parse.js';
import type { Records } from '../records.js';
import { answer } from './answer.js';
import type { Query } from './query.js';

/**
 * A larger batch would save few passes over the vectors, and resuming all its callers at once would stall the event
 * loop.
 */
const MAX_QUERIES = 128;
/** For a batch whose filters differ, where each query has a byte for each slot. */
const MAX_MASK_BYTES = 2 ** 27;
/** Limits the kernel calls for a batch's filters, because they are queued without yielding to the event loop. */
const MAX_FILTER_COST = 128;

interface Waiting {
  readonly query: Query;
  resolve(matches: Match[]): void;
  reject(error: unknown): void;
}

export class Batcher {
  readonly mostQueries: number;
  readonly #waiting: Waiting[] = [];
  #isBusy = false;

  constructor(readonly records: Records) {
    this.mostQueries = Math.min(MAX_QUERIES, rowsPerPiece(records.contents.settings.dimension));
  }

  async search(queries: readonly Query[]): Promise<Match[][]> {
    const { filters } = this.records.contents;
    const paths = queries[0]?.filter?.paths;
    if (paths && !filters.isNearlyReady(paths)) await filters.prepare(paths);
    const answers = queries.map(
      (query) => new Promise<Match[]>((resolve, reject) => this.#waiting.push({ query, resolve, reject })),
    );
    if (!this.#isBusy) void this.#drain();
    return Promise.all(answers);
  }

  async #drain(): Promise<void> {
    this.#isBusy = true;
    while (this.#waiting.length > 0) {
      // Callers that were just answered, or that are in the same turn as the first, join the batch meanwhile.
      await nextTurn();
      await this.#settle(this.#waiting.splice(0, this.#countThatFit()));
    }
    this.#isBusy = false;
  }

  async #settle(batch: readonly Waiting[]): Promise<void> {
    const { contents, file } = this.records;
    const queries = batch.map(({ query }) => query);
    try {
      const answers = await this.records.searching(() => answer(contents, file, queries));
      for (const [index, { resolve }] of batch.entries()) resolve(answers[index] as Match[]);
    } catch (error) {
      if ((error as WarpdockError).code !== 'ERR_OUT_OF_MEMORY' || batch.length === 1) {
        for (const { reject } of batch) reject(error);
        return;
      }
      // A query that has room by itself must not fail because of the others.
      await this.#settle(batch.slice(0, batch.length >> 1));
      await this.#settle(batch.slice(batch.length >> 1));
    }
  }

  #countThatFit(): number {
    const [texts, paths] = [new Set<string | undefined>(), new Set<string>()];
    let [count, cost] = [0, 0];
    for (const { query } of this.#waiting.slice(0, this.mostQueries)) {
      const { filter } = query;
      if (!texts.has(filter?.text)) cost += filter?.cost ?? 0;
      texts.add(filter?.text);
      for (const path of filter?.paths ?? []) paths.add(path);
      const maskBytes = (count + 1) * this.records.contents.live.end;
      const isTooMuch = cost > MAX_FILTER_COST || paths.size > LIMITS.keys || maskBytes > MAX_MASK_BYTES;
      if (texts.size > 1 && isTooMuch) break;
      count++;
    }
    return count;
  }
}
