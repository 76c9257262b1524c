// The main thread's side of worker.ts.
import { Worker } from 'node:worker_threads';
import { WarpdockError } from '@warpdock/core';
import { installedPackage } from '@warpdock/core/extend';
import { addExitGuard, removeExitGuard } from './exit-guard.js';
import type { Operations, Reply } from './worker.js';

export const fileError = (path: string, message: string): WarpdockError =>
  new WarpdockError('ERR_FILE', `${path}: ${message}`);

export class Thread implements AsyncDisposable {
  readonly #worker: Worker;
  readonly #exited: Promise<void>;
  /** The worker answers in order. */
  readonly #waiting: ((reply: Reply) => void)[] = [];
  #ending: Reply | undefined;

  /** Errors start with `path`. */
  constructor(readonly path: string) {
    const guard = addExitGuard();
    // The process's own flags, such as --input-type, may not suit a worker.
    this.#worker = new Worker(
      installedPackage(import.meta.url, '@warpdock/vectors').pathOf('dist/file/worker.js'),
      { execArgv: [], workerData: guard },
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
        removeExitGuard(guard);
        this.#ending ??= { failure: "the store's thread has ended. Close it, and open it again." };
        for (const settle of this.#waiting.splice(0)) settle(this.#ending);
        done();
      }),
    );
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
    if ('failure' in reply) throw fileError(this.path, reply.failure);
    return reply.result as ReturnType<Operations[Name]>;
  }

  /** SQLite removes its side files as the thread ends, which must be over before the next writer makes its own. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.call('close', []).catch(() => {});
    this.#ending ??= { failure: 'the store is closed.' };
    await this.#exited;
  }
}
