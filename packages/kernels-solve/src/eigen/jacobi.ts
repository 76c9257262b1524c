// Jacobi's method on small symmetric matrices, in registers.
//
// Lane i of a team holds the columns i and half + i of its matrix, and those rows of the vectors. Each round rotates those two
// indices, in all lanes at once. It then moves the indices round a ring, as players move in a tournament, so that a sweep of rounds
// brings every pair together and everyone back home.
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
  // Each index takes the place of the one before it here, and the first stays where it is.
  const tops = Array.from({ length: half - 1 }, (_, k) => half - 1 - k);
  const ring = [...tops, ...Array.from({ length: half }, (_, k) => half + k)];

  const run = kernel(
    (thread, given: FloatArray<3>, scales: FloatArray, values: FloatArray<2>, vectors: FloatArray<3>) => {
      const { globalIdx, lane, shuffle, ballot } = thread;
      const [matrix, own] = [Math.floor(globalIdx.x / team), lane % team];
      const [left, right, upper, lower] = [
        new Floats(size),
        new Floats(size),
        new Floats(size),
        new Floats(size),
      ];
      const elementAt = (i: number, j: number): number =>
        given[matrix]?.[Math.max(i, j)]?.[Math.min(i, j)] ?? 0;
      for (let k = 0; k < size; k++) {
        if (own < half) [left[k], right[k]] = [elementAt(k, own), elementAt(k, half + own)];
        [upper[k], lower[k]] = [Number(k === own), Number(k === half + own)];
      }
      const ownOf = (column: Local, first: number): number => {
        let value = 0;
        for (let k = 0; k < half; k++) value = k === own ? column[first + k] : value;
        return value;
      };
      /** In this form, a small rotation makes only a small error. */
      const turn = (
        [sine, rest]: readonly number[],
        first: Local,
        i: number,
        second: Local,
        j: number,
      ): void => {
        const [p, q] = [first[i], second[j]];
        first[i] = fma(-sine, fma(rest, p, q), p);
        second[j] = fma(sine, fma(-rest, q, p), q);
      };

      const least = tolerance * (scales[matrix] ?? 0);
      let hasRotated = true;
      for (let sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        let isNeeded = false;
        for (let k = 0; k < size; k++)
          isNeeded ||=
            (k !== own && Math.abs(left[k]) > least) || (k !== half + own && Math.abs(right[k]) > least);
        // Rounding can leave an element just above the limit, while its mirror image is below.
        if (ballot(isNeeded && own < half) === 0 || ballot(hasRotated && own < half) === 0) break;
        hasRotated = false;
        for (let round = 1; round < size; round++) {
          const [p, q, off] = [ownOf(left, 0), ownOf(right, half), ownOf(left, half)];
          const isLarge = Math.abs(off) > least;
          const ratio = (0.5 * q - 0.5 * p) / (isLarge ? off : 1);
          const tangent = 1 / (ratio + (ratio < 0 ? -1 : 1) * Math.sqrt(fma(ratio, ratio, 1)));
          const secant = Math.sqrt(fma(tangent, tangent, 1));
          // Zeros are chosen only now, since a card's division takes a slow path for them.
          const rotation = isLarge ? [tangent / secant, tangent / (1 + secant)] : [0, 0];
          hasRotated ||= isLarge;
          for (let k = 0; k < size; k++) turn(rotation, left, k, right, k);
          for (let k = 0; k < half; k++) {
            const other = shuffle(rotation, lane - own + k);
            for (const line of [left, right, upper, lower]) turn(other, line, k, line, half + k);
            if (isLarge && k === own)
              [left[k], left[half + k], right[k], right[half + k]] = [
                fma(-tangent, off, p),
                0,
                0,
                fma(tangent, off, q),
              ];
          }

          for (let k = 0; k < size; k++) {
            const [fromBefore, fromAfter] = [
              shuffle(own === 0 ? right[k] : left[k], lane - 1),
              shuffle(right[k], lane + 1),
            ];
            [left[k], right[k]] = [own === 0 ? left[k] : fromBefore, own === half - 1 ? left[k] : fromAfter];
          }
          for (const line of [left, right, upper, lower]) {
            const first = line[ring[0]];
            for (let k = 1; k < ring.length; k++) line[ring[k - 1]] = line[ring[k]];
            line[ring[ring.length - 1]] = first;
          }
        }
      }

      if (matrix >= values.length || own >= half) return;
      if (own < values.shape[1]) values[matrix][own] = ownOf(left, 0);
      if (half + own < values.shape[1]) values[matrix][half + own] = ownOf(right, half);
      for (let k = 0; k < size; k++)
        [vectors[matrix][own][k], vectors[matrix][half + own][k]] = [upper[k], lower[k]];
    },
    {
      name: 'eigh.rotate',
      block: THREADS,
      precision: dtype,
      uses: { size, half, team, ring, tolerance, Floats, MOST_SWEEPS, fma },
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
