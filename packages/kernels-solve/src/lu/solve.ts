import type { StreamOptions } from '@warpdock/core';
import { defineKernel } from '@warpdock/core/extend';
import { FLOATS, WARP } from '../floats.js';
import { dominant, eliminated, matricesOf } from '../reference.js';
import { batchOf, checkSquare, sidesOf, solutionShape } from '../shapes.js';
import { solveBlocked } from './blocked.js';
import { solveSmall } from './small.js';
import type { System } from './system.js';

export function solveSystem(system: System, options: StreamOptions): void {
  (system.a.shape[1] <= WARP ? solveSmall : solveBlocked)(system, options);
}

/** `b` holds a vector for each matrix, or a matrix whose columns are such vectors. A singular matrix gives NaN. */
export const solve = defineKernel(import.meta.url, {
  name: 'solve',
  summary: 'Solves a x = b for each square matrix a, with partial pivoting. A singular matrix gives NaN.',
  dtypes: FLOATS,
  inputs: [
    { name: 'a' },
    { name: 'b', summary: 'A vector for each matrix, or a matrix whose columns are such vectors' },
  ],
  outputs: { out: {} },
  shape({ a, b }) {
    checkSquare('solve', a, 'For more rows than columns, use leastSquares.');
    return solutionShape('solve', a, b);
  },
  run: ({ a, b, out }, options) =>
    solveSystem({ name: 'solve', a: batchOf(a), b: sidesOf(b, a), out: sidesOf(out, a) }, options),
  examples: (size) => [
    {
      shapes: { a: [Math.ceil(size / 64), 8, 8], b: [Math.ceil(size / 64), 8] },
      values: { a: dominant(8, 8) },
    },
    {
      shapes: { a: [Math.ceil(size / 30_000), 35, 35], b: [Math.ceil(size / 30_000), 35, 3] },
      values: { a: dominant(35, 35) },
    },
  ],
  reference: {
    all({ a, b }) {
      const sides = matricesOf(b, a);
      return matricesOf(a).flatMap((matrix, index) => eliminated(matrix, sides[index]).flat());
    },
    ulps: 64,
    absolute: 1e-6,
  },
});

/** A singular matrix gives NaN. `solve` is quicker and more accurate than a product with the inverse. */
export const inverse = defineKernel(import.meta.url, {
  name: 'inverse',
  summary: 'Inverts each square matrix. A singular one gives NaN.',
  dtypes: FLOATS,
  inputs: [{ name: 'a' }],
  outputs: { out: {} },
  shape: ({ a }) => checkSquare('inverse', a),
  run: ({ a, out }, options) =>
    solveSystem({ name: 'inverse', a: batchOf(a), b: undefined, out: batchOf(out) }, options),
  examples: (size) => [
    { shapes: { a: [Math.ceil(size / 25), 5, 5] }, values: { a: dominant(5, 5) } },
    { shapes: { a: [Math.ceil(size / 30_000), 35, 35] }, values: { a: dominant(35, 35) } },
  ],
  reference: {
    all: ({ a }) =>
      matricesOf(a).flatMap((matrix) =>
        eliminated(
          matrix,
          matrix.map((row, i) => row.map((_, j) => Number(i === j))),
        ).flat(),
      ),
    ulps: 64,
    absolute: 1e-7,
  },
});
