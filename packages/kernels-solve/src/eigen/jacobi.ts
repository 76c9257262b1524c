// Jacobi's method on small symmetric matrices, in registers.
//
// The indices stand in a line. A step rotates them in neighbouring pairs, which start at the first index and at the second by turns,
// and the two of each pair change places. So `size` steps bring every pair together, and leave the line reversed. Each lane of a team
// holds the columns of one pair, and two rows of the vectors.
import type { StreamOptions } from '@warpdock/core';
import { fma, kernel } from '@warpdock/jit';
import {
  EPSILON,
  type Float,
  type FloatArray,
  type FloatBuffer,
  LOCALS,
  type Local,
  powerOfTwoFrom,
} from '../floats.js';
import { planned } from '../planned.js';
import type { Spectrum } from './spectrum.js';

/** The largest matrices for which a thread has enough registers. */
export const MOST_ROTATED: Record<Float, number> = { float32: 32, float64: 24 };
const THREADS = 64;
/** Convergence is quadratic in the end, so this only rules out an endless loop. */
const MOST_SWEEPS = 60;

function kernelOf(dtype: Float, size: number) {
  const half = size / 2;
  const [team, tolerance, Floats] = [powerOfTwoFrom(half), EPSILON[dtype] / 4, LOCALS[dtype]];

  const run = kernel(
    (thread, given: FloatArray<3>, scales: FloatArray, values: FloatArray<2>, vectors: FloatArray<3>) => {
      const { globalIdx, lane, shuffle, ballot } = thread;
      const [matrix, own] = [Math.floor(globalIdx.x / team), lane % team];
      // A column has a zero on the diagonal, and that element at its end, where the index is a constant.
      const [left, right] = [new Floats(size + 1), new Floats(size + 1)];
      const [upper, lower] = [new Floats(size), new Floats(size)];
      const load = (column: Local, row: Local, j: number): void => {
        const elementAt = (i: number): number => given[matrix]?.[Math.max(i, j)]?.[Math.min(i, j)] ?? 0;
        for (let i = 0; i < size; i++) [column[i], row[i]] = [i === j ? 0 : elementAt(i), Number(i === j)];
        column[size] = elementAt(j);
      };
      load(left, upper, 2 * own);
      load(right, lower, 2 * own + 1);

      /** Rotates two elements by three shears, so that a small angle makes only a small error, and exchanges them. */
      const turn = (
        [sine, shear]: readonly number[],
        first: Local,
        i: number,
        second: Local,
        j: number,
      ): void => {
        const sheared = fma(-shear, second[j], first[i]);
        first[i] = fma(sine, sheared, second[j]);
        second[j] = fma(-shear, first[i], sheared);
      };
      const least = tolerance * (scales[matrix] ?? 0);
      const step = (start: number): void => {
        let off = 0;
        for (let k = 0; k < half - start; k++) {
          const at = start + 2 * k;
          if (k === own) [off, left[at + 1], right[at]] = [left[at + 1], 0, 0];
        }
        const [p, q, isLarge] = [left[size], right[size], Math.abs(off) > least];
        const ratio = (0.5 * q - 0.5 * p) / (isLarge ? off : 1);
        const tangent = 1 / (ratio + (ratio < 0 ? -1 : 1) * Math.sqrt(fma(ratio, ratio, 1)));
        const secant = Math.sqrt(fma(tangent, tangent, 1));
        // Zeros are chosen only now, since a card's division takes a slow path for them.
        const rotation = isLarge ? [tangent / secant, tangent / (1 + secant)] : [0, 0];
        [left[size], right[size]] = isLarge ? [fma(tangent, off, q), fma(-tangent, off, p)] : [q, p];
        for (let k = 0; k < size; k++) turn(rotation, left, k, right, k);
        for (let k = 0; k < half - start; k++) {
          const [other, at] = [shuffle(rotation, lane - own + k), start + 2 * k];
          for (const line of [left, right, upper, lower]) turn(other, line, at, line, at + 1);
        }
      };

      const isLast = own === half - 1;
      const [next, previous] = [isLast ? lane - own : lane + 1, own === 0 ? lane + half - 1 : lane - 1];
      let isReversed = false;
      for (let sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        let isNeeded = false;
        for (let k = 0; k < size; k++) isNeeded ||= Math.abs(left[k]) > least || Math.abs(right[k]) > least;
        if (ballot(isNeeded && own < half) === 0) break;
        for (let round = 0; round < half; round++) {
          step(0);
          for (let k = 0; k <= size; k++) [left[k], right[k]] = [right[k], shuffle(left[k], next)];
          step(1);
          // The last lane has held the two ends of the line, which are no pair and keep their places.
          for (let k = 0; k <= size; k++)
            [left[k], right[k]] = [
              shuffle(isLast ? left[k] : right[k], previous),
              isLast ? right[k] : left[k],
            ];
        }
        isReversed = !isReversed;
      }

      if (matrix >= values.length || own >= half) return;
      const store = (column: Local, row: Local, j: number): void => {
        const index = isReversed ? size - 1 - j : j;
        if (index < values.shape[1]) values[matrix][index] = column[size];
        for (let k = 0; k < size; k++) vectors[matrix][j][k] = isReversed ? row[size - 1 - k] : row[k];
      };
      store(left, upper, 2 * own);
      store(right, lower, 2 * own + 1);
    },
    {
      name: 'eigh.rotate',
      block: THREADS,
      precision: dtype,
      uses: { size, half, team, tolerance, Floats, MOST_SWEEPS, fma },
    },
  );
  return { run, team };
}

/** `scales` has the largest magnitude in each matrix. */
export function spectrumByRotations(a: FloatBuffer, scales: FloatBuffer, options: StreamOptions): Spectrum {
  const { context, dtype } = a;
  const [count, n] = a.shape;
  // Rows and columns of zeros are never rotated, so they can make up the size.
  const size = Math.max(4, n + (n % 2));
  const { run, team } = planned(['jacobi', dtype, size], () => kernelOf(dtype, size));
  const [values, vectors] = [
    context.empty(dtype, [count, n], options),
    context.empty(dtype, [count, size, size], options),
  ];
  run(a, scales, values, vectors, { threads: count * team, ...options });
  return { values, vectors, isByRows: false };
}
