// Vectors as callers give them: plain arrays, typed arrays and buffers.
import { types } from 'node:util';
import type { BufferOf, DType } from '@warpdock/core';
import { describeShape, describeValue, holdBuffer, mismatch } from '@warpdock/core/extend';
import { OVERFLOW } from '../numbers/floats.js';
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

/** Some vectors, whose buffers are held so that the caller may dispose of them at once. */
export interface VectorList extends Disposable {
  readonly length: number;
  /** Some of them in host memory, unchecked. */
  slice(begin: number, end: number): Promise<unknown[]>;
}

/** A buffer of [n, dimension]. */
function rowsOfBuffer(subject: string, buffer: BufferOf<DType>, dimension: number): VectorList {
  const [length = 0, width] = buffer.shape;
  if (buffer.shape.length !== 2 || width !== dimension)
    throw mismatch('ERR_SHAPE', subject, `the shape [n, ${dimension}]`, describeShape(buffer.shape));
  const held = holdBuffer(buffer, subject);
  return {
    length,
    async slice(begin, end) {
      const values = await held.subarray(begin, end).read();
      return Array.from({ length: end - begin }, (_, row) =>
        values.subarray(row * dimension, (row + 1) * dimension),
      );
    },
    [Symbol.dispose]: () => held.dispose(),
  };
}

/** Looking at every item of a long list would hold the event loop, so buffers are held only if the first is one. */
export function listOfVectors(length: number, vectorAt: (index: number) => unknown): VectorList {
  const held: (BufferOf<DType> | undefined)[] = [];
  const release = (): void => {
    for (const buffer of held) buffer?.dispose();
  };
  try {
    for (let index = 0; index < length && (index === 0 || held[0]); index++) {
      const vector = vectorAt(index);
      held.push(isBuffer(vector) ? holdBuffer(vector) : undefined);
    }
  } catch (error) {
    release();
    throw error;
  }
  return {
    length,
    async slice(begin, end) {
      const vectors = Array.from(
        { length: end - begin },
        (_, row) => held[begin + row] ?? vectorAt(begin + row),
      );
      if (!vectors.some(isBuffer)) return vectors;
      return Promise.all(vectors.map((vector) => (isBuffer(vector) ? vector.read() : vector)));
    },
    [Symbol.dispose]: release,
  };
}

/** An array of vectors, or a buffer with one in each row. */
export function vectorListOf(subject: string, vectors: unknown, dimension: number): VectorList {
  if (isBuffer(vectors)) return rowsOfBuffer(subject, vectors, dimension);
  if (!Array.isArray(vectors))
    throw mismatch('ERR_ARGUMENT', subject, 'an array of vectors, or a buffer', describeValue(vectors));
  const list = vectors.slice();
  return listOfVectors(list.length, (index) => list[index]);
}
