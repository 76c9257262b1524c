import { createContext } from '@warpdock/core';
import { expect, onTestFinished } from 'vitest';

export const MiB = 2 ** 20;

/** A context on the suite's device, for this test alone. */
export function open(options) {
  const ctx = createContext(options);
  onTestFinished(() => ctx.dispose());
  return ctx;
}

export const ints = (ctx, values, shape) => ctx.from(values, { dtype: 'int32', shape });

export const valuesOf = (buffer) => [...buffer.readSync()];

/** Matches a WarpdockError by its code and its message. */
export const failure = (code, message = /./) =>
  expect.objectContaining({ name: 'WarpdockError', code, message: expect.stringMatching(message) });

/** For arrays too large for toEqual to be quick. */
export const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);

export function counting(length) {
  const values = new Int32Array(length);
  for (let index = 0; index < length; index++) values[index] = index * 7 + 1;
  return values;
}
