// The triangle R of matrices with many columns, for their number of rows. Each launch reflects one column, with a block for each later one.
import type { StreamOptions } from '@warpdock/core';
import { sizeOf } from '@warpdock/core/extend';
import { fma, grid, kernel } from '@warpdock/jit';
import type { Float, FloatArray, FloatBuffer } from '../floats.js';
import { planned } from '../planned.js';
import { normOf, reflectionOf } from '../reflection.js';
import { sumOver } from '../together.js';

const THREADS = 256;
const [LAUNCH_MICROSECONDS, ROWS_A_MICROSECOND, BYTES_A_MICROSECOND] = [8, 600, 1e6];

function kernelsOf(dtype: Float) {
  const norm = normOf(dtype);
  return {
    load: grid(
      ([matrix, column, row], a: FloatArray<3>, b: FloatArray<3>) =>
        column < a.shape[2] ? a[matrix][row][column] : b[matrix][row][column - a.shape[2]],
      { name: 'leastSquares.load', to: dtype },
    ),
    reflect: kernel(
      (thread, work: FloatArray<3>, out: FloatArray<3>, k: number) => {
        const { threadIdx, blockIdx } = thread;
        const [width, rows] = [Math.max(1, work.shape[1]), work.shape[2]];
        const [matrix, index] = [Math.floor(blockIdx.x / width), blockIdx.x % width];
        const [vector, column] = [work[matrix][k], work[matrix][index]];
        let entry = 0;
        if (index >= k) {
          const size = norm((by) =>
            sumOver(thread, k, rows, (i, total) => fma(vector[i] * by, vector[i] * by, total)),
          );
          const reflection = reflectionOf(vector[k], size);
          const vectorOf = (element: number): number => element * size.scale * reflection.share;
          entry = reflection.diagonal;
          if (index > k) {
            const share =
              -reflection.weight *
              (column[k] +
                sumOver(thread, k + 1, rows, (i, total) => fma(vectorOf(vector[i]), column[i], total)));
            for (let i = (k + 1 + threadIdx.x) | 0; i < rows; i += THREADS)
              column[i] = fma(share, vectorOf(vector[i]), column[i]);
            entry = column[k] + share;
          }
        }
        if (threadIdx.x === 0) out[matrix][k][index] = entry;
      },
      {
        name: 'leastSquares.reflect',
        block: THREADS,
        precision: dtype,
        uses: { norm, reflectionOf, sumOver, THREADS, fma },
      },
    ),
  };
}

/** Roughly, on a large card. In each launch a block walks down its column, and all the columns pass through memory. */
export function wideMicroseconds({ dtype, shape: [count, rows, n] }: FloatBuffer, width: number): number {
  const bytes = count * rows * width * sizeOf(dtype);
  return n * (LAUNCH_MICROSECONDS + rows / ROWS_A_MICROSECOND + bytes / BYTES_A_MICROSECOND);
}

/** Gives [R | Qᵀb], with the shape [count, n, n + sides]. */
export function reduceWide(a: FloatBuffer, b: FloatBuffer, options: StreamOptions): FloatBuffer {
  const { context, dtype } = a;
  const [count, rows, n] = a.shape;
  const width = n + b.shape[2];
  const { load, reflect } = planned(['wide', dtype], () => kernelsOf(dtype));
  const work = load(a, b, { shape: [count, width, rows], ...options });
  const out = context.empty(dtype, [count, n, width], options);
  for (let k = 0; k < n; k++) reflect(work, out, k, { grid: count * width, ...options });
  return out;
}
