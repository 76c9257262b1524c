// Factorises one panel of each matrix in one block, with partial pivoting.
//
// A column is brought up to date only when its turn comes, as in Crout's method, so each element is written just twice.
import { fma, kernel } from '@warpdock/jit';
import { type Float, type FloatArray, LOCALS, WARP } from '../floats.js';
import { PANEL, startOf } from '../tiles.js';

/** The neighbouring rows of a thread, which one access brings. */
export const ROWS = 4;

export function panelOf(name: string, dtype: Float, threads: number) {
  const Floats = LOCALS[dtype];
  return kernel(
    (thread, work: FloatArray<3>, pivots: Int32Array[], step: number) => {
      const { threadIdx, blockIdx, lane, shared, syncThreads, shuffle, blockMax, blockMin } = thread;
      const matrix = work[blockIdx.x];
      const [n, start] = [matrix.shape[1], startOf(step)];
      // The panel's part of U, by columns, as far as it is known. The rest is still zeros.
      const upper = shared(dtype, [PANEL, PANEL + 1]);
      const [values, last] = [new Floats(ROWS), new Floats(ROWS)];
      const columns = Math.min(PANEL, n - start);
      for (let k = 0; k <= columns; k++) {
        const diagonal = start + k;
        const [column, before] = [matrix[diagonal], matrix[diagonal - 1]];
        const pivot = upper[k - 1]?.[k - 1] ?? 1;
        let [most, best] = [-1, n];
        for (let top = start + ROWS * threadIdx.x; top < n; top += ROWS * threads) {
          // The column before is divided by its pivot only now, which saves a pass over it.
          if (k > 0) {
            for (let i = 0; i < ROWS; i++) last[i] = before[top + i] ?? 0;
            for (let i = 0; i < ROWS; i++) before[top + i] = last[i] / (top + i < diagonal ? 1 : pivot);
          }
          if (k === columns) continue;
          for (let i = 0; i < ROWS; i++) last[i] = values[i] = column[top + i] ?? 0;
          for (let j = 0; j < k; j++) {
            const factor = -(upper[k][j] ?? 0);
            for (let i = 0; i < ROWS; i++)
              values[i] = fma(matrix[start + j]?.[top + i] ?? 0, factor, values[i]);
          }
          for (let i = 0; i < ROWS; i++) column[top + i] = top + i < diagonal ? last[i] : values[i];
          for (let i = 0; i < ROWS; i++)
            if (top + i >= diagonal && Math.abs(values[i]) > most)
              [most, best] = [Math.abs(values[i]), top + i];
        }
        if (k === columns) break;
        const largest = blockMax(most);
        const found = blockMin(most === largest ? best : n);
        const chosen = found < n ? found : diagonal;

        // The first warp exchanges the two rows, with a column in each lane, and finishes the pivot's row.
        if (threadIdx.x < WARP) {
          const own = matrix[start + lane];
          const [given, displaced] = [own[chosen], own[diagonal]];
          let value = given;
          for (let j = 0; j < PANEL; j++) value = fma(-shuffle(given, j), upper[lane][j], value);
          if (lane <= k) value = given;
          upper[lane][k] = value;
          [own[chosen], own[diagonal]] = [displaced, value];
          if (lane === 0) pivots[blockIdx.x][diagonal] = chosen;
        }
        syncThreads();
      }
    },
    {
      name,
      block: threads,
      precision: dtype,
      uses: { dtype, threads, Floats, startOf, ROWS, PANEL, WARP, fma },
    },
  );
}
