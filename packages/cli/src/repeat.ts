import type { BufferOf, DeviceBuffer, DType, Shape } from '@warpdock/core';

/** A buffer of `shape` that repeats the elements of `pattern`, made by doubling on the device. */
export function repeated(pattern: BufferOf<DType>, shape: Shape): DeviceBuffer {
  const buffer = pattern.context.empty(pattern.dtype, shape);
  const flat: BufferOf<DType> = buffer.reshape(buffer.length);
  const first = Math.min(pattern.length, flat.length);
  flat.subarray(0, first).copyFrom(pattern.reshape(pattern.length).subarray(0, first));
  for (let filled = first; filled < flat.length; filled *= 2) {
    const next = flat.subarray(filled, 2 * filled);
    next.copyFrom(flat.subarray(0, next.length));
  }
  return buffer;
}
