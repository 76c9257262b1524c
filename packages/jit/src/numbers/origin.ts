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
/** Integer data. All arithmetic on it is exact or float64, until it meets a float32 element. */
export const DATA = 8;
/** Data of 16 bits, and data of more. A result that was made from it needs float32, or float64. */
export const DATA16 = 16;
export const DATA32 = 32;

export function originOfData(dtype: DType): Origin {
  return DATA | ([0, 0, DATA16][sizeOf(dtype)] ?? DATA32);
}

/**
 * Whether rounding such a value, comparing it or indexing with it takes float64. One float32 step too many could move
 * it across a whole number.
 */
export function stepsNeedFloat64(origin: Origin): boolean {
  return (origin & (DATA | LARGE)) !== 0 || (origin & (ARGUMENT | FLOAT32)) === ARGUMENT;
}
