// The main thread's side of thread/worker.ts. Requests go to it one at a time, in the order of the calls.
import { Worker } from 'node:worker_threads';
import { WarpdockError } from '@warpdock/core';
import { installedPackage } from '@warpdock/core/extend';
import type { Failure, Reply, Request, Settings } from './protocol.js';

/** The thread keeps the timeout itself. This is how much longer NCCL may take to give up. */
const GRACE_MILLISECONDS = 10_000;

const failureOf = (message: string): Failure => ({ code: 'ERR_DRIVER', message, isFinal: true });

const threads = new Set<GroupThread>();

/** A rank that has failed doesn't wait, so that its launcher and the other ranks learn of it at once. */
function leaveAllAtExit(code: number): void {
  if (code !== 0) return;
  // All of them start first, since the other ranks may leave their groups in another order.
  const waits = Array.from(threads, (thread) => thread.startLeaving());
  for (const wait of waits) wait?.();
}

export class GroupThread {
  /** After this, NCCL uses none of our memory. */
  readonly exited: Promise<void>;
  /** Why this rank is no longer in the group. */
  failure: WarpdockError | undefined;
  readonly #worker: Worker;
  /** The worker sets this to 1 once it has left the group. */
  readonly #hasLeft = new Int32Array(new SharedArrayBuffer(4));
  /** Whether the worker is joining or running a call, and so may be waiting for other ranks. */
  #isBusy = false;
  #lastRequest: Promise<unknown> = Promise.resolve();
  #onReply: ((reply: Reply) => void) | undefined;

  constructor(readonly settings: Settings) {
    // The process's own flags, such as --input-type, may not suit a worker.
    this.#worker = new Worker(
      installedPackage(import.meta.url, '@warpdock/nccl').pathOf('dist/thread/worker.js'),
      { execArgv: [], workerData: this.#hasLeft },
    );
    this.#worker.on('message', (reply: Reply) => this.#onReply?.(reply));
    this.#worker.on('error', (error) =>
      this.#onReply?.(failureOf(`the group's thread failed: ${error.message}`)),
    );
    this.exited = new Promise((resolve) => this.#worker.once('exit', () => resolve()));
    // While a request is under way, its timer keeps the process alive.
    this.#worker.unref();
    if (threads.add(this).size === 1) process.on('exit', leaveAllAtExit);
    this.#worker.once('exit', () => {
      if (threads.delete(this) && threads.size === 0) process.off('exit', leaveAllAtExit);
    });
  }

  /**
   * For `process.exit()`, which awaits nothing, and could cut off the data of a call that has resolved. It returns a function
   * that blocks until this rank has left, unless the exit abandons a call.
   */
  startLeaving(): (() => void) | undefined {
    if (this.#isBusy || this.failure) return undefined;
    this.#worker.postMessage({ kind: 'leave' } satisfies Request);
    return () => void Atomics.wait(this.#hasLeft, 0, 0, this.settings.timeout + GRACE_MILLISECONDS);
  }

  /** `makeRequest` runs once the earlier requests have settled. */
  ask(subject: string, makeRequest: () => Request | Promise<Request>): Promise<void> {
    const answer = this.#lastRequest.then(async () => {
      this.assertInGroup(subject);
      const reply = await this.#replyTo(await this.#orLeave(makeRequest));
      if (!reply) return;
      const error = new WarpdockError(
        reply.code,
        `${subject} on rank ${this.settings.rank}: ${reply.message}`,
      );
      if (reply.isFinal) this.failure = error;
      throw error;
    });
    this.#lastRequest = answer.catch(() => {});
    return answer;
  }

  assertInGroup(subject: string): void {
    if (!this.failure) return;
    const message = `${subject}: this rank left its group after an error. Join a new one. The error was: ${this.failure.message}`;
    throw new WarpdockError(this.failure.code, message, { cause: this.failure });
  }

  /** If a request were only skipped, the other ranks would pair their call with this rank's next. */
  async #orLeave(makeRequest: () => Request | Promise<Request>): Promise<Request> {
    try {
      return await makeRequest();
    } catch (error) {
      this.failure = error as WarpdockError;
      await this.#replyTo({ kind: 'leave' });
      throw error;
    }
  }

  #replyTo(request: Request): Promise<Reply> {
    return new Promise((resolve) => {
      const timer = setTimeout(
        () => resolve(failureOf('NCCL did not stop after the timeout. End this process.')),
        this.settings.timeout + GRACE_MILLISECONDS,
      );
      this.#onReply = (reply) => {
        clearTimeout(timer);
        this.#isBusy = false;
        resolve(reply);
      };
      this.#isBusy = request.kind !== 'leave';
      this.#worker.postMessage(request);
    });
  }
}
