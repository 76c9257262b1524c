import type { StreamOptions } from '@warpdock/core';
import { defineKernel } from '@warpdock/core/extend';
import { deviceFunction, fma, grid, kernel, type Thread } from '@warpdock/jit';
import {
  FLOATS,
  type Float,
  type FloatArray,
  type FloatBuffer,
  LOCALS,
  type Local,
  noiseOf,
  powerOfTwoFrom,
  WARP,
} from './floats.js';
import { planned } from './planned.js';
import { dominant, dot, matricesOf } from './reference.js';
import { batchOf, checkSquare } from './shapes.js';
import { PANEL, startOf, updateOf } from './tiles.js';
import { teamBallot } from './together.js';

const THREADS = 128;

/**
 * Factorises a matrix with a row in each lane of a team, in place, and gives this lane's pivot before its root is taken. If
 * `below` has elements, it is a row from under that matrix, and becomes a row of the factor too.
 */
const factorRows = deviceFunction(
  ({ lane, shuffle }: Thread, team: number, row: Local, below: Local): number => {
    const firstLane = lane - (lane % team);
    let own = row[0];
    for (let k = 0; k < row.length; k++) {
      const pivot = shuffle(row[k], firstLane + k);
      const root = Math.sqrt(pivot);
      const share = 1 / root;
      row[k] = lane % team === k ? root : row[k] * share;
      if (lane % team === k) own = pivot;
      if (below.length > 0) below[k] *= share;
      for (let j = k + 1; j < row.length; j++) {
        const factor = shuffle(row[k], firstLane + j);
        row[j] = fma(-row[k], factor, row[j]);
        if (below.length > 0) below[j] = fma(-below[k], factor, below[j]);
      }
    }
    return own;
  },
  { uses: { fma } },
);

function smallOf(dtype: Float, n: number) {
  const [team, noise, Floats] = [powerOfTwoFrom(n), noiseOf(dtype), LOCALS[dtype]];
  return kernel(
    (thread, a: FloatArray<3>, out: FloatArray<3>) => {
      const { globalIdx, lane } = thread;
      const [matrix, member] = [Math.floor(globalIdx.x / team), lane % team];
      const row = new Floats(n);
      for (let j = 0; j < n; j++) row[j] = a[matrix]?.[member]?.[j] ?? 0;
      const pivot = factorRows(thread, team, row, new Floats(0));
      const isSound = member >= n || pivot > noise * (a[matrix]?.[member]?.[member] ?? 0);
      const hasFailed = teamBallot(thread, team, !isSound) !== 0;
      if (matrix >= out.length || member >= n) return;
      for (let j = 0; j < n; j++) out[matrix][member][j] = hasFailed ? Number.NaN : j <= member ? row[j] : 0;
    },
    {
      name: 'cholesky',
      block: THREADS,
      precision: dtype,
      uses: { n, team, teamBallot, noise, Floats, factorRows },
    },
  );
}

/** These work on matrices that are stored by columns. */
function blockedOf(dtype: Float) {
  const [noise, Floats] = [noiseOf(dtype), LOCALS[dtype]];
  const options = { precision: dtype, uses: { noise, Floats, factorRows, startOf, PANEL } };
  return {
    load: grid(([matrix, column, row], a: FloatArray<3>) => (row < column ? 0 : a[matrix][row][column]), {
      ...options,
      name: 'cholesky.load',
      to: dtype,
    }),
    // Every warp factorises the diagonal's tile for itself, which takes less time than waiting for one to do it.
    panel: kernel(
      (thread, work: FloatArray<3>, factor: FloatArray<3>, step: number) => {
        const { blockIdx, globalIdx, lane } = thread;
        const [matrix, result] = [work[blockIdx.x], factor[blockIdx.x]];
        const start = startOf(step);
        const i = start + globalIdx.y;
        const [row, below] = [new Floats(PANEL), new Floats(PANEL)];
        for (let j = 0; j < PANEL; j++) {
          row[j] = matrix[start + j]?.[start + lane] ?? Number(j === lane);
          below[j] = matrix[start + j]?.[i] ?? 0;
        }
        factorRows(thread, PANEL, row, below);
        for (let j = 0; j < PANEL; j++)
          if (Math.max(i, start + j) < result.length)
            result[start + j][i] = globalIdx.y < PANEL ? row[j] : below[j];
      },
      { ...options, name: 'cholesky.panel', block: [1, WARP] },
    ),
    update: updateOf('cholesky.update', dtype, true),
    areSound: grid(
      ([matrix, k], factor: FloatArray<3>, a: FloatArray<3>) =>
        Number(factor[matrix][k][k] ** 2 > noise * a[matrix][k][k]),
      { ...options, name: 'cholesky.pivots', to: 'int32' },
    ).min,
    store: grid(
      ([matrix, row, column], factor: FloatArray<3>, isSound: Int32Array) =>
        !isSound[matrix] ? Number.NaN : row < column ? 0 : factor[matrix][column][row],
      { ...options, name: 'cholesky.store', to: dtype },
    ),
  };
}

function factorise(a: FloatBuffer, out: FloatBuffer, options: StreamOptions): void {
  const { context, dtype } = a;
  const [count, n] = a.shape;
  if (n <= WARP) {
    planned(['cholesky', dtype, n], () => smallOf(dtype, n))(a, out, {
      threads: count * powerOfTwoFrom(n),
      ...options,
    });
    return;
  }
  const { load, panel, update, areSound, store } = planned(['cholesky', dtype], () => blockedOf(dtype));
  const [work, factor] = [load(a, options), context.empty(dtype, a.shape, options)];
  for (let step = 1; startOf(step) < n; step++) {
    panel(work, factor, step, { threads: [count, n - startOf(step)], ...options });
    update(work, factor, step, [step * PANEL, step * PANEL, n, n], options);
  }
  store(factor, areSound(factor, a, { shape: [count, n], axis: 1, ...options }), { out, ...options });
}

/** As in NumPy, only the lower triangle is read. A matrix that isn't positive definite gives NaN. */
export const cholesky = defineKernel(import.meta.url, {
  name: 'cholesky',
  summary: 'Gives the lower triangular L for which L Lᵀ is each symmetric, positive definite matrix.',
  dtypes: FLOATS,
  inputs: [
    {
      name: 'a',
      summary: "Only the lower triangle is read. A matrix that isn't positive definite gives NaN",
    },
  ],
  outputs: { out: {} },
  shape: ({ a }) => checkSquare('cholesky', a),
  run: ({ a, out }, options) => factorise(batchOf(a), batchOf(out), options),
  examples: (size) => [
    { shapes: { a: [Math.ceil(size / 64), 8, 8] }, values: { a: dominant(8, 8, 0) } },
    { shapes: { a: [Math.ceil(size / 30_000), 35, 35] }, values: { a: dominant(35, 35, 0) } },
  ],
  reference: {
    all: ({ a }) =>
      matricesOf(a).flatMap((matrix) => {
        const factor = matrix.map((row) => row.map(() => 0));
        for (const [i, row] of factor.entries()) {
          for (let j = 0; j <= i; j++) {
            const rest = matrix[i][j] - dot(row, factor[j]);
            row[j] = i === j ? Math.sqrt(rest) : rest / factor[j][j];
          }
        }
        return factor.flat();
      }),
    ulps: 16,
    absolute: 1e-7,
  },
});
