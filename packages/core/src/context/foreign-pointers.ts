// For tools that adopt what a foreign library allocates.
import type { Context } from '../api/objects.js';
import { native } from '../native/load.js';
import { runtimeOf } from './create-context.js';

/** Frees memory from cudaMalloc or cuMemAlloc. Meant for `adopt`'s `release`. */
export function freeForeign(context: Context, pointer: bigint): void {
  native.freeForeign(runtimeOf(context).session, pointer);
}

/** Whether the pointer is into memory that core allocated, on this thread. */
export function isPooled(context: Context, pointer: bigint): boolean {
  return runtimeOf(context)
    .runtimesOnDevice()
    .some(({ pool }) => pool.blockAround(pointer));
}
