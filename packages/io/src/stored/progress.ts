import type { Progress } from '../options.js';
import { byteLengthOf, type SourceArray } from '../write/source.js';

/** Each array, with a callback that reports its progress as part of the whole. */
export function sharesOf(
  arrays: readonly SourceArray[],
  onProgress: Progress | undefined,
): [SourceArray, Progress][] {
  let total = 0;
  return arrays.map((array) => {
    const before = total;
    total += byteLengthOf(array);
    return [array, (done) => onProgress?.(before + done, total)];
  });
}
