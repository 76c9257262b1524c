// The rule that orders work across streams: work on one block happens in program order, except that reads
// may overlap each other. Everything that queues work on a block goes through `enqueue`.

import type { Queue } from '../queue/queue.js';
import type { Block } from './block.js';

export interface Access {
  block: Block;
  writes: boolean;
}

export const reading = (block: Block): Access => ({ block, writes: false });
export const writing = (block: Block): Access => ({ block, writes: true });

/**
 * Calls `work`, which must put its work on `queue`, in order with the other uses of the accessed blocks.
 * `count` lets a caller reuse one array for calls of different lengths, and so allocate nothing.
 */
export function enqueue<T>(
  queue: Queue,
  accesses: readonly Access[],
  work: () => T,
  count = accesses.length,
): T {
  for (let index = 0; index < count; index++) {
    const { block, writes } = accesses[index] as Access;
    block.awaitConflicts(queue, writes);
  }
  try {
    return work();
  } finally {
    // This runs after a failure too, because part of the work may have been queued.
    queue.tick++;
    for (let index = 0; index < count; index++) {
      const { block, writes } = accesses[index] as Access;
      block.recordUse(queue, writes);
    }
  }
}

/** Gives a queue whose work so far includes every queued use of the block. */
export function queueAfterAllUses(block: Block): Queue {
  const queue = block.writeQueue;
  enqueue(queue, [writing(block)], () => {});
  return queue;
}
