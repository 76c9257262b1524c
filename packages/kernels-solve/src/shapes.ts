// The checks on matrices, and their views as one batch.
import type { Shape } from '@warpdock/core';
import { describeShape, lengthOf, mismatch } from '@warpdock/core/extend';
import type { FloatBuffer } from './floats.js';

/** The work grows with the cube of this, and a matrix of this size takes a card some seconds. */
const MOST_COLUMNS = 16_384;
/** The kernels count rows in 32 bits. */
const MOST_ROWS = 2 ** 30;
const MOST_SIDES = 2 ** 21;

export function checkMatrices(name: string, a: Shape, remedy = ''): [rows: number, columns: number] {
  if (a.length < 2)
    throw mismatch(
      'ERR_SHAPE',
      `${name} input a`,
      'matrices in the last two axes',
      `the shape ${describeShape(a)}`,
      remedy,
    );
  const [rows, columns] = a.slice(-2);
  if (columns > MOST_COLUMNS)
    throw mismatch('ERR_RANGE', `${name} input a`, `at most ${MOST_COLUMNS} columns`, String(columns));
  if (rows > MOST_ROWS)
    throw mismatch('ERR_RANGE', `${name} input a`, `at most ${MOST_ROWS} rows`, String(rows));
  return [rows, columns];
}

export function checkSquare(name: string, a: Shape, remedyIfTall = ''): Shape {
  const [rows, columns] = checkMatrices(name, a);
  if (rows === columns) return a;
  throw mismatch(
    'ERR_SHAPE',
    `${name} input a`,
    'square matrices',
    `the shape ${describeShape(a)}`,
    rows > columns ? remedyIfTall : '',
  );
}

/** That of x in a x = b. */
export function solutionShape(name: string, a: Shape, b: Shape): Shape {
  const rows = a.slice(0, -1);
  if (b.length > a.length || rows.some((length, axis) => b[axis] !== length)) {
    const expected = `the shape ${describeShape(rows)} or [${rows.join(', ')}, columns], to go with a ${describeShape(a)}`;
    throw mismatch('ERR_SHAPE', `${name} input b`, expected, describeShape(b));
  }
  const sides = b.slice(rows.length);
  if (lengthOf(sides) > MOST_SIDES)
    throw mismatch('ERR_RANGE', `${name} input b`, `at most ${MOST_SIDES} columns`, String(sides));
  return [...a.slice(0, -2), a[a.length - 1], ...sides];
}

/** As [count, rows, columns]. */
export const batchOf = (a: FloatBuffer): FloatBuffer =>
  a.shape.length === 3 ? a : a.reshape([lengthOf(a.shape.slice(0, -2)), ...a.shape.slice(-2)]);

/** The same for vectors or matrices that go with `a`. */
export const sidesOf = (b: FloatBuffer, a: FloatBuffer): FloatBuffer =>
  batchOf(b.shape.length < a.shape.length ? b.reshape([...b.shape, 1]) : b);
