import type { Handle } from '../native/addon.js';
import { native } from '../native/load.js';
import type { Queue } from '../queue/queue.js';
import type { CodeSet } from './code-set.js';

/** A read that the user has asked for, but whose copies are not all queued yet. */
export interface PendingRead {
  /** Stops depending on the block, because `writer` is about to change it. */
  detachBeforeWrite(writer: Queue): void;
}

/** Tells one write to a block from every other. */
export interface LastWrite {
  readonly queue: Queue;
  readonly tick: number;
}

/**
 * One native allocation, and a record of the queued work that last used it. The record outlives the buffer,
 * so work on the next buffer in this block waits for the work on the last one.
 */
export class Block {
  /** How many storages, graphs and reads need it. At 0 it goes back to the pool. */
  references = 1;
  /** For memory that the pool doesn't cache: called instead when the last reference goes. */
  onUnreferenced: (() => void) | undefined = undefined;
  /** The bytes that were asked for, which may be fewer than its size. */
  usedBytes = 0;
  /** What its integers stand for, until the next write. */
  codes: CodeSet | undefined = undefined;
  /** The queue of the last write. */
  writeQueue: Queue;
  pendingReads: Set<PendingRead> | undefined = undefined;
  /** The ticks of `writeQueue` at the last write, and at the last use of any kind. */
  #writeTick: number;
  #useTick: number;
  /** The tick of the last read on each other queue, since the last write. */
  #readers: Map<Queue, number> | undefined = undefined;
  #address: bigint | undefined = undefined;

  /** The allocation is itself work on `queue`, so it counts as a write. */
  constructor(
    readonly handle: Handle,
    readonly size: number,
    queue: Queue,
  ) {
    this.writeQueue = queue;
    this.#writeTick = this.#useTick = ++queue.tick;
  }

  get address(): bigint {
    this.#address ??= native.address(this.handle);
    return this.#address;
  }

  get lastWrite(): LastWrite {
    return { queue: this.writeQueue, tick: this.#writeTick };
  }

  isWrittenAfter({ queue, tick }: LastWrite): boolean {
    return this.writeQueue !== queue || this.#writeTick !== tick;
  }

  /** Makes `queue` wait for the earlier uses that conflict with a new one. Only `enqueue` calls it. */
  awaitConflicts(queue: Queue, writes: boolean): void {
    if (this.writeQueue !== queue || this.#readers || this.pendingReads) this.#insertWaits(queue, writes);
  }

  #insertWaits(queue: Queue, writes: boolean): void {
    if (writes && this.pendingReads) for (const read of this.pendingReads) read.detachBeforeWrite(queue);
    if (this.writeQueue !== queue) queue.follow(this.writeQueue, writes ? this.#useTick : this.#writeTick);
    if (writes && this.#readers) for (const [reader, tick] of this.#readers) queue.follow(reader, tick);
  }

  /** Records that the latest work on `queue` uses it. Only `enqueue` calls it. */
  recordUse(queue: Queue, writes: boolean): void {
    if (writes) {
      this.writeQueue = queue;
      this.#writeTick = this.#useTick = queue.tick;
      this.#readers = undefined;
      this.codes = undefined;
    } else if (this.writeQueue === queue) {
      this.#useTick = queue.tick;
    } else {
      this.#readers ??= new Map();
      this.#readers.set(queue, queue.tick);
    }
  }

  /** Whether all its uses are known to have ended. */
  isIdle(): boolean {
    return !this.#readers && this.writeQueue.completed >= this.#useTick;
  }

  /** Whether `queue` could write to it without waiting for another queue. */
  isReadyFor(queue: Queue): boolean {
    if (!queue.runsAfter(this.writeQueue, this.#useTick)) return false;
    if (this.#readers)
      for (const [reader, tick] of this.#readers) if (!queue.runsAfter(reader, tick)) return false;
    return true;
  }
}
