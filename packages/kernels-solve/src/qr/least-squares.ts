import type { StreamOptions } from '@warpdock/core';
import { defineKernel, describeShape, mismatch } from '@warpdock/core/extend';
import { grid } from '@warpdock/jit';
import { FLOATS, type Float, type FloatArray, type FloatBuffer, noiseOf } from '../floats.js';
import { solveSystem } from '../lu/solve.js';
import { planned } from '../planned.js';
import { dominant, dot, eliminated, matricesOf, transposed } from '../reference.js';
import { normOf } from '../reflection.js';
import { batchOf, checkMatrices, sidesOf, solutionShape } from '../shapes.js';
import { reduceTall, tallMicroseconds } from './tall.js';
import { reduceWide, wideMicroseconds } from './wide.js';

/** These take [R | Qᵀb] apart. */
function kernelsOf(dtype: Float) {
  // A column passes through many reflections, so its rounding is larger than a pivot's.
  const [norm, noise] = [normOf(dtype), 4 * noiseOf(dtype)];
  const options = { name: 'leastSquares.split', precision: dtype, to: dtype, uses: { norm, noise } };
  return {
    triangleOf: grid(([matrix, row, column], both: FloatArray<3>) => {
      const value = both[matrix][row][column];
      if (row !== column) return value;
      const size = norm((by) => {
        let squares = 0;
        for (let i = 0; i <= row; i++) squares += (both[matrix][i][column] * by) ** 2;
        return squares;
      });
      // Otherwise, the column is a combination of the earlier ones.
      return Math.abs(value) * size.scale > noise * size.norm ? value : 0;
    }, options),
    sidesIn: grid(
      ([matrix, row, column], both: FloatArray<3>) => both[matrix][row][both.shape[1] + column],
      options,
    ),
  };
}

function fit(a: FloatBuffer, b: FloatBuffer, out: FloatBuffer, options: StreamOptions): void {
  const [count, n, sides] = out.shape;
  // Going column by column takes more arithmetic, which pays only where it gives a card's idle threads work.
  const wide = a.context.device.kind === 'cpu' ? Infinity : wideMicroseconds(a, n + sides);
  const isTall = tallMicroseconds(a, n + sides) < wide;
  const both = (isTall ? reduceTall : reduceWide)(a, b, options);
  const { triangleOf, sidesIn } = planned(['split', a.dtype], () => kernelsOf(a.dtype));
  const triangle = triangleOf(both, { shape: [count, n, n], ...options });
  solveSystem(
    {
      name: 'solve',
      a: triangle,
      isTriangular: true,
      b: sidesIn(both, { shape: out.shape, ...options }),
      out,
    },
    options,
  );
}

/** `b` is as for `solve`. A matrix whose columns aren't independent gives NaN. */
export const leastSquares = defineKernel(import.meta.url, {
  name: 'leastSquares',
  summary: 'Finds the x that brings a x closest to b, for each matrix a, by a QR factorisation.',
  dtypes: FLOATS,
  inputs: [
    { name: 'a', summary: "A row for each observation. Columns that aren't independent give NaN" },
    { name: 'b', summary: 'A value for each row, or several columns of them' },
  ],
  outputs: { out: {} },
  shape({ a, b }) {
    const [rows, columns] = checkMatrices(
      'leastSquares',
      a,
      'Give one variable the shape [rows, 1], and add a column of ones to fit an intercept too.',
    );
    if (rows >= columns) return solutionShape('leastSquares', a, b);
    const remedy = 'With fewer, no one solution is best. Each row is an observation.';
    throw mismatch(
      'ERR_SHAPE',
      'leastSquares input a',
      'at least as many rows as columns',
      `the shape ${describeShape(a)}`,
      remedy,
    );
  },
  run: ({ a, b, out }, options) => fit(batchOf(a), sidesOf(b, a), sidesOf(out, a), options),
  examples: (size) => [
    {
      shapes: { a: [8 + Math.ceil(size / 8), 8], b: [8 + Math.ceil(size / 8)] },
      values: { a: dominant(Infinity, 8) },
    },
    {
      shapes: { a: [Math.ceil(size / 1000), 40, 3], b: [Math.ceil(size / 1000), 40, 2] },
      values: { a: dominant(40, 3) },
    },
  ],
  reference: {
    // The normal equations do for the well-conditioned examples.
    all({ a, b }) {
      const sides = matricesOf(b, a).map(transposed);
      return matricesOf(a)
        .map(transposed)
        .flatMap((columns, index) => {
          const products = (others: number[][]): number[][] =>
            columns.map((column) => others.map((other) => dot(column, other)));
          return eliminated(products(columns), products(sides[index])).flat();
        });
    },
    ulps: 64,
    absolute: 1e-6,
  },
});
