// Gaussian elimination by panels of columns. It works on [a | b], stored by columns, so b is eliminated along with a.
// The identity makes up the size of a to whole panels.
import type { StreamOptions } from '@warpdock/core';
import { fma, grid, kernel } from '@warpdock/jit';
import { type Float, type FloatArray, LOCALS, noiseOf, powerOfTwoFrom, WARP } from '../floats.js';
import { planned } from '../planned.js';
import { PANEL, startOf, updateOf } from '../tiles.js';
import { panelOf, ROWS } from './panel.js';
import type { System } from './system.js';

const THREADS = 128;
const MOST_THREADS = 1024;

/** A thread for each column solves a triangle of the diagonal against that column's rows beside it. */
function triangleOf(name: string, dtype: Float, isUpper: boolean) {
  const Floats = LOCALS[dtype];
  return kernel(
    (
      { threadIdx, blockIdx, globalIdx, shared, syncThreads },
      work: FloatArray<3>,
      pivots: Int32Array[],
      step: number,
    ) => {
      const matrix = work[blockIdx.x];
      const [n, start] = [matrix.shape[1], startOf(step)];
      const triangle = shared(dtype, [PANEL, PANEL]);
      for (let round = 0; round < (PANEL * PANEL) / THREADS; round++) {
        const [k, i] = [Math.floor(threadIdx.y / PANEL) + (round * THREADS) / PANEL, threadIdx.y % PANEL];
        triangle[k][i] = matrix[start + k][start + i];
      }
      syncThreads();
      const index = isUpper ? n + globalIdx.y : globalIdx.y;
      if (index >= matrix.length || (index >= start && index < start + PANEL)) return;
      const column = matrix[index];
      if (!isUpper) {
        for (let i = start; i < Math.min(start + PANEL, n); i++) {
          const other = pivots[blockIdx.x][i];
          if (other !== i) [column[i], column[other]] = [column[other], column[i]];
        }
        if (index < start) return;
      }

      const values = new Floats(PANEL);
      for (let i = 0; i < PANEL; i++) values[i] = column[start + i] ?? 0;
      for (let turn = 0; turn < PANEL; turn++) {
        const k = isUpper ? PANEL - 1 - turn : turn;
        if (isUpper) values[k] /= triangle[k][k];
        for (let i = isUpper ? 0 : k + 1; i < (isUpper ? k : PANEL); i++)
          values[i] = fma(-triangle[k][i], values[k], values[i]);
      }
      for (let i = 0; i < PANEL; i++) column[start + i] = values[i];
    },
    {
      name,
      block: [1, THREADS],
      precision: dtype,
      uses: { dtype, isUpper, Floats, startOf, PANEL, THREADS, fma },
    },
  );
}

function kernelsOf(name: string, dtype: Float, isInverse: boolean) {
  const noise = noiseOf(dtype);
  const options = { precision: dtype, uses: { isInverse, noise, WARP } };
  return {
    join: grid(
      ([matrix, column, row], a: FloatArray<3>, b: FloatArray<3>, n: number) => {
        if (column < n) return a[matrix][row]?.[column] ?? Number(column === row);
        return isInverse ? Number(column - n === row) : (b[matrix][row]?.[column - n] ?? 0);
      },
      { ...options, name: `${name}.load`, to: dtype },
    ),
    lower: triangleOf(`${name}.lower`, dtype, false),
    upper: triangleOf(`${name}.upper`, dtype, true),
    update: updateOf(`${name}.update`, dtype, false),
    /** A warp judges each pivot. */
    judge: kernel(
      ({ globalIdx, blockIdx, lane, warpSum }, work: FloatArray<3>, sound: Int32Array[]) => {
        const [matrix, k] = [work[blockIdx.x], Math.floor(globalIdx.y / WARP)];
        if (k >= matrix.shape[1]) return;
        let cancelled = 0;
        for (let j = lane; j < k; j += WARP) cancelled += Math.abs(matrix[j][k] * matrix[k][j]);
        const isSound = Math.abs(matrix[k][k]) > noise * warpSum(cancelled) && Number.isFinite(matrix[k][k]);
        if (lane === 0) sound[blockIdx.x][k] = Number(isSound);
      },
      { ...options, name: `${name}.pivots`, block: [1, THREADS] },
    ),
    least: grid(([matrix, k], sound: Int32Array[]) => sound[matrix][k], {
      name: `${name}.pivots`,
      to: 'int32',
    }).min,
    extract: grid(
      ([matrix, row, column], work: FloatArray<3>, isSound: Int32Array) =>
        isSound[matrix] ? work[matrix][work.shape[2] + column][row] : Number.NaN,
      { ...options, name: `${name}.store`, to: dtype },
    ),
  };
}

export function solveBlocked({ name, a, isTriangular, b, out }: System, options: StreamOptions): void {
  const { context, dtype } = a;
  const [count, size, columns] = out.shape;
  const steps = Math.ceil(size / PANEL);
  const n = steps * PANEL;
  const { join, lower, upper, update, judge, least, extract } = planned([name, 'blocked', dtype], () =>
    kernelsOf(name, dtype, !b),
  );
  const threads = Math.min(MOST_THREADS, Math.max(WARP, powerOfTwoFrom(n / ROWS)));

  const work = join(a, b ?? a, n, { shape: [count, n + columns, n], ...options });
  const pivots = context.empty('int32', [count, n], options);
  for (let step = 1; step <= steps && !isTriangular; step++) {
    const end = step * PANEL;
    const factor = planned([name, 'panel', dtype, threads], () => panelOf(`${name}.panel`, dtype, threads));
    factor(work, pivots, step, { grid: count, ...options });
    lower(work, pivots, step, { threads: [count, n + columns], ...options });
    update(work, work, step, [end, end, n, n + columns], options);
  }
  for (let step = steps; step > 0; step--) {
    upper(work, pivots, step, { threads: [count, columns], ...options });
    update(work, work, step, [0, n, startOf(step), n + columns], options);
  }
  judge(work, pivots, { threads: [count, n * WARP], ...options });
  extract(work, least(pivots, { axis: 1, ...options }), { shape: out.shape, out, ...options });
}
