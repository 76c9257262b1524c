// The main thread's side of worker.ts.
import { resolve } from 'node:path';
import { Worker } from 'node:worker_threads';
import { WarpdockError } from '@warpdock/core';
import { installedPackage } from '@warpdock/core/extend';
import { awaitedLater } from '../schedule/awaited-later.js';
import type { Settings } from '../settings.js';
import { describeFailure } from './failures.js';
import { StoreLock } from './lock.js';
import { memoryOf, type Piece } from './piece.js';
import type { Operations, Reply } from './worker.js';

/** The arrays that these are given go to the worker, and are empty afterwards. */
export interface Changes {
  /** Gives a promise to wait for if the worker has fallen behind. */
  put(piece: Piece): Promise<void> | undefined;
  remove(keys: Float64Array): void;
}

/** This bounds the memory between the threads, when one of them is the slower. */
const MAX_PIECES_AHEAD = 16;

export class StoreFile {
  /** The absolute path, or ':memory:'. */
  readonly location: string;
  readonly #worker: Worker;
  readonly #exited: Promise<void>;
  /** The worker answers in order. */
  readonly #waiting: ((reply: Reply) => void)[] = [];
  #ending: Reply | undefined;
  #lock: StoreLock | undefined;

  constructor(readonly path: string) {
    this.location = path === ':memory:' ? path : resolve(path);
    // The process's own flags, such as --input-type, may not suit a worker.
    this.#worker = new Worker(
      installedPackage(import.meta.url, '@warpdock/vectors').pathOf('dist/file/worker.js'),
      { execArgv: [] },
    );
    this.#worker.on('message', (reply: Reply) => {
      this.#waiting.shift()?.(reply);
      // An idle store must not keep the process alive.
      if (this.#waiting.length === 0 && !this.#ending) this.#worker.unref();
    });
    this.#worker.on('error', (error) => {
      const remedy = /MODULE_NOT_FOUND$/.test((error as NodeJS.ErrnoException).code ?? '')
        ? 'Install the packages again on this system, with their optional dependencies.'
        : 'Close it, and open it again.';
      this.#ending = { failure: `the store's thread failed (${error.message}). ${remedy}` };
    });
    this.#exited = new Promise((done) =>
      this.#worker.once('exit', () => {
        this.#ending ??= { failure: "the store's thread has ended. Close it, and open it again." };
        for (const settle of this.#waiting.splice(0)) settle(this.#ending);
        done();
      }),
    );
  }

  /** A missing or empty file becomes a store if `settings` are given. */
  async open(settings: Settings | undefined): Promise<ReturnType<Operations['open']>> {
    try {
      if (this.location !== ':memory:') this.#lock = new StoreLock(this.location, settings !== undefined);
    } catch (error) {
      throw this.error(describeFailure(error));
    }
    return this.call('open', [this.#lock?.path ?? this.location, settings]);
  }

  /** The memory in `transfer` goes to the worker, and is empty here afterwards. */
  async call<Name extends keyof Operations>(
    name: Name,
    parameters: Parameters<Operations[Name]>,
    transfer: ArrayBuffer[] = [],
  ): Promise<ReturnType<Operations[Name]>> {
    const reply =
      this.#ending ??
      (await new Promise<Reply>((settle) => {
        this.#worker.postMessage([name, parameters], transfer);
        this.#worker.ref();
        this.#waiting.push(settle);
      }));
    if ('failure' in reply) throw this.error(reply.failure);
    return reply.result as ReturnType<Operations[Name]>;
  }

  /** Every record, in the order of the keys. The worker reads ahead, so that neither thread waits for the other. Call it once. */
  async *readAll(): AsyncGenerator<Piece> {
    const readNext = (): Promise<Piece> => awaitedLater(this.call('readNext', []));
    for (const ahead = Array.from({ length: MAX_PIECES_AHEAD }, readNext); ; ahead.push(readNext())) {
      const piece = await (ahead.shift() as Promise<Piece>);
      if (piece.keys.length === 0) return;
      yield piece;
    }
  }

  /**
   * `fill` hands over the changes without waiting for each, so that both threads work at once. It gives the size that the
   * store will have.
   */
  async transact(fill: (changes: Changes) => number | Promise<number>): Promise<number> {
    const steps: Promise<void>[] = [];
    const track = (step: Promise<void>): void => void steps.push(awaitedLater(step));
    try {
      this.#assertInPlace();
      track(this.call('begin', []));
      const size = await fill({
        put: (piece) => {
          track(this.call('put', [piece], memoryOf(piece)));
          return steps.at(-MAX_PIECES_AHEAD);
        },
        remove: (keys) => track(this.call('remove', [keys], [keys.buffer as ArrayBuffer])),
      });
      await Promise.all(steps);
      this.#assertInPlace();
      await this.call('commit', [size]);
      return size;
    } catch (error) {
      await this.call('rollBack', []);
      throw error;
    }
  }

  error(message: string): WarpdockError {
    return new WarpdockError('ERR_FILE', `${this.path}: ${message}`);
  }

  /** Resolves once the lock is released. Every write is on the disk already, so nothing here can lose one. */
  async close(): Promise<void> {
    this.call('close', []).catch(() => {});
    this.#ending ??= { failure: 'the store is closed.' };
    // SQLite deletes its journal as the thread ends, which must be over before the next opener makes its own.
    await this.#exited;
    this.#lock?.[Symbol.dispose]();
  }

  #assertInPlace(): void {
    if (this.#lock?.hasMoved)
      throw this.error('it was moved, replaced or deleted while it was open. Close it, and open it again.');
  }
}
