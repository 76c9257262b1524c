import { WarpdockError } from '../errors/error.js';
import { describeBytes } from '../errors/wording.js';
import type { Addon } from '../native/addon.js';
import { native } from '../native/load.js';
import type { Queue } from '../queue/queue.js';
import { Block } from './block.js';
import { collectNow } from './collector.js';
import { FreeList, sizeClassOf } from './free-list.js';
import { enqueue, writing } from './ordering.js';

/** The cache of free blocks may grow to this size or to the peak of used memory, whichever is larger. */
const MIN_CACHE_BYTES = 64 * 1024 * 1024;

export class Pool {
  used = 0;
  reserved = 0;
  peak = 0;
  readonly #free = new FreeList();
  readonly #blocks = new Set<Block>();
  readonly limit: number;
  readonly #reclaim: (isDeviceFull: boolean) => void;

  /** `reclaim` waits for queued work and gives back all that can be. */
  constructor(limit: number, reclaim: (isDeviceFull: boolean) => void) {
    this.limit = limit;
    this.#reclaim = reclaim;
  }

  take(bytes: number, queue: Queue): Block {
    return this.tryTake(bytes, queue) ?? this.#reclaimAndRetry(bytes, () => this.tryTake(bytes, queue));
  }

  /** Never waits. */
  tryTake(bytes: number, queue: Queue): Block | undefined {
    const size = sizeClassOf(bytes);
    const block =
      this.#free.take(size, queue, this.reserved + size <= this.limit) ??
      this.#grow(bytes, size, queue, native.allocate);
    if (!block) return undefined;
    block.references = 1;
    block.usedBytes = bytes;
    return block;
  }

  /** For memory of another kind, which counts towards the limit all the same. */
  takeUncached(size: number, queue: Queue, allocateMemory: Addon['allocate']): Block {
    const grow = (): Block | undefined => this.#grow(size, size, queue, allocateMemory);
    return grow() ?? this.#reclaimAndRetry(size, grow);
  }

  release(block: Block): void {
    if (--block.references > 0) return;
    block.codes = undefined;
    if (block.onUnreferenced) block.onUnreferenced();
    else this.#free.add(block);
  }

  blockAround(pointer: bigint): Block | undefined {
    for (const block of this.#blocks) {
      if (pointer >= block.address && pointer < block.address + BigInt(block.size)) return block;
    }
    return undefined;
  }

  count(change: number): void {
    this.used += change;
    if (this.used > this.peak) this.peak = this.used;
  }

  shrinkCacheTo(bytes: number): void {
    for (const block of this.#free.shrinkTo(bytes)) this.free(block);
  }

  free(block: Block): void {
    this.reserved -= block.size;
    this.#blocks.delete(block);
    const queue = block.writeQueue;
    enqueue(queue, [writing(block)], () => native.free(queue.handle, block.handle));
  }

  #grow(bytes: number, size: number, queue: Queue, allocateMemory: Addon['allocate']): Block | undefined {
    const room = this.limit - (this.reserved - this.#free.bytes);
    if (bytes > room) return undefined;
    // Padding must not be the reason that a buffer doesn't fit.
    const granted = Math.max(1, Math.min(size, room));
    this.shrinkCacheTo(Math.min(room - granted, Math.max(MIN_CACHE_BYTES, this.peak)));
    const handle = allocateMemory(queue.handle, granted);
    if (handle === 0) return undefined;
    const block = new Block(handle, granted, queue);
    this.reserved += granted;
    this.#blocks.add(block);
    return block;
  }

  #reclaimAndRetry(bytes: number, retry: () => Block | undefined): Block {
    const reclaimed = (): Block | undefined => {
      this.#reclaim(this.reserved - this.#free.bytes + bytes <= this.limit);
      return retry();
    };
    // A full garbage collection can take long, so it is the last resort.
    const block = bytes <= this.limit && (reclaimed() ?? (collectNow() && reclaimed()));
    if (!block) throw this.#outOfMemory(bytes);
    return block;
  }

  #outOfMemory(bytes: number): WarpdockError {
    const isOverLimit = this.reserved - this.#free.bytes + bytes > this.limit;
    return new WarpdockError(
      'ERR_OUT_OF_MEMORY',
      `Out of memory: asked for ${describeBytes(bytes)}, with ${describeBytes(this.used)} used and ` +
        `${describeBytes(this.reserved)} reserved of a limit of ${describeBytes(this.limit)}` +
        `${isOverLimit ? '' : ', and the device has no more room'}. ` +
        'Dispose of buffers that you no longer need, or make them inside ctx.scope().',
    );
  }
}
