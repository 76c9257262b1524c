// What a value was made from, as a set of bits. Where floats are float32, this decides which steps need float64.
import type { DType } from '@warpdock/core';
import { sizeOf } from '@warpdock/core/extend';

export type Origin = number;

/** A value that was computed in float32, so no more precision can be had. */
export const FLOAT32 = 1;
/** A whole argument that float32 holds. */
export const ARGUMENT = 2;
/** An integer that float32 may not hold. */
export const LARGE = 4;
/** Integer data, or a position beyond 2^24. All arithmetic on it is exact or float64, until it meets a float32 element. */
export const DATA = 8;
/** Data of 8 bits, of 16, and of more. A result that was made from the last two needs float32, or float64. */
const DATA8 = 16;
export const DATA16 = 32;
export const DATA32 = 64;

export function originOfData(dtype: DType): Origin {
  return DATA | ([0, DATA8, DATA16][sizeOf(dtype)] ?? DATA32);
}

/** For an integer that float32 holds. One that was made from positions, such as a hash, is no longer special. */
export function originOfSmall(origin: Origin): Origin {
  return origin & ~(origin & (DATA8 | DATA16 | DATA32) ? LARGE : LARGE | DATA);
}

/**
 * Whether rounding such a value, comparing it or indexing with it takes float64. One float32 step too many could move
 * it across a whole number.
 */
export function stepsNeedFloat64(origin: Origin): boolean {
  return (origin & (DATA | LARGE)) !== 0 || (origin & (ARGUMENT | FLOAT32)) === ARGUMENT;
}
