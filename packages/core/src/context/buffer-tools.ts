// The functions on buffers that `core/extend` offers to libraries.
import type { BufferOf, Context, DeviceBuffer } from '../api/objects.js';
import { checkBufferOf, notABuffer } from '../buffer/region.js';
import type { DType } from '../dtype/dtype.js';
import { type BufferHandle, HOLD, VIEW_BYTES } from './buffer-handle.js';

/**
 * Returns `value` if it is a live buffer, and belongs to `context` if that is given. Otherwise it throws the error that
 * a kernel would, in which `subject` names the argument and `expected` says what it may be.
 */
export function checkBuffer(
  subject: string,
  value: unknown,
  context?: Context,
  expected?: string,
): DeviceBuffer {
  return checkBufferOf(subject, value, context, expected) as BufferHandle as BufferOf<DType> as DeviceBuffer;
}

/** A one-dimensional uint8 view of a buffer's bytes. */
export function viewBytes(buffer: BufferOf<DType>): BufferOf<'uint8'> {
  if (!(VIEW_BYTES in Object(buffer))) throw notABuffer('viewBytes', buffer);
  return (buffer as BufferHandle)[VIEW_BYTES]() as BufferOf<DType> as BufferOf<'uint8'>;
}

/**
 * A second buffer on the same memory, which belongs to no scope and keeps that memory until it is disposed of. It is for work
 * that goes on after its caller may have disposed of the buffer. In an error, `subject` names the argument.
 */
export function holdBuffer<D extends DType>(buffer: BufferOf<D>, subject = 'holdBuffer'): BufferOf<D> {
  const hold: unknown = Object(buffer)[HOLD];
  if (typeof hold !== 'function') throw notABuffer(subject, buffer);
  return hold.call(buffer, subject);
}
