// Vectors as callers give them: plain arrays, typed arrays and buffers.
import { types } from 'node:util';
import type { BufferOf, DType } from '@warpdock/core';
import { describeShape, describeValue, mismatch } from '@warpdock/core/extend';
import { OVERFLOW } from '../numbers/floats.js';
import { rowOf } from '../numbers/scores.js';
import { awaitedLater } from '../schedule/awaited-later.js';
import type { Settings } from '../settings.js';

export const isBuffer = (value: unknown): value is BufferOf<DType> =>
  typeof value === 'object' && value !== null && typeof (value as BufferOf<DType>).readBytes === 'function';

export const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || types.isTypedArray(value);

/** Checks the copy, so that what is stored is what was checked. `subject` is asked only for an error. */
export function copyVector(
  subject: () => string,
  vector: unknown,
  settings: Settings,
  out: Float32Array,
): void {
  const { dimension, dtype } = settings;
  if (!isList(vector))
    throw mismatch('ERR_ARGUMENT', subject(), 'an array, a typed array or a buffer', describeValue(vector));
  if (vector.length !== dimension)
    throw mismatch('ERR_SHAPE', subject(), `${dimension} numbers, the store's dimension`, `${vector.length}`);
  if (Array.isArray(vector)) copyNumbers(vector, out);
  else if (typeof vector[0] === 'bigint') out.set(Array.from(vector, Number));
  else out.set(vector as ArrayLike<number>);
  const index = firstBeyond(out, OVERFLOW[dtype]);
  if (index < 0) return;
  const value = vector[index];
  const expected = Number.isFinite(value) ? `a number that fits ${dtype}` : 'a finite number';
  const code = typeof value === 'number' ? 'ERR_RANGE' : 'ERR_ARGUMENT';
  throw mismatch(code, `${subject()} element ${index}`, expected, describeValue(value));
}

function copyNumbers(values: readonly unknown[], out: Float32Array): void {
  for (let index = 0; index < out.length; index++) {
    const value = values[index];
    out[index] = typeof value === 'number' ? value : Number.NaN;
  }
}

function firstBeyond(values: Float32Array, limit: number): number {
  for (let index = 0; index < values.length; index++)
    if (!(Math.abs(values[index] as number) < limit)) return index;
  return -1;
}

/** Gives checked vectors, one after another in one array. Call it once. */
export type Copy = () => Promise<Float32Array>;

export interface VectorList {
  readonly length: number;
  /**
   * Takes some of the vectors as they are now, so that the caller may change them or dispose of them at once. Those in
   * buffers are checked when they have arrived.
   */
  copy(begin: number, end: number, subjectOf: (index: number) => string): Copy;
}

/** A larger buffer is read in parts, since a typed array has a limit. */
const ELEMENTS_PER_READ = 2 ** 26;

/** A buffer of [n, dimension]. */
function rowsOfBuffer(subject: string, buffer: BufferOf<DType>, settings: Settings): VectorList {
  const { dimension } = settings;
  const [length = 0, width] = buffer.shape;
  if (buffer.shape.length !== 2 || width !== dimension)
    throw mismatch('ERR_SHAPE', subject, `the shape [n, ${dimension}]`, describeShape(buffer.shape));
  const step = Math.floor(ELEMENTS_PER_READ / dimension);
  const reads = Array.from({ length: Math.ceil(length / step) }, (_, part) =>
    awaitedLater(buffer.subarray(part * step, Math.min((part + 1) * step, length)).read()),
  );
  return {
    length,
    copy: (begin, end, subjectOf) => async () => {
      const parts = await Promise.all(reads);
      const vectorAt = (index: number): unknown => {
        const first = (index % step) * dimension;
        return parts[Math.floor(index / step)]?.subarray(first, first + dimension);
      };
      return listOfVectors(length, vectorAt, settings).copy(begin, end, subjectOf)();
    },
  };
}

export function listOfVectors(
  length: number,
  vectorAt: (index: number) => unknown,
  settings: Settings,
): VectorList {
  const { dimension } = settings;
  return {
    length,
    copy(begin, end, subjectOf) {
      const values = new Float32Array((end - begin) * dimension);
      const reads: Promise<void>[] = [];
      for (let index = begin; index < end; index++) {
        const vector = vectorAt(index);
        const keep = (numbers: unknown): void =>
          copyVector(() => subjectOf(index), numbers, settings, rowOf(values, index - begin, dimension));
        if (isBuffer(vector)) reads.push(awaitedLater(vector.read().then(keep)));
        else keep(vector);
      }
      return () => Promise.all(reads).then(() => values);
    },
  };
}

/** An array of vectors, or a buffer with one in each row. */
export function vectorListOf(subject: string, vectors: unknown, settings: Settings): VectorList {
  if (isBuffer(vectors)) return rowsOfBuffer(subject, vectors, settings);
  if (!Array.isArray(vectors))
    throw mismatch('ERR_ARGUMENT', subject, 'an array of vectors, or a buffer', describeValue(vectors));
  return listOfVectors(vectors.length, (index) => vectors[index], settings);
}
