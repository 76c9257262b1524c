// Cuppen's divide and conquer for tridiagonal matrices whose elements are not far above 1.
//
// Cutting a matrix in two leaves a correction of rank one. In the eigenvectors of the halves, the whole is therefore a diagonal
// matrix of poles plus strength × z zᵀ. This starts with every cut made, and each level joins neighbouring parts.
import type { StreamOptions } from '@warpdock/core';
import { grid, kernel } from '@warpdock/jit';
import { type Float, type FloatArray, type FloatBuffer, LOCALS } from '../floats.js';
import { planned } from '../planned.js';
import { multiplyTiles, PANEL, PATCH, TILE } from '../tiles.js';
import { FIELDS, joinerOf } from './secular.js';

const THREADS = (TILE / PATCH) ** 2;

function kernelsOf(dtype: Float) {
  const Floats = LOCALS[dtype];
  return {
    cut: grid(
      ([matrix, i], bands: FloatArray<3>) =>
        bands[matrix][0][i] - Math.abs(bands[matrix][1][i - 1] ?? 0) - Math.abs(bands[matrix][1][i]),
      { name: 'eigh.cut', precision: 'float64', to: 'float64' },
    ),
    identity: grid(([, i, j]) => Number(i === j), { name: 'eigh.cut', to: dtype }),
    // Each part's vectors are combinations of its halves'. Only the blocks on the diagonal are read, and only their tiles written.
    combine: kernel(
      (
        { threadIdx, blockIdx, shared, syncThreads },
        mixes: FloatArray<3>,
        halves: FloatArray<3>,
        out: FloatArray<3>,
        half: number,
      ) => {
        const startOf = (index: number, size: number): number => (index & -size) | 0;
        const top = blockIdx.y * TILE;
        const left = (startOf(top, Math.max(2 * half, TILE)) + blockIdx.z * TILE) | 0;
        const [weights, rows] = [shared(dtype, [PANEL, TILE]), shared(dtype, [PANEL, TILE])];
        const [row, column] = [
          PATCH * Math.floor(threadIdx.x / (TILE / PATCH)),
          PATCH * (threadIdx.x % (TILE / PATCH)),
        ];
        const [patch, totals] = [new Floats(PATCH * PATCH), new Floats(PATCH * PATCH)];
        const n = out.shape[1];
        if (left >= n) return;
        const first = startOf(left, Math.max(half, TILE));
        for (let start = first; start < Math.min(n, first + Math.max(half, TILE)); start += PANEL) {
          syncThreads();
          for (let round = 0; round < PANEL; round += THREADS / TILE) {
            const [k, i] = [round + Math.floor(threadIdx.x / TILE), threadIdx.x % TILE];
            const j = (start + k) | 0;
            weights[k][i] = (j ^ (top + i)) < 2 * half ? (mixes[blockIdx.x][j]?.[top + i] ?? 0) : 0;
            rows[k][i] = (j ^ (left + i)) < half ? (halves[blockIdx.x][j]?.[(left + i) | 0] ?? 0) : 0;
          }
          syncThreads();
          multiplyTiles(patch, weights, rows, row, column);
          for (let at = 0; at < patch.length; at++) totals[at] += patch[at];
        }
        for (let at = 0; at < patch.length; at++) {
          const [i, j] = [top + row + Math.floor(at / PATCH), (left + column + (at % PATCH)) | 0];
          if (i < n && j < n) out[blockIdx.x][i][j] = totals[at];
        }
      },
      {
        name: 'eigh.combine',
        block: THREADS,
        precision: dtype,
        uses: { dtype, Floats, multiplyTiles, PANEL, PATCH, TILE, THREADS },
      },
    ),
  };
}

/**
 * The first two rows of each of `bands` are a diagonal, and the elements beside it with a zero at their end. The values are
 * float64, in no order, and the vectors are rows.
 */
export function divideAndConquer(
  bands: FloatBuffer,
  options: StreamOptions,
): { values: FloatBuffer; vectors: FloatBuffer } {
  const { context, dtype } = bands;
  const [count, , n] = bands.shape;
  const { cut, identity, combine } = planned(['divide', dtype], () => kernelsOf(dtype));
  const { arrange, deflate, solve, weigh, mix } = planned(['secular', dtype], () => joinerOf(dtype));
  const shape = [count, n, n];
  const values = cut(bands, { shape: [count, n], ...options });
  const [entries, mixes] = [
    context.empty('float64', [count, n, FIELDS], options),
    context.empty(dtype, shape, options),
  ];
  let [vectors, next]: FloatBuffer[] = [
    identity({ context, shape, ...options }),
    context.empty(dtype, shape, options),
  ];
  const forEach = { threads: [count, n], ...options };
  for (let half = 1; half < n; half *= 2) {
    arrange(values, vectors, bands, entries, half, forEach);
    deflate(bands, entries, half, { threads: [count, Math.ceil(n / half / 2)], ...options });
    solve(bands, entries, values, half, forEach);
    weigh(entries, half, forEach);
    mix(entries, mixes, half, forEach);
    combine(mixes, vectors, next, half, {
      grid: [count, Math.ceil(n / TILE), Math.ceil((2 * half) / TILE)],
      ...options,
    });
    [vectors, next] = [next, vectors];
  }
  return { values, vectors };
}
