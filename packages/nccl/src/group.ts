import { type Context, type Stream, WarpdockError } from '@warpdock/core';
import { holdBuffer, holdContext, type Ownership, registerOwner } from '@warpdock/core/extend';
import * as calls from './calls.js';
import type { GroupThread } from './group-thread.js';
import type { Operation, Settings } from './protocol.js';

/** Operations that go to NCCL together, each once the device has made its buffers ready. */
interface Batch {
  readonly operations: Operation[];
  ready: Promise<void>;
}

const openGroups = new Set<GroupHandle>();

/** A rank that ended without leaving could cut off data that it is still sending. */
function leaveAll(): void {
  for (const group of openGroups) void group.dispose();
}

export class GroupHandle implements calls.Member {
  readonly rank: number;
  readonly size: number;
  readonly #thread: GroupThread;
  readonly #parts: Ownership;
  /** It carries no work. It only waits for what must come before NCCL's. */
  readonly #stream: Stream;
  /** The sends and receives since the last await. */
  #transfers: { readonly batch: Batch; readonly done: Promise<void> } | undefined;
  #left: Promise<void> | undefined;

  constructor(
    readonly context: Context,
    { rank, size }: Settings,
    thread: GroupThread,
  ) {
    this.rank = rank;
    this.size = size;
    this.#thread = thread;
    this.#parts = registerOwner(context, this);
    this.#stream = this.#parts.add(context.createStream());
    if (openGroups.add(this).size === 1) process.on('beforeExit', leaveAll);
  }

  get [Symbol.toStringTag](): string {
    return 'Group';
  }

  allReduce(x: unknown, options?: unknown): Promise<unknown> {
    return this.#call('allReduce', () => calls.allReduce(this, x, options));
  }

  allGather(x: unknown, options?: unknown): Promise<unknown> {
    return this.#call('allGather', () => calls.allGather(this, x, options));
  }

  reduceScatter(x: unknown, options?: unknown): Promise<unknown> {
    return this.#call('reduceScatter', () => calls.reduceScatter(this, x, options));
  }

  broadcast(x: unknown, options?: unknown): Promise<unknown> {
    return this.#call('broadcast', () => calls.broadcast(this, x, options));
  }

  send(x: unknown, options: unknown): Promise<unknown> {
    return this.#call('send', () => calls.send(this, x, options));
  }

  receive(dtype: unknown, shape: unknown, options: unknown): Promise<unknown> {
    return this.#call('receive', () => calls.receive(this, dtype, shape, options));
  }

  dispose(): Promise<void> {
    // An error has either been given to the call that met it, or concerns only ranks that are gone.
    this.#left ??= this.#thread.ask('dispose', () => ({ kind: 'leave' })).catch(() => {});
    this.#parts.dispose();
    if (openGroups.delete(this) && openGroups.size === 0) process.off('beforeExit', leaveAll);
    return this.#left;
  }

  [Symbol.dispose](): void {
    void this.dispose();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dispose();
  }

  #call(subject: string, stage: () => calls.Call): Promise<unknown> {
    return holdContext(this.context, subject, async () => {
      if (this.#left)
        throw new WarpdockError('ERR_DISPOSED', `${subject}: the group has been disposed. Join another.`);
      this.#thread.assertInGroup(subject);
      const { operation, copy, result } = this.context.scope(stage);
      // The caller's scope may end before NCCL does.
      const held = [copy, result].flatMap((buffer) => (buffer ? [holdBuffer(buffer)] : []));
      const release = (): void => {
        for (const buffer of held) buffer.dispose();
      };
      copy?.dispose();
      try {
        this.context.external({ writes: held, stream: this.#stream }, () => {});
        await this.#queue(operation, this.#stream.synchronize());
        return result;
      } catch (error) {
        result?.dispose();
        throw error;
      } finally {
        if (this.#thread.failure) void this.#thread.exited.then(release);
        else release();
      }
    });
  }

  #queue(operation: Operation, ready: Promise<void>): Promise<void> {
    // It is awaited only in its turn, and must not count as unhandled before that.
    ready.catch(() => {});
    // Two ranks that each send before they receive would wait for each other, unless the two run together.
    const isTransfer = operation.peer !== undefined;
    if (isTransfer && this.#transfers) {
      this.#transfers.batch.operations.push(operation);
      this.#transfers.batch.ready = ready;
      return this.#transfers.done;
    }
    const batch: Batch = { operations: [operation], ready };
    const done = this.#thread.ask(operation.name, async () => {
      await batch.ready;
      return { kind: 'run', operations: batch.operations };
    });
    this.#transfers = isTransfer ? { batch, done } : undefined;
    queueMicrotask(() => {
      this.#transfers = undefined;
    });
    return done;
  }
}
