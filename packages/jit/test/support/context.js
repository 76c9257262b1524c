import { createContext } from '@warpdock/core';
import { afterAll, expect } from 'vitest';

/** On the suite's device, for one test file. */
export const ctx = createContext();
afterAll(() => ctx.dispose());

export const upload = (dtype, values, shape) => ctx.from(values, { dtype, shape });
export const doubles = (values, shape) => upload('float64', values, shape);
export const valuesOf = (buffer) => [...buffer.readSync()];

/** Matches a WarpdockError by its code and its message. */
export const failure = (code, message = /./) =>
  expect.objectContaining({ name: 'WarpdockError', code, message: expect.stringMatching(message) });

export const lengthOf = (shape) => shape.reduce((a, b) => a * b, 1);

/** Every position of a shape, in the order of memory. */
export function positionsOf(shape) {
  return shape.reduce(
    (positions, length) =>
      positions.flatMap((position) => Array.from({ length }, (_, i) => [...position, i])),
    [[]],
  );
}

/** The flat index of a position in a buffer that is broadcast to it. */
export function indexIn(shape, position) {
  const own = position.slice(position.length - shape.length);
  return shape.reduce((index, length, axis) => index * length + (length === 1 ? 0 : own[axis]), 0);
}

/** Small whole numbers with no short period, which every dtype but bool holds exactly. */
export const pattern = (length, seed = 0) =>
  Array.from({ length }, (_, i) => ((i + seed) * 7919 + (i >> 6)) % 101);

/** A view that starts `offset` elements into its allocation. */
export function viewOf(dtype, values, shape, offset) {
  return upload(dtype, [...new Array(offset).fill(0), ...values])
    .subarray(offset)
    .reshape(shape);
}
