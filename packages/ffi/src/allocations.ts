// Device pointers that a library hands back.
import { type Context, type DeviceBuffer, WarpdockError } from '@warpdock/core';
import { freeForeign, isPooled } from '@warpdock/core/extend';
import { shapeOf, type Values } from './arguments.js';
import type { Allocation } from './declaration.js';

export type Free = (pointer: bigint) => void;

/** Those that some buffer will free. A second buffer at one of them would free it twice. */
const owned = new Set<bigint>();

export function freeFunctionFor(
  context: Context,
  { free }: Allocation,
  find: (symbol: string) => Free,
): Free | undefined {
  if (free === 'never') return undefined;
  return free === 'core' ? (pointer) => freeForeign(context, pointer) : find(free);
}

export function adoptAllocation(
  context: Context,
  pointer: bigint,
  { dtype, count }: Allocation,
  values: Values,
  free: Free | undefined,
): DeviceBuffer {
  if (isPooled(context, pointer) || (free && owned.has(pointer))) {
    throw new WarpdockError(
      'ERR_POINTER',
      `0x${pointer.toString(16)} is already the memory of a buffer, not a new allocation. ` +
        'The library may have returned one of its arguments, or freed memory that is still in use.',
    );
  }
  if (!free) return context.adopt(pointer, dtype, shapeOf(count, values));
  const release = (): void => {
    owned.delete(pointer);
    free(pointer);
  };
  const buffer = context.adopt(pointer, dtype, shapeOf(count, values), { release });
  owned.add(pointer);
  return buffer;
}
