import type { Context, Stream } from '../api/objects.js';
import { checkOptions } from '../errors/checks.js';
import { WarpdockError } from '../errors/error.js';
import { describeValue, mismatch } from '../errors/wording.js';
import type { Queue } from '../queue/queue.js';
import type { Runtime } from '../runtime/runtime.js';
import { RESOURCE, type Resource, type Scope } from '../scope/scope.js';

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

export const STREAM_ONLY = ['stream'];

/** For calls whose only option is `stream`. */
export function queueFromOptions(subject: string, runtime: Runtime, options: unknown): Queue {
  if (options === undefined) return runtime.queues.main;
  const { stream } = checkOptions(subject, options, STREAM_ONLY);
  // Reading the option may have run a getter that disposed of the context.
  runtime.assertUsable(subject);
  return queueOf(subject, runtime, stream);
}

const forgotten = new FinalizationRegistry<[Runtime, Queue]>(([runtime, queue]) =>
  runtime.queues.giveBack(queue),
);

class StreamHandle implements Stream, Resource {
  scope: Scope | undefined;
  #queue: Queue | undefined;

  constructor(
    readonly context: Context,
    readonly runtime: Runtime,
  ) {
    this.#queue = runtime.queues.take();
    forgotten.register(this, [runtime, this.#queue], this);
    runtime.scopes.current?.add(this);
  }

  get [RESOURCE](): Resource {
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
