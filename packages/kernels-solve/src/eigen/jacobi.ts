// Jacobi's method on small symmetric matrices in shared memory.
//
// Each round rotates index i with index half + i, for all i at once, with a thread for each 2 × 2 part. It then moves the indices
// round a ring, as players move in a tournament, so that a sweep of rounds brings every pair together and everyone back home.
import type { StreamOptions } from '@warpdock/core';
import { sizeOf } from '@warpdock/core/extend';
import { fma, kernel } from '@warpdock/jit';
import { EPSILON, type Float, type FloatArray, type FloatBuffer } from '../floats.js';
import { planned } from '../planned.js';
import type { Spectrum } from './spectrum.js';

/** The largest matrices that fit in any card's shared memory, beside their vectors. */
export const MOST_ROTATED: Record<Float, number> = { float32: 64, float64: 48 };
const USUAL_THREADS = 128;
/** Convergence is quadratic in the end, so this only rules out an endless loop. */
const MOST_SWEEPS = 60;

function kernelOf(dtype: Float, size: number) {
  const half = size / 2;
  const team = half * half;
  const teams = Math.max(1, Math.floor(USUAL_THREADS / team));
  // This puts the rows that a warp reads together in different banks.
  const pitch = half * sizeOf(dtype) < 128 ? size + half : size;
  const tolerance = EPSILON[dtype] / 8;

  const run = kernel(
    (thread, given: FloatArray<3>, scales: FloatArray, values: FloatArray<2>, vectors: FloatArray<3>) => {
      const { threadIdx, blockIdx, shared, syncThreads, blockMax } = thread;
      const slot = Math.floor(threadIdx.x / team);
      const matrix = blockIdx.x * teams + slot;
      const [i, j] = [Math.floor(threadIdx.x / half) % half, threadIdx.x % half];
      const [matrices, products] = [shared(dtype, [teams, size, pitch]), shared(dtype, [teams, size, pitch])];
      const turns = shared(dtype, [teams, half, 4]);
      const [a, v] = [matrices[slot], products[slot]];
      const eachOwn = (visit: (row: number, column: number) => void): void => {
        for (const row of [i, half + i]) for (const column of [j, half + j]) visit(row, column);
      };
      eachOwn((row, column) => {
        a[row][column] = given[matrix]?.[Math.max(row, column)]?.[Math.min(row, column)] ?? 0;
        v[row][column] = Number(row === column);
      });

      const nextTop = (k: number): number => (k === 0 ? 0 : k < half - 1 ? k + 1 : size - 1);
      const nextBottom = (k: number): number => Math.min(size - 1, k === 0 ? 1 : half + k - 1);
      const [top, bottom, left, right] = [nextTop(i), nextBottom(i), nextTop(j), nextBottom(j)];
      /** Rotates two numbers. In this form a small rotation makes only a small error. */
      const turn = ([sine, rest]: readonly number[], p: number, q: number): readonly number[] => [
        fma(-sine, fma(rest, p, q), p),
        fma(sine, fma(-rest, q, p), q),
      ];
      const least = tolerance * (scales[matrix] ?? 0);
      const isLarge = (row: number, column: number): boolean =>
        row > column && Math.abs(a[row][column]) > least;
      // The first threads work out the rotations of all the block's matrices, so that the other warps needn't.
      const chooser = Math.floor(threadIdx.x / half) % teams;
      const chosenLeast = tolerance * (scales[blockIdx.x * teams + chooser] ?? 0);

      for (let count = 0; count < MOST_SWEEPS; count++) {
        const isNeeded = isLarge(i, j) || isLarge(half + i, j) || isLarge(half + i, half + j);
        if (blockMax(Number(isNeeded)) === 0) break;
        for (let step = 1; step < size; step++) {
          const [topLeft, topRight, bottomLeft, bottomRight] = [
            a[i][j],
            a[i][half + j],
            a[half + i][j],
            a[half + i][half + j],
          ];
          const [first, second] = [
            [v[i][j], v[i][half + j]],
            [v[half + i][j], v[half + i][half + j]],
          ];
          if (threadIdx.x < teams * half) {
            const own = matrices[chooser];
            const off = own[half + j][j];
            const ratio = (0.5 * own[half + j][half + j] - 0.5 * own[j][j]) / off;
            const signed = ratio + (ratio < 0 ? -1 : 1) * Math.sqrt(fma(ratio, ratio, 1));
            const tangent = Math.abs(off) > chosenLeast ? 1 / signed : 0;
            const secant = Math.sqrt(fma(tangent, tangent, 1));
            const result = turns[chooser][j];
            [result[0], result[1], result[2]] = [tangent / secant, tangent / (1 + secant), tangent * off];
          }
          syncThreads();
          const [ofRows, ofColumns] = [turns[slot][i], turns[slot][j]];
          const [rows, columns] = [
            [ofRows[0], ofRows[1]],
            [ofColumns[0], ofColumns[1]],
          ];
          const [upper, lower] = [turn(columns, topLeft, topRight), turn(columns, bottomLeft, bottomRight)];
          let [before, after] = [turn(rows, upper[0], lower[0]), turn(rows, upper[1], lower[1])];
          if (i === j && rows[0] !== 0)
            [before, after] = [
              [topLeft - ofRows[2], 0],
              [0, bottomRight + ofRows[2]],
            ];
          [a[top][left], a[bottom][left], a[top][right], a[bottom][right]] = [
            before[0],
            before[1],
            after[0],
            after[1],
          ];
          [v[i][left], v[i][right]] = turn(columns, first[0], first[1]);
          [v[half + i][left], v[half + i][right]] = turn(columns, second[0], second[1]);
          syncThreads();
        }
      }

      eachOwn((row, column) => {
        if (matrix >= values.length || column >= values.shape[1]) return;
        vectors[matrix][row][column] = v[row][column];
        if (row === column) values[matrix][row] = a[row][row];
      });
    },
    {
      name: 'eigh.rotate',
      block: teams * team,
      precision: dtype,
      uses: { dtype, size, half, team, teams, pitch, tolerance, MOST_SWEEPS, fma },
    },
  );
  return { run, teams };
}

/** `scales` has the largest magnitude in each matrix. */
export function spectrumByRotations(a: FloatBuffer, scales: FloatBuffer, options: StreamOptions): Spectrum {
  const { context, dtype } = a;
  const [count, n] = a.shape;
  // Rows and columns of zeros are never rotated, so they can make up the size.
  const size = Math.max(4, n + (n % 2));
  const { run, teams } = planned(['jacobi', dtype, size], () => kernelOf(dtype, size));
  const [values, vectors] = [
    context.empty(dtype, [count, n], options),
    context.empty(dtype, [count, size, size], options),
  ];
  run(a, scales, values, vectors, { ...options, grid: Math.ceil(count / teams) });
  return { values, vectors, isByRows: false };
}
