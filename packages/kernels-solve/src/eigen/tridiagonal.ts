// The eigenvectors of large matrices. Reflections make each one tridiagonal, and afterwards bring that matrix's vectors back.
import type { StreamOptions } from '@warpdock/core';
import { deviceFunction, fma, grid, kernel } from '@warpdock/jit';
import { type Float, type FloatArray, type FloatBuffer, LOCALS, WARP } from '../floats.js';
import { planned } from '../planned.js';
import { normOf, reflectionOf } from '../reflection.js';
import { sumOver } from '../together.js';
import { divideAndConquer } from './divide.js';
import { BESIDE, DIAGONAL, PRODUCT, rowsTogetherOn, W, WEIGHT } from './reduction.js';
import { restore } from './restore.js';
import type { Spectrum } from './spectrum.js';

const THREADS = 256;

/** A power of two near a matrix's largest magnitude. The matrix is divided by it, which rounds nothing. */
const unitOf = deviceFunction((scale: number): number =>
  scale > 0 ? 2 ** Math.min(1023, Math.floor(Math.log2(scale))) : 1,
);

function kernelsOf(dtype: Float, together: number) {
  const [norm, Floats] = [normOf(dtype), LOCALS[dtype]];
  const uses = {
    together,
    Floats,
    norm,
    reflectionOf,
    sumOver,
    unitOf,
    DIAGONAL,
    BESIDE,
    WEIGHT,
    PRODUCT,
    W,
    THREADS,
    WARP,
    fma,
  };
  const options = { precision: dtype, uses };
  return {
    unitsOf: grid(([matrix], scales: FloatArray) => unitOf(scales[matrix]), {
      name: 'eigh.scale',
      precision: 'float64',
      to: dtype,
      uses,
    }),
    load: grid(
      ([matrix, i, j], a: FloatArray<3>, units: FloatArray) =>
        a[matrix][Math.max(i, j)][Math.min(i, j)] / units[matrix],
      { ...options, name: 'eigh.load', to: dtype },
    ),
    // A block brings a row up to date with the reflection before, and replaces it with the vector of the next.
    reflect: kernel(
      (thread, work: FloatArray<3>, tables: FloatArray<3>, step: number) => {
        const { threadIdx, blockIdx } = thread;
        const [matrix, table, k] = [work[blockIdx.x], tables[blockIdx.x], step - 1];
        const vAt = (i: number): number => matrix[k - 1]?.[i] ?? 0;
        const productAt = (i: number): number => (k > 0 && i >= k ? (table[PRODUCT][i] ?? 0) : 0);
        const shift =
          -0.5 *
          (table[WEIGHT][k - 1] ?? 0) *
          sumOver(thread, k, matrix.length, (i, total) => fma(productAt(i), vAt(i), total));
        const wAt = (i: number): number => fma(shift, vAt(i), productAt(i));
        const [ownV, ownW] = [vAt(k), wAt(k)];
        const rowAt = (i: number): number => (matrix[k][i] ?? 0) - (ownV * wAt(i) + ownW * vAt(i));
        const [diagonal, first] = [rowAt(k), rowAt(k + 1)];
        const size = norm((by) =>
          sumOver(thread, k + 1, matrix.length, (i, total) => fma(rowAt(i) * by, rowAt(i) * by, total)),
        );
        const reflection = reflectionOf(first, size);
        for (let i = threadIdx.x; i < matrix.length; i += THREADS) {
          table[W][i] = wAt(i);
          matrix[k][i] = i > k + 1 ? rowAt(i) * size.scale * reflection.share : Number(i === k + 1);
        }
        if (threadIdx.x > 0) return;
        [table[DIAGONAL][k], table[BESIDE][k], table[WEIGHT][k]] = [
          diagonal,
          reflection.diagonal,
          reflection.weight,
        ];
      },
      { ...options, name: 'eigh.reflect', block: THREADS },
    ),
    // A warp brings some later rows up to date in the same way, and multiplies them by the new vector.
    multiply: kernel(
      ({ blockIdx, globalIdx, lane, warpSum }, work: FloatArray<3>, tables: FloatArray<3>, step: number) => {
        const [matrix, table] = [work[blockIdx.x], tables[blockIdx.x]];
        const top = (step + together * Math.floor(globalIdx.y / WARP)) | 0;
        if (top >= matrix.length) return;
        const [v, w] = [matrix[step - 2], table[W]];
        const [ownV, ownW, totals] = [new Floats(together), new Floats(together), new Floats(together)];
        for (let i = 0; i < together; i++) [ownV[i], ownW[i]] = [v?.[top + i] ?? 0, w[top + i] ?? 0];
        // The new vector starts with zeros, so the loop may start at a whole line of the cache.
        for (let j = ((step & -WARP) + lane) | 0; j < matrix.shape[1]; j += WARP) {
          const [otherV, otherW, factor] = [v?.[j] ?? 0, w[j] ?? 0, matrix[step - 1][j] ?? 0];
          for (let i = 0; i < together; i++) {
            const value = (matrix[top + i]?.[j] ?? 0) - (ownV[i] * otherW + ownW[i] * otherV);
            if (i === 0 || top + i < matrix.length) matrix[top + i][j] = value;
            totals[i] = fma(value, factor, totals[i]);
          }
        }
        for (let i = 0; i < together; i++) {
          const total = warpSum(totals[i]);
          if (lane === 0 && top + i < matrix.length)
            table[PRODUCT][top + i] = table[WEIGHT][step - 1] * total;
        }
      },
      { ...options, name: 'eigh.multiply', block: [1, THREADS] },
    ),
    unscaled: grid(
      ([matrix, i], values: FloatArray<2>, units: FloatArray) => values[matrix][i] * units[matrix],
      {
        name: 'eigh.scale',
        to: dtype,
      },
    ),
  };
}

/** `scales` has the largest magnitude in each matrix. */
export function spectrumByReflections(a: FloatBuffer, scales: FloatBuffer, options: StreamOptions): Spectrum {
  const { context, dtype } = a;
  const [count, n] = a.shape;
  const together = rowsTogetherOn(context);
  const { unitsOf, load, reflect, multiply, unscaled } = planned(['tridiagonal', dtype, together], () =>
    kernelsOf(dtype, together),
  );
  const units = unitsOf(scales, options);
  const [work, tables] = [load(a, units, options), context.empty(dtype, [count, W + 1, n], options)];
  for (let step = 1; step <= n; step++) {
    reflect(work, tables, step, { grid: count, ...options });
    multiply(work, tables, step, { threads: [count, Math.ceil((n - step) / together) * WARP], ...options });
  }

  const { values, vectors } = divideAndConquer(tables, options);
  restore(work, tables, vectors, options);
  return { values: unscaled(values, units, options), vectors, isByRows: true };
}
