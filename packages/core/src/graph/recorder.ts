import type { Runtime } from '../context/runtime.js';
import { WarpdockError } from '../errors/error.js';
import { setScratch } from '../kernel/command.js';
import type { Block } from '../memory/block.js';
import type { Storage } from '../memory/storage.js';
import type { Handle } from '../native/addon.js';
import { native } from '../native/load.js';

/** A captured graph's needs. It refers to no storage, so that it can free a graph that was forgotten. */
export interface Recording {
  readonly handle: Handle;
  /** Each block that the graph touches, and whether it writes to it. */
  readonly accesses: readonly (readonly [Block, boolean])[];
  /** Those of its outputs, intermediates and scratch, on each of which it has a hold. */
  readonly held: readonly Block[];
}

/** Collects kernel calls during capture. Nothing reaches the device until `finish`. */
export class Recorder {
  /** Storages made before the capture, which must be alive at each launch. */
  readonly borrowed = new Set<Storage>();
  readonly #runtime: Runtime;
  readonly #commands: ArrayBuffer[] = [];
  readonly #created = new Set<Storage>();
  readonly #writes = new Map<Block, boolean>();
  readonly #held: Block[] = [];
  #scratchBytes = 0;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  noteCreated(storage: Storage): void {
    this.#created.add(storage);
    this.#held.push(storage.block);
    storage.block.holds++;
  }

  noteUse(storage: Storage, writes: boolean): void {
    if (!this.#created.has(storage)) this.borrowed.add(storage);
    this.#writes.set(storage.block, writes || (this.#writes.get(storage.block) ?? false));
  }

  record(command: ArrayBuffer): void {
    this.#scratchBytes = Math.max(this.#scratchBytes, native.plan(command));
    this.#commands.push(command);
  }

  finish(): Recording {
    const { pool, queues, session } = this.#runtime;
    for (const storage of this.borrowed) assertBorrowedIsLive('capture', storage);
    if (this.#scratchBytes > 0) {
      // The kernels run one after another, so they share it.
      const scratch = pool.take(this.#scratchBytes, queues.main);
      this.#held.push(scratch);
      this.#writes.set(scratch, true);
      for (const command of this.#commands) setScratch(command, scratch.handle);
    }
    const handle = this.#commands.length > 0 ? native.createGraph(session, this.#commands) : 0;
    return { handle, accesses: [...this.#writes], held: this.#held };
  }

  abandon(): void {
    for (const block of this.#held) this.#runtime.pool.release(block);
  }
}

export function assertBorrowedIsLive(subject: string, storage: Storage): void {
  if (!storage.isDisposed) return;
  throw new WarpdockError(
    'ERR_DISPOSED',
    `${subject}: a buffer that the graph uses has been disposed. Keep its inputs for as long as the graph.`,
  );
}
