import type { Context } from '../context/context.js';
import type { Runtime } from '../context/runtime.js';
import { OWNED, type Owned, type Scope } from '../context/scope.js';
import { checkOptions } from '../errors/checks.js';
import { WarpdockError } from '../errors/error.js';
import { describeValue, mismatch } from '../errors/wording.js';
import type { Queue } from './queue.js';

/** A queue of work that may overlap with others. Work on any one buffer still happens in program order. */
export interface Stream extends Disposable {
  readonly context: Context;
  /** Waits for the work queued on this stream so far. */
  synchronize(): Promise<void>;
  synchronizeSync(): void;
  /** Work already queued still runs. */
  dispose(): void;
}

export interface StreamOptions {
  /** The context's own stream by default. */
  readonly stream?: Stream | undefined;
}

export function createStream(context: Context, runtime: Runtime): Stream {
  runtime.assertUsable('createStream');
  return new StreamHandle(context, runtime);
}

export function queueOf(subject: string, runtime: Runtime, stream: unknown): Queue {
  if (stream === undefined) return runtime.queues.main;
  if (!(stream instanceof StreamHandle)) {
    throw mismatch('ERR_ARGUMENT', `${subject} stream`, 'a Stream', describeValue(stream));
  }
  if (stream.runtime !== runtime) {
    throw mismatch('ERR_CONTEXT_MISMATCH', `${subject} stream`, 'a stream of the same context', 'another');
  }
  return stream.liveQueue(subject);
}

const STREAM_ONLY = ['stream'];

/** For calls whose only option is `stream`. */
export function queueFromOptions(subject: string, runtime: Runtime, options: unknown): Queue {
  return queueOf(subject, runtime, checkOptions(subject, options, STREAM_ONLY).stream);
}

const forgotten = new FinalizationRegistry<[Runtime, Queue]>(([runtime, queue]) =>
  runtime.queues.giveBack(queue),
);

class StreamHandle implements Stream, Owned {
  scope: Scope | undefined;
  #queue: Queue | undefined;

  constructor(
    readonly context: Context,
    readonly runtime: Runtime,
  ) {
    this.#queue = runtime.queues.take();
    forgotten.register(this, [runtime, this.#queue], this);
    runtime.scope?.add(this);
  }

  get [OWNED](): Owned {
    return this;
  }

  get [Symbol.toStringTag](): string {
    return 'Stream';
  }

  liveQueue(subject: string): Queue {
    if (this.#queue) return this.#queue;
    throw new WarpdockError('ERR_DISPOSED', `${subject}: the stream has been disposed. Create another.`);
  }

  synchronize(): Promise<void> {
    return this.runtime.promise('synchronize', () => this.liveQueue('synchronize').drained());
  }

  synchronizeSync(): void {
    this.runtime.assertImmediate('synchronizeSync');
    this.liveQueue('synchronizeSync').drainSync();
  }

  dispose(): void {
    if (!this.#queue) return;
    this.scope?.remove(this);
    forgotten.unregister(this);
    this.runtime.queues.giveBack(this.#queue);
    this.#queue = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
