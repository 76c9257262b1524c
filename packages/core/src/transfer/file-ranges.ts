import type { Region } from '../buffer/region.js';
import { describeValue, mismatch } from '../errors/wording.js';
import { enqueue, writing } from '../memory/ordering.js';
import { native } from '../native/load.js';
import { startWait } from '../native/waits.js';

/** `length` bytes from `position` on, in the file that is open as `fd`. */
export interface FileRange {
  readonly fd: number;
  readonly position: number;
  readonly length: number;
}

const SUBJECT = 'readFileRanges';

export function fillFromFiles(target: Region, ranges: readonly FileRange[]): Promise<void> {
  const { runtime, block } = target.storage;
  return runtime.promise(SUBJECT, async () => {
    const numbers = encodeRanges(ranges, target.byteLength);
    if (target.length === 0) return;
    // A queue of its own, so that reads overlap each other and the kernels.
    const queue = runtime.queues.take();
    block.references++;
    try {
      enqueue(queue, [writing(block)], () => {});
      await startWait(native, runtime.card, (ticket) =>
        native.readFileRanges(queue.handle, block.handle, target.byteOffset, numbers, ticket),
      );
    } finally {
      // The copies were queued after the first mark, so later work has to wait for this one.
      if (!runtime.loss.cause) enqueue(queue, [writing(block)], () => {});
      runtime.pool.release(block);
      runtime.queues.giveBack(queue);
    }
  });
}

function encodeRanges(ranges: readonly FileRange[], bytes: number): Float64Array {
  if (!Array.isArray(ranges))
    throw mismatch('ERR_ARGUMENT', SUBJECT, 'an array of ranges', describeValue(ranges));
  const numbers = new Float64Array(3 * ranges.length);
  let total = 0;
  ranges.forEach((range: FileRange, index) => {
    const members = [range?.fd, range?.position, range?.length];
    if (!members.every((member) => Number.isSafeInteger(member) && member >= 0))
      throw mismatch('ERR_ARGUMENT', SUBJECT, 'whole numbers as fd, position and length', members.join(', '));
    numbers.set(members, 3 * index);
    total += range.length;
  });
  if (total === bytes) return numbers;
  throw mismatch('ERR_SHAPE', SUBJECT, `ranges of ${bytes} bytes in all`, String(total));
}
