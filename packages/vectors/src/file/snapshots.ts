// Connections that each keep the file as it was at one moment, for as long as a listing takes.
import { rollBack } from './connect.js';
import type { Tables } from './tables.js';

export class Snapshots {
  readonly #held = new Map<number, Tables>();
  /** libsql can't be made to close a connection that has had statements, so these are used again. */
  readonly #spare: Tables[] = [];

  constructor(readonly connect: () => Tables) {}

  /** A connection that is in no transaction. */
  take(): Tables {
    return this.#spare.pop() ?? this.connect();
  }

  /** `tables` is in the transaction to keep. */
  hold(name: number, tables: Tables): void {
    this.#held.set(name, tables);
  }

  get(name: number): Tables | undefined {
    return this.#held.get(name);
  }

  release(name: number): void {
    const tables = this.#held.get(name);
    if (!tables) return;
    this.#held.delete(name);
    rollBack(tables.connection);
    this.#spare.push(tables);
  }

  releaseAll(): void {
    for (const name of this.#held.keys()) this.release(name);
  }
}
