// Products of tiles in shared memory, for the blocked algorithms.
import type { StreamOptions } from '@warpdock/core';
import { deviceFunction, fma, kernel } from '@warpdock/jit';
import { type Float, type FloatArray, type FloatBuffer, LOCALS, type Local, WARP } from './floats.js';

/** A thread computes this many rows and columns of a product. */
export const PATCH = 4;

/** Sets `patch` to the part of leftᵀ right that starts at a row and a column. */
export const multiplyTiles = deviceFunction(
  (patch: Local, left: FloatArray<2>, right: FloatArray<2>, row: number, column: number): void => {
    patch.fill(0);
    for (let start = 0; start < left.length; start += 2) {
      for (let k = start; k < start + 2; k++) {
        for (let i = 0; i < PATCH; i++) {
          const factor = left[k]?.[row + i] ?? 0;
          for (let j = 0; j < PATCH; j++)
            patch[PATCH * i + j] = fma(factor, right[k]?.[column + j] ?? 0, patch[PATCH * i + j]);
        }
      }
    }
  },
  { uses: { PATCH, fma } },
);

/** The columns that a step of a blocked factorisation takes. */
export const PANEL = WARP;
/** Steps count from 1, since jit would compile a kernel apart for an argument of 0. */
export const startOf = deviceFunction((step: number): number => ((step - 1) & 0xffff) * PANEL, {
  uses: { PANEL },
});

export const TILE = 64;
const THREADS = (TILE / PATCH) ** 2;

/** A mask that changes no corner. It tells jit that they are small, and multiples of a panel. */
const ALIGNED = 2 ** 24 - PANEL;

/** The corner of the part of `work` that an update changes, and the row and the column at which that part ends. */
type Corners = [top: number, left: number, bottom: number, right: number];

/**
 * Subtracts the product of a panel's columns and the matching rows from a part of each matrix. The matrices are stored by
 * columns. In a symmetric update those rows are the panel's transpose, and only the lower triangle matters.
 */
export function updateOf(name: string, dtype: Float, isSymmetric: boolean) {
  const Floats = LOCALS[dtype];
  const run = kernel(
    (
      { threadIdx, blockIdx, shared, syncThreads },
      work: FloatArray<3>,
      panels: FloatArray<3>,
      step: number,
      top: number,
      left: number,
      bottom: number,
      right: number,
    ) => {
      if (isSymmetric && blockIdx.y < blockIdx.z) return;
      const start = startOf(step);
      const [matrix, panel] = [work[blockIdx.x], panels[blockIdx.x]];
      const [firstRow, firstColumn] = [
        (top + blockIdx.y * TILE) & ALIGNED,
        (left + blockIdx.z * TILE) & ALIGNED,
      ];
      const [columns, rows] = [shared(dtype, [PANEL, TILE]), shared(dtype, [PANEL, TILE + PATCH])];
      for (let round = 0; round < (PANEL * TILE) / THREADS; round++) {
        const at = round * THREADS + threadIdx.x;
        const [k, i] = [Math.floor(at / TILE), at % TILE];
        columns[k][i] = panel[start + k]?.[firstRow + i] ?? 0;
        if (isSymmetric) rows[k][i] = panel[start + k]?.[firstColumn + i] ?? 0;
        else
          rows[at % PANEL][Math.floor(at / PANEL)] =
            matrix[firstColumn + Math.floor(at / PANEL)]?.[start + (at % PANEL)] ?? 0;
      }
      syncThreads();
      const [row, column] = [
        PATCH * (threadIdx.x % (TILE / PATCH)),
        PATCH * Math.floor(threadIdx.x / (TILE / PATCH)),
      ];
      const patch = new Floats(PATCH * PATCH);
      multiplyTiles(patch, rows, columns, column, row);
      for (let at = 0; at < patch.length; at++)
        patch[at] =
          (matrix[firstColumn + column + Math.floor(at / PATCH)]?.[firstRow + row + (at % PATCH)] ?? 0) -
          patch[at];
      for (let at = 0; at < patch.length; at++) {
        const [j, i] = [firstColumn + column + Math.floor(at / PATCH), firstRow + row + (at % PATCH)];
        if (j < right && firstRow + row < bottom && i < matrix.shape[1]) matrix[j][i] = patch[at];
      }
    },
    {
      name,
      block: THREADS,
      precision: dtype,
      uses: { dtype, isSymmetric, Floats, multiplyTiles, startOf, PANEL, TILE, PATCH, THREADS, ALIGNED },
    },
  );
  return (
    work: FloatBuffer,
    panels: FloatBuffer,
    step: number,
    corners: Corners,
    options: StreamOptions,
  ): void => {
    const [top, left, bottom, right] = corners;
    if (bottom <= top || right <= left) return;
    const grid = [work.shape[0], Math.ceil((bottom - top) / TILE), Math.ceil((right - left) / TILE)];
    // The mask drops the added 1, which spares a second compilation for a corner of 0.
    run(work, panels, step, top + 1, left + 1, bottom, right, { grid, ...options });
  };
}
