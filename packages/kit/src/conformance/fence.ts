// On the CPU, an input can end where the process's memory does, so that any read past it crashes.
import type { BufferOf, Context, DType } from '@warpdock/core';
import { mapFence, sizeOf } from '@warpdock/core/extend';

/** Addresses that can't be touched, just past an input. They are text because JSON has no bigints. */
export interface Fence {
  readonly input: string;
  readonly start: string;
  readonly end: string;
}

interface Mapping {
  /** It ends where the fence starts. */
  readonly room: BufferOf<DType>;
  readonly start: bigint;
  readonly end: bigint;
}

/** By an input's position and dtype. Adopting memory is slow, so each case reuses those of the last, if they have room. */
const mappings = new Map<string, Mapping>();

function mappingOf(context: Context, dtype: DType, length: number): Mapping {
  const bytes = length * sizeOf(dtype);
  const { start, end } = mapFence(bytes);
  return { room: context.keep(context.adopt(start - BigInt(bytes), dtype, length)), start, end };
}

export function fencedCopy(
  context: Context,
  source: BufferOf<DType>,
  input: string,
  position: number,
): { view: BufferOf<DType>; fence: Fence } {
  const { dtype, length, shape } = source;
  const key = `${position} ${dtype}`;
  let mapping = mappings.get(key);
  if (!mapping || mapping.room.length < length) {
    // Never empty, since a pointer to nothing but the fence couldn't be adopted.
    mapping = mappingOf(context, dtype, 2 * length + 1);
    mappings.set(key, mapping);
  }
  const view = mapping.room.subarray(mapping.room.length - length).reshape(shape);
  view.copyFrom(source);
  return { view, fence: { input, start: String(mapping.start), end: String(mapping.end) } };
}
