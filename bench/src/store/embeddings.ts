// Random records that cost nothing to make, so that filling a store measures only the store.
import { createContext } from '@warpdock/core';
import type { RecordInput, Store } from '@warpdock/vectors';
import { randomVectors } from '../vectors.js';

export const DIMENSION = 768;
export const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'pl'];

/** A smaller number makes a trial run on a small machine. */
export const rowsOr = (full: number): number => Number(process.env.WARPDOCK_STORE_ROWS ?? full);

/** In no order, and as long as a UUID. Multiplying by an odd number gives each row its own. */
export function idOf(row: number): string {
  const word = (Math.imul(row + 1, 0x9e3779b1) >>> 0).toString(16).padStart(8, '0');
  return `${word}-0000-4000-8000-0000${word}`;
}

export function metadataOf(row: number): { lang: string; year: number; row: number } {
  return { lang: LANGUAGES[row % LANGUAGES.length] as string, year: 2000 + (row % 25), row };
}

export class Embeddings {
  readonly #values: Float32Array;

  /** The vector of row i starts at place i of one long series, whose values are exact in float16. */
  constructor(readonly rows: number) {
    using host = createContext({ device: 'cpu' });
    this.#values = randomVectors(host, 'float16', rows + DIMENSION, 1, 1).readSync();
  }

  vectorOf(row: number): Float32Array {
    return this.#values.subarray(row, row + DIMENSION);
  }

  recordsOf(begin: number, end: number): RecordInput[] {
    return Array.from({ length: end - begin }, (_, step) => {
      const row = begin + step;
      return { id: idOf(row), vector: this.vectorOf(row), metadata: metadataOf(row) };
    });
  }

  /** In batches of 1,000. Resolves with the seconds spent in `upsert`. */
  async fill(store: Store): Promise<number> {
    let milliseconds = 0;
    for (let begin = 0; begin < this.rows; begin += 1000) {
      const records = this.recordsOf(begin, Math.min(begin + 1000, this.rows));
      const start = performance.now();
      await store.upsert(records);
      milliseconds += performance.now() - start;
    }
    return milliseconds / 1000;
  }
}
