// The functions on buffers that `core/extend` offers to libraries.
import type { BufferOf, Context, DeviceBuffer } from '../api/objects.js';
import { joinCodes } from '../buffer/codes.js';
import { checkBufferOf, notABuffer } from '../buffer/region.js';
import type { DType } from '../dtype/dtype.js';
import type { CodeSet } from '../memory/code-set.js';
import type { ShapeLike } from '../shape/shape.js';
import { type FileRange, fillFromFiles, fillFromHost } from '../transfer/background.js';
import { type BufferHandle, HOLD, VIEW_AS, VIEW_BYTES } from './buffer-handle.js';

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

/** A view of a buffer's bytes from `byteOffset` on, as elements of another dtype. */
export function viewAs<D extends DType>(
  buffer: BufferOf<DType>,
  dtype: D,
  shape: ShapeLike,
  byteOffset = 0,
): BufferOf<D> {
  if (!(VIEW_AS in Object(buffer))) throw notABuffer('viewAs', buffer);
  return (buffer as BufferHandle)[VIEW_AS](dtype, shape, byteOffset) as BufferOf<DType> as BufferOf<D>;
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

/** Marks a buffer's memory, and so all its views, as holding codes of a set. The mark lasts until the memory is written to. */
export function markCodes(buffer: BufferOf<DType>, codes: CodeSet): void {
  checkBufferOf('markCodes', buffer, undefined).block.codes = codes;
}

export function codesOf(buffer: BufferOf<DType>): CodeSet | undefined {
  return checkBufferOf('codesOf', buffer, undefined).block.codes;
}

/** Throws the error that a kernel would if `buffer`, which `subject` names, has codes that don't agree with those of `other`. */
export function checkSameCodes(subject: string, buffer: BufferOf<DType>, other: BufferOf<DType>): void {
  joinCodes(subject, codesOf(other), codesOf(buffer));
}

/** Gives a function that says whether a write to the buffer's memory has been queued since this call. */
export function watchWrites(buffer: BufferOf<DType>): () => boolean {
  const { block } = checkBufferOf('watchWrites', buffer, undefined);
  const { lastWrite } = block;
  return () => block.isWrittenAfter(lastWrite);
}

/**
 * Fills a buffer's bytes with ranges of files, laid end to end, on several threads. Leave the buffer alone and the files
 * open until the promise settles.
 */
export function readFileRanges(buffer: BufferOf<DType>, ranges: readonly FileRange[]): Promise<void> {
  return fillFromFiles(checkBufferOf('readFileRanges', buffer, undefined), ranges);
}

/**
 * Copies a buffer of a CPU context to another context. Unlike `copyFrom`, it doesn't hold the event loop on the way to a card. Leave
 * both buffers alone until the promise settles.
 */
export function copyInBackground<D extends DType>(target: BufferOf<D>, source: BufferOf<D>): Promise<void> {
  const subject = 'copyInBackground';
  return fillFromHost(
    subject,
    checkBufferOf(subject, target, undefined),
    checkBufferOf(subject, source, undefined),
  );
}
