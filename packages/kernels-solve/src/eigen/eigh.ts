import type { StreamOptions } from '@warpdock/core';
import { defineKernel } from '@warpdock/core/extend';
import { fma, grid, kernel } from '@warpdock/jit';
import { FLOATS, type Float, type FloatArray, type FloatBuffer } from '../floats.js';
import { planned } from '../planned.js';
import { dominant, dot, eliminated, type Matrix, matricesOf, transposed } from '../reference.js';
import { batchOf, checkSquare } from '../shapes.js';
import { MOST_ROTATED, spectrumByRotations } from './jacobi.js';
import { spectrumByReflections } from './tridiagonal.js';

const largestOf = () =>
  grid(
    ([matrix, at], a: FloatArray<3>) => {
      const row = Math.floor(at / Math.max(1, a.shape[1]));
      const column = at - row * a.shape[1];
      return column > row ? 0 : Math.abs(a[matrix][row][column]);
    },
    { name: 'eigh.scale' },
  ).max;

/** A thread moves one eigenvalue and its vector to their place in the order. */
const sorterOf = (dtype: Float, isByRows: boolean) =>
  kernel(
    (
      { globalIdx },
      found: FloatArray<2>,
      basis: FloatArray<3>,
      scales: FloatArray,
      values: FloatArray<2>,
      vectors: FloatArray<3>,
    ) => {
      const n = Math.max(1, values.shape[1]);
      const [matrix, own] = [Math.floor(globalIdx.x / n), globalIdx.x % n];
      if (matrix >= values.length) return;
      const elementAt = (i: number): number => (isByRows ? basis[matrix][own][i] : basis[matrix][i][own]);
      const value = found[matrix][own];
      let [place, largest, squares, isSound] = [0, 0, 0, Number.isFinite(scales[matrix])];
      for (let i = 0; i < n; i++) {
        const [other, element] = [found[matrix][i], elementAt(i)];
        if (other < value || (other === value && i < own)) place = (place + 1) | 0;
        if (Math.abs(element) > Math.abs(largest)) largest = element;
        squares = fma(element, element, squares);
        isSound &&= !Number.isNaN(other);
      }
      const scale = isSound ? Math.sign(largest) / Math.sqrt(squares) : Number.NaN;
      const column = isSound ? place : own;
      values[matrix][column] = isSound ? value : Number.NaN;
      for (let i = 0; i < n; i++) vectors[matrix][i][column] = elementAt(i) * scale;
    },
    { name: 'eigh.sort', block: 64, precision: dtype, uses: { isByRows, fma } },
  );

function decompose(a: FloatBuffer, values: FloatBuffer, vectors: FloatBuffer, options: StreamOptions): void {
  const { dtype } = a;
  const [count, n] = a.shape;
  const scales = planned(['largest'], largestOf)(a, {
    shape: [count, n * n],
    axis: 1,
    ...options,
  }) as FloatBuffer;
  const found = (n <= MOST_ROTATED[dtype] ? spectrumByRotations : spectrumByReflections)(a, scales, options);
  const sort = planned(['sort', dtype, found.isByRows], () => sorterOf(dtype, found.isByRows));
  sort(found.values, found.vectors, scales, values, vectors, { threads: count * n, ...options });
}

/** By Rayleigh's iteration, which finds each eigenvalue of a matrix whose diagonal is ascending and far outweighs the rest. */
function eigenpairsOf(lower: Matrix): { value: number; vector: number[] }[] {
  const a = lower.map((row, i) => row.map((value, j) => (j > i ? lower[j][i] : value)));
  return a.map((row, own) => {
    let [value, vector] = [row[own], row.map((_, i) => Number(i === own))];
    for (let round = 0; round < 5; round++) {
      const shifted = a.map((row, i) => row.map((element, j) => element - (i === j ? value + 1e-9 : 0)));
      const next = eliminated(shifted, transposed([vector])).flat();
      vector = next.map((element) => (element * Math.sign(next[own])) / Math.hypot(...next));
      value = dot(
        vector,
        a.map((row) => dot(row, vector)),
      );
    }
    return { value, vector };
  });
}

/**
 * As in NumPy, only the lower triangle is read, the values ascend, and the vectors are columns. The largest element of each
 * vector is positive.
 */
export const eigh = defineKernel(import.meta.url, {
  name: 'eigh',
  summary: 'Gives the eigenvalues and the eigenvectors of each symmetric matrix.',
  dtypes: FLOATS,
  inputs: [{ name: 'a', summary: 'Only the lower triangle is read' }],
  outputs: {
    values: { summary: 'They ascend' },
    vectors: { summary: 'Each column is the vector of one value' },
  },
  shape: ({ a }) => ({ values: checkSquare('eigh', a).slice(0, -1), vectors: a }),
  run({ a, values, vectors }, options) {
    decompose(batchOf(a), values.reshape([-1, a.shape[a.shape.length - 1]]), batchOf(vectors), options);
  },
  examples: (size) => [{ shapes: { a: [Math.ceil(size / 25), 5, 5] }, values: { a: dominant(5, 5, 0) } }],
  reference: {
    all({ a }) {
      const all = matricesOf(a).map(eigenpairsOf);
      return {
        values: all.flat().map(({ value }) => value),
        vectors: all.flatMap((pairs) => transposed(pairs.map(({ vector }) => vector)).flat()),
      };
    },
    ulps: 8,
    absolute: 1e-6,
  },
});
