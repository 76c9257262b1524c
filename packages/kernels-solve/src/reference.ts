// Textbook algorithms on nested arrays, and well-conditioned inputs, for the conformance suite.
import { type HostTensor, lengthOf } from '@warpdock/core/extend';
import type { Float } from './floats.js';

export type Matrix = number[][];

/** If `tensor` has an axis fewer than `like`, it holds vectors, which become columns. */
export function matricesOf(tensor: HostTensor<Float>, like = tensor): Matrix[] {
  const shape = tensor.shape.length < like.shape.length ? [...tensor.shape, 1] : tensor.shape;
  const [rows, columns] = shape.slice(-2);
  return Array.from({ length: lengthOf(shape.slice(0, -2)) }, (_, index) =>
    Array.from({ length: rows }, (_, i) =>
      Array.from({ length: columns }, (_, j) => tensor.data[(index * rows + i) * columns + j]),
    ),
  );
}

export const dot = (a: readonly number[], b: readonly number[]): number =>
  a.reduce((total, value, index) => total + value * b[index], 0);

export const transposed = (a: Matrix): Matrix => (a[0] ?? []).map((_, j) => a.map((row) => row[j]));

/** Gauss and Jordan's elimination. */
export function eliminated(a: Matrix, b: Matrix): Matrix {
  const rows = a.map((row, i) => [...row, ...b[i]]);
  for (let k = 0; k < a.length; k++) {
    const sizes = rows.map((row, i) => (i < k ? -1 : Math.abs(row[k])));
    const [chosen] = rows.splice(sizes.indexOf(Math.max(...sizes)), 1);
    const pivot = chosen.map((value) => value / chosen[k]);
    // From the right, so that the row's multiplier is the last to change.
    for (const row of rows) for (let j = row.length - 1; j >= k; j--) row[j] -= row[k] * pivot[j];
    rows.splice(k, 0, pivot);
  }
  return rows.map((row) => row.slice(a.length));
}

/** The elements of matrices with one large element in each row. Those are on the diagonal, or `shift` places beside it. */
export const dominant =
  (rows: number, columns: number, shift = 1) =>
  (index: number): number => {
    const [i, j] = [Math.floor(index / columns) % rows, index % columns];
    return Math.sin(index * index) + (j === (i + shift) % columns ? columns + 4 * j : 0);
  };
