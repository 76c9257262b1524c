// The eigenvectors of large matrices. Reflections make each one tridiagonal, and afterwards bring that matrix's vectors back.
import type { StreamOptions } from '@warpdock/core';
import { deviceFunction, fma, grid, kernel } from '@warpdock/jit';
import { type Float, type FloatArray, type FloatBuffer, LOCALS, powerOfTwoFrom, WARP } from '../floats.js';
import { planned } from '../planned.js';
import { normOf, reflectionOf } from '../reflection.js';
import { sumOver } from '../together.js';
import { divideAndConquer } from './divide.js';
import type { Spectrum } from './spectrum.js';

const THREADS = 256;
/** The rows of a table. A reflection with the vector v takes v wᵀ + w vᵀ from the matrix, and w follows from the product with v. */
const [DIAGONAL, BESIDE, WEIGHT, PRODUCT, W] = [0, 1, 2, 3, 4];

/** A power of two near a matrix's largest magnitude. The matrix is divided by it, which rounds nothing. */
const unitOf = deviceFunction((scale: number): number =>
  scale > 0 ? 2 ** Math.min(1023, Math.floor(Math.log2(scale))) : 1,
);

function kernelsOf(dtype: Float) {
  const norm = normOf(dtype);
  const uses = {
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
    // A warp brings a later row up to date in the same way, and multiplies it by the new vector.
    multiply: kernel(
      ({ blockIdx, globalIdx, lane, warpSum }, work: FloatArray<3>, tables: FloatArray<3>, step: number) => {
        const [matrix, table] = [work[blockIdx.x], tables[blockIdx.x]];
        const i = (step + Math.floor(globalIdx.y / WARP)) | 0;
        if (i >= matrix.length) return;
        const [row, v, w] = [matrix[i], matrix[step - 2], table[W]];
        const [ownV, ownW] = [v?.[i] ?? 0, w[i]];
        let total = 0;
        for (let j = (step + lane) | 0; j < row.length; j += WARP) {
          const [value, factor] = [
            (row[j] ?? 0) - (ownV * (w[j] ?? 0) + ownW * (v?.[j] ?? 0)),
            matrix[step - 1][j] ?? 0,
          ];
          row[j] = value;
          total = fma(value, factor, total);
        }
        total = warpSum(total);
        if (lane === 0) table[PRODUCT][i] = table[WEIGHT][step - 1] * total;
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

/** A block holds one vector in its registers, and applies every reflection to it. */
function restorerOf(dtype: Float, threads: number, each: number) {
  const Floats = LOCALS[dtype];
  return kernel(
    (
      { threadIdx, blockIdx, blockSum },
      work: FloatArray<3>,
      tables: FloatArray<3>,
      vectors: FloatArray<3>,
    ) => {
      const vector = vectors[blockIdx.x][blockIdx.y];
      const [own, v] = [new Floats(each), new Floats(each)];
      for (let i = 0; i < each; i++) own[i] = vector[i * threads + threadIdx.x] ?? 0;
      for (let k = vector.length - 2; k >= 0; k--) {
        let total = 0;
        for (let i = 0; i < each; i++) {
          v[i] = work[blockIdx.x][k][i * threads + threadIdx.x] ?? 0;
          total = fma(v[i], own[i], total);
        }
        const share = -tables[blockIdx.x][WEIGHT][k] * blockSum(total);
        for (let i = 0; i < each; i++) own[i] = fma(share, v[i], own[i]);
      }
      for (let i = 0; i < each; i++)
        if (i * threads + threadIdx.x < vector.length) vector[i * threads + threadIdx.x] = own[i];
    },
    { name: 'eigh.restore', block: threads, precision: dtype, uses: { threads, each, Floats, WEIGHT, fma } },
  );
}

/** `scales` has the largest magnitude in each matrix. */
export function spectrumByReflections(a: FloatBuffer, scales: FloatBuffer, options: StreamOptions): Spectrum {
  const { context, dtype } = a;
  const [count, n] = a.shape;
  const { unitsOf, load, reflect, multiply, unscaled } = planned(['tridiagonal', dtype], () =>
    kernelsOf(dtype),
  );
  const units = unitsOf(scales, options);
  const [work, tables] = [load(a, units, options), context.empty(dtype, [count, W + 1, n], options)];
  for (let step = 1; step <= n; step++) {
    reflect(work, tables, step, { grid: count, ...options });
    multiply(work, tables, step, { threads: [count, (n - step) * WARP], ...options });
  }

  const { values, vectors } = divideAndConquer(tables, options);
  const threads = Math.min(2 * THREADS, Math.max(WARP, powerOfTwoFrom(n / 16)));
  const each = 4 * Math.ceil(n / threads / 4);
  planned(['restore', dtype, threads, each], () => restorerOf(dtype, threads, each))(work, tables, vectors, {
    grid: [count, n],
    ...options,
  });
  return { values: unscaled(values, units, options), vectors, isByRows: true };
}
