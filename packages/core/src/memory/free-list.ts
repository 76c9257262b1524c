import type { Queue } from '../queue/queue.js';
import type { Block } from './block.js';

const MIN_SIZE = 256;
const COARSEST_STEP = 2 * 1024 * 1024;
/** With this many blocks of a size in use by other streams, waiting for one beats making another. */
const MAX_BUSY_BLOCKS = 4;

/** Rounds up by at most a sixteenth, so that nearby sizes share their blocks. */
export function sizeClassOf(bytes: number): number {
  if (bytes <= MIN_SIZE) return MIN_SIZE;
  const step =
    bytes >= 16 * COARSEST_STEP ? COARSEST_STEP : Math.max(MIN_SIZE, 1 << (27 - Math.clz32(bytes)));
  return Math.ceil(bytes / step) * step;
}

/** Blocks that no buffer uses, by size. Their queued work may not have ended. */
export class FreeList {
  bytes = 0;
  readonly #bySize = new Map<number, Block[]>();

  add(block: Block): void {
    const blocks = this.#bySize.get(block.size);
    if (blocks) blocks.push(block);
    else this.#bySize.set(block.size, [block]);
    this.bytes += block.size;
  }

  /** Prefers a block that doesn't make `queue` wait for an unrelated stream. */
  take(size: number, queue: Queue, isRoomForMore: boolean): Block | undefined {
    const blocks = this.#bySize.get(size);
    if (!blocks || blocks.length === 0) return undefined;
    const last = blocks.length - 1;
    const oldest = Math.max(0, blocks.length - 2 * MAX_BUSY_BLOCKS);
    let index = last;
    while (index >= oldest && !(blocks[index] as Block).isReadyFor(queue)) index--;
    if (index < oldest) {
      if (isRoomForMore && blocks.length < MAX_BUSY_BLOCKS) return undefined;
      index = oldest;
    }
    this.bytes -= size;
    return index === last ? blocks.pop() : blocks.splice(index, 1)[0];
  }

  /** Takes blocks, of the sizes seen longest ago first, until at most `bytes` are left. */
  *shrinkTo(bytes: number): Generator<Block> {
    for (const [size, blocks] of this.#bySize) {
      while (this.bytes > bytes && blocks.length > 0) {
        this.bytes -= size;
        yield blocks.pop() as Block;
      }
      if (blocks.length > 0) return;
      this.#bySize.delete(size);
    }
  }
}
