import type { BufferOf, DType } from '@warpdock/core';
import type { Progress } from '../options.js';

/** Each buffer, with a callback that reports its progress as part of the whole. */
export function sharesOf(
  buffers: readonly BufferOf<DType>[],
  onProgress: Progress | undefined,
): [BufferOf<DType>, Progress][] {
  let total = 0;
  return buffers.map((buffer) => {
    const before = total;
    total += buffer.byteLength;
    return [buffer, (done) => onProgress?.(before + done, total)];
  });
}
