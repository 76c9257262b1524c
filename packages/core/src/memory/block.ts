import type { Handle } from '../native/addon.js';
import { native } from '../native/load.js';
import type { Queue } from '../stream/queue.js';

/** A read that has been asked for, but whose copies are not all queued yet. */
export interface UnfinishedRead {
  /** Stops depending on the block, which `writer` is about to change. */
  letGo(writer: Queue): void;
}

/**
 * One native allocation and its last uses. Queuing work on it takes three steps: `before`, the native
 * call, and `after`. The record outlives the buffer, so the block's next tenant waits for the last one.
 */
export class Block {
  /** The storages, graphs and reads that need it. At 0 it goes back to the pool. */
  holds = 1;
  /** For memory that isn't cached: called at 0 holds instead. */
  whenUnheld: (() => void) | undefined = undefined;
  /** What its tenant asked for, which may be less than its size. */
  usedBytes = 0;
  /** The queue of the last write. */
  home: Queue;
  unfinishedReads: Set<UnfinishedRead> | undefined = undefined;
  #writeTick: number;
  #homeTick: number;
  /** Reads on other queues since the last write. */
  #readers: Map<Queue, number> | undefined = undefined;
  #address: bigint | undefined = undefined;

  /** Allocation is in the order of `queue`, so it counts as a write. */
  constructor(
    readonly handle: Handle,
    readonly size: number,
    queue: Queue,
  ) {
    this.home = queue;
    this.#writeTick = this.#homeTick = ++queue.tick;
  }

  get address(): bigint {
    this.#address ??= native.address(this.handle);
    return this.#address;
  }

  before(queue: Queue, writes: boolean): void {
    if (this.home !== queue || this.#readers || this.unfinishedReads) this.#order(queue, writes);
  }

  #order(queue: Queue, writes: boolean): void {
    if (writes && this.unfinishedReads) for (const read of this.unfinishedReads) read.letGo(queue);
    if (this.home !== queue) queue.follow(this.home, writes ? this.#homeTick : this.#writeTick);
    if (writes && this.#readers) for (const [reader, tick] of this.#readers) queue.follow(reader, tick);
  }

  /** `queue.tick` must already count the work. */
  after(queue: Queue, writes: boolean): void {
    if (writes) {
      this.home = queue;
      this.#writeTick = this.#homeTick = queue.tick;
      this.#readers = undefined;
    } else if (this.home === queue) {
      this.#homeTick = queue.tick;
    } else {
      this.#readers ??= new Map();
      this.#readers.set(queue, queue.tick);
    }
  }

  /** The three steps, for work on this block alone. */
  use<T>(queue: Queue, writes: boolean, enqueue: () => T): T {
    this.before(queue, writes);
    try {
      return enqueue();
    } finally {
      queue.tick++;
      this.after(queue, writes);
    }
  }

  /** Whether all its uses are known to have ended. */
  isAtRest(): boolean {
    return !this.#readers && this.home.completed >= this.#homeTick;
  }

  /** Whether `queue` could write to it without waiting for another queue. */
  isReadyFor(queue: Queue): boolean {
    if (!queue.isBehind(this.home, this.#homeTick)) return false;
    if (this.#readers)
      for (const [reader, tick] of this.#readers) if (!queue.isBehind(reader, tick)) return false;
    return true;
  }
}
