import type { DeviceBuffer } from '@warpdock/core';
import type { DeviceArray } from '@warpdock/jit';

export const FLOATS = ['float32', 'float64'] as const;
export type Float = (typeof FLOATS)[number];
export type FloatBuffer = DeviceBuffer<Float>;
export type FloatArray<Rank extends number = 1> = DeviceArray<Float, Rank>;

export type Local = Float32Array | Float64Array;
/** For a kernel's local arrays. */
export const LOCALS: Record<Float, new (length: number) => Local> = {
  float32: Float32Array,
  float64: Float64Array,
};

/** The greatest power of two that is at most `count`. */
export const powerOfTwoUpTo = (count: number): number => 2 ** Math.floor(Math.log2(count));

/** The least power of two that is at least `count`. */
export const powerOfTwoFrom = (count: number): number => 2 ** Math.ceil(Math.log2(Math.max(count, 1)));
