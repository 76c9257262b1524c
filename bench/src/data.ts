import { randomFillSync } from 'node:crypto';
import type { Context, DeviceBuffer } from '@warpdock/core';
import { cast, multiply } from '@warpdock/kernels-math';
import { normal, uniform } from '@warpdock/kernels-random';

export const LARGE = 2 ** 28;

const floats = new Map<string, Float32Array>();

/** Uniform in [0, 1). Arrays are shared between rows, by `name`: don't change them. */
export function randomFloats(length: number, name: 'a' | 'b'): Float32Array {
  const known = floats.get(name);
  if (known && known.length >= length) return known.subarray(0, length);
  const bits = new Uint32Array(length);
  for (let start = 0; start < length; start += 2 ** 26) randomFillSync(bits.subarray(start, start + 2 ** 26));
  const values = new Float32Array(bits.buffer);
  for (let index = 0; index < length; index++) values[index] = ((bits[index] as number) >>> 8) * 2 ** -24;
  floats.set(name, values);
  return values;
}

/** Normal values, made on the device. */
export function noise(ctx: Context, ...shape: number[]): DeviceBuffer<'float32'> {
  return normal(ctx.empty('float32', shape));
}

/** Whole numbers below `limit`, made on the device. */
export function randomBelow(ctx: Context, length: number, limit: number, seed = 1): DeviceBuffer<'int64'> {
  return ctx.scope(() =>
    cast(multiply(uniform(ctx.empty('float64', length), { seed }), limit), { to: 'int64' }),
  );
}

export function randomBytes(length: number): Uint8Array {
  return randomFillSync(new Uint8Array(length));
}

export function checkEach(
  actual: ArrayLike<number>,
  expected: (index: number) => number,
  tolerance = 0,
): void {
  for (let index = 0; index < actual.length; index++) {
    const wanted = expected(index);
    if (Math.abs((actual[index] as number) - wanted) <= tolerance * Math.abs(wanted)) continue;
    throw new Error(`element ${index} is ${actual[index]}, not ${wanted}`);
  }
}

/** For an expected value that is slow to compute: checks both ends, and every 101st element between them. */
export function checkSample(
  actual: ArrayLike<number>,
  expected: (index: number) => number,
  error: number,
): void {
  const [end, step] = [2 ** 16, 101];
  for (let index = 0; index < actual.length; index += index < end || index > actual.length - end ? 1 : step) {
    const wanted = expected(index);
    if (Math.abs((actual[index] as number) - wanted) <= error) continue;
    throw new Error(`element ${index} is ${actual[index]}, not ${wanted}`);
  }
}

export function checkSums(actual: ArrayLike<number>, a: Float32Array, b: Float32Array): void {
  checkEach(actual, (index) => Math.fround((a[index] as number) + (b[index] as number)));
}
