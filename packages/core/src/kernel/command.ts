// A launch as 64-bit words, which cross to the addon in one call. native/addon/command.cpp reads them:
//   queue, scratch, kernel, variant, count, then for each argument one of
//   ABSENT | SCALAR, dtype, value | TENSOR, dtype, memory, offset, rank, extents…
import { MAX_RANK } from '../buffer/shape.js';
import type { DTypeInfo } from '../dtype/dtype.js';
import type { Handle } from '../native/addon.js';
import { MAX_ARGUMENTS } from './check-declaration.js';
import type { Argument, Slot } from './layout.js';

const ABSENT = 0;
const TENSOR = 1;
const SCALAR = 2;

/** Holds the latest command. */
export const command = new ArrayBuffer(8 * (5 + MAX_ARGUMENTS * (5 + MAX_RANK)));
const words = new Float64Array(command);
const integerWords = new BigInt64Array(command);

/** Returns the number of bytes used. */
export function encodeCommand(
  queue: Handle,
  kernel: Handle,
  variant: number,
  slots: readonly Slot[],
  values: readonly Argument[],
  callType: DTypeInfo,
): number {
  words[0] = queue;
  words[1] = 0;
  words[2] = kernel;
  words[3] = variant;
  words[4] = slots.length;
  let at = 5;
  for (let index = 0; index < slots.length; index++) {
    const value = values[index];
    if (value === undefined) {
      words[at++] = ABSENT;
    } else if (typeof value === 'object') {
      const { rank } = value;
      words[at++] = TENSOR;
      words[at++] = value.type.code;
      words[at++] = value.block.handle;
      words[at++] = value.byteOffset;
      words[at++] = rank;
      if (rank === 1) words[at++] = value.length;
      else for (let axis = 0; axis < rank; axis++) words[at++] = value.shape[axis] as number;
    } else {
      words[at++] = SCALAR;
      words[at++] = ((slots[index] as Slot).type ?? callType).code;
      if (typeof value === 'bigint') integerWords[at++] = value;
      else words[at++] = value;
    }
  }
  return 8 * at;
}

export function setScratch(encoded: ArrayBuffer, memory: Handle): void {
  (encoded === command ? words : new Float64Array(encoded))[1] = memory;
}
