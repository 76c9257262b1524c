// A project's kernel may use another copy of core than the command's readers and writers do. Neither copy takes the other's buffers.
import type { Context, DeviceBuffer } from '@warpdock/core';
import { viewBytes } from '@warpdock/core/extend';
import { isBuffer } from '../is-buffer.js';

const PIECE_BYTES = 64 * 1024 * 1024;

/** Copies the buffers among a call's arguments or results to `context`, unless they are there already. */
export function movedTo<T>(context: Context, value: T): T {
  if (Array.isArray(value)) return value.map((item) => movedTo(context, item)) as T;
  if (!isBuffer(value) || value.context === context) return value;
  const copy = context.empty(value.dtype, value.shape) as DeviceBuffer;
  const [from, to] = [viewBytes(value), viewBytes(copy)];
  for (let at = 0; at < from.length; at += PIECE_BYTES)
    to.subarray(at, at + PIECE_BYTES).write(from.subarray(at, at + PIECE_BYTES).readSync());
  return copy as T;
}
