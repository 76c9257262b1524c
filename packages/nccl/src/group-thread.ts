// The main thread's side of thread/worker.ts. Requests go to it one at a time, in the order of the calls.
import { Worker } from 'node:worker_threads';
import { WarpdockError } from '@warpdock/core';
import { installedPackage } from '@warpdock/core/extend';
import type { Failure, Reply, Request, Settings } from './protocol.js';

/** The thread keeps the timeout itself. This is how much longer NCCL may take to give up. */
const GRACE_MILLISECONDS = 10_000;

const failureOf = (message: string): Failure => ({ code: 'ERR_DRIVER', message, isFinal: true });

export class GroupThread {
  /** After this, NCCL uses none of our memory. */
  readonly exited: Promise<void>;
  /** Why this rank is no longer in the group. */
  failure: WarpdockError | undefined;
  readonly #worker: Worker;
  #lastRequest: Promise<unknown> = Promise.resolve();
  #onReply: ((reply: Reply) => void) | undefined;

  constructor(readonly settings: Settings) {
    // The process's own flags, such as --input-type, may not suit a worker.
    this.#worker = new Worker(
      installedPackage(import.meta.url, '@warpdock/nccl').pathOf('dist/thread/worker.js'),
      { execArgv: [] },
    );
    this.#worker.on('message', (reply: Reply) => this.#onReply?.(reply));
    this.#worker.on('error', (error) =>
      this.#onReply?.(failureOf(`the group's thread failed: ${error.message}`)),
    );
    this.exited = new Promise((resolve) => this.#worker.once('exit', () => resolve()));
    // While a request is under way, its timer keeps the process alive.
    this.#worker.unref();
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
        resolve(reply);
      };
      this.#worker.postMessage(request);
    });
  }
}
