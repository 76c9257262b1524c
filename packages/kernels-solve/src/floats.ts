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

export const EPSILON: Record<Float, number> = { float32: 2 ** -23, float64: 2 ** -52 };

/** A pivot that is less than this share of the terms that cancelled in it may be nothing but their rounding. */
export const noiseOf = (dtype: Float): number => 4 * EPSILON[dtype];

/** The least power of two that is at least `count`. */
export const powerOfTwoFrom = (count: number): number => 2 ** Math.ceil(Math.log2(Math.max(count, 1)));

/** The lanes of a warp, and so the most rows that one can hold with a row in each lane. */
export const WARP = 32;
