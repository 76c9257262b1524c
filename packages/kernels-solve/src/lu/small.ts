// Gaussian elimination in registers. Each lane holds one row of a matrix, and rows never move: a lane just notes its turn.
import type { StreamOptions } from '@warpdock/core';
import { fma, kernel } from '@warpdock/jit';
import { type Float, type FloatArray, LOCALS, noiseOf, powerOfTwoFrom } from '../floats.js';
import { planned } from '../planned.js';
import { teamBallot } from '../together.js';
import type { System } from './system.js';

const THREADS = 128;

function kernelOf(name: string, dtype: Float, n: number, isInverse: boolean) {
  const [team, noise, Floats] = [powerOfTwoFrom(n), noiseOf(dtype), LOCALS[dtype]];
  return kernel(
    (thread, a: FloatArray<3>, b: FloatArray<3>, out: FloatArray<3>) => {
      const { threadIdx, globalIdx, lane, shared, syncThreads, shuffle, shuffleXor } = thread;
      const [matrix, member] = [Math.floor(globalIdx.x / team), threadIdx.x % team];
      const firstLane = lane - member;
      const row = new Floats(n);
      // A spare lane holds ones, since a card's division takes a slow path for a zero.
      for (let j = 0; j < n; j++) row[j] = a[matrix]?.[member]?.[j] ?? 1;

      // The lane of each step's pivot.
      const pivots = new Int32Array(n);
      let turn = member < n ? n : -1;
      let diagonal = 1;
      for (let k = 0; k < n; k++) {
        const size = turn === n ? Math.abs(row[k]) : -1;
        let most = size;
        for (let distance = 1; distance < team; distance *= 2)
          most = Math.max(most, shuffleXor(most, distance));
        pivots[k] = firstLane + 31 - Math.clz32(teamBallot(thread, team, size === most));
        const pivot = pivots[k];
        if (lane === pivot) [turn, diagonal] = [k, row[k]];
        const quotient = row[k] / shuffle(row[k], pivot);
        if (turn === n) row[k] = quotient;
        const factor = turn === n ? -quotient : 0;
        for (let j = k + 1; j < n; j++) row[j] = fma(factor, shuffle(row[j], pivot), row[j]);
      }

      const upper = shared(dtype, [THREADS / team, team, n | 1]);
      const own = upper[Math.floor(threadIdx.x / team)];
      if (turn >= 0 && turn < n) for (let j = 0; j < n; j++) own[turn][j] = row[j];
      syncThreads();
      let cancelled = 0;
      for (let k = 0; k < n; k++) if (k < turn) cancelled += Math.abs(row[k] * (own[k][turn] ?? 0));
      const isSound = turn < n && Math.abs(diagonal) > noise * cancelled && Number.isFinite(diagonal);
      const isSingular = teamBallot(thread, team, !isSound) !== 0;

      for (let column = 0; column < out.shape[2]; column++) {
        let value = isInverse ? Number(column === member) : (b[matrix]?.[member]?.[column] ?? 1);
        for (let k = 0; k < n - 1; k++) {
          const known = shuffle(value, pivots[k]);
          if (turn > k) value = fma(-row[k], known, value);
        }
        for (let k = n - 1; k > 0; k--) {
          const known = shuffle(value / diagonal, pivots[k]);
          if (turn < k) value = fma(-row[k], known, value);
        }
        // A NaN leaves the order of the rows undecided.
        if (matrix < out.length && member < n)
          out[matrix][isSingular ? member : turn][column] = isSingular ? Number.NaN : value / diagonal;
      }
    },
    {
      name,
      block: THREADS,
      precision: dtype,
      uses: { dtype, n, team, teamBallot, noise, isInverse, Floats, THREADS, fma },
    },
  );
}

export function solveSmall({ name, a, b, out }: System, options: StreamOptions): void {
  const [count, n] = a.shape;
  const run = planned([name, 'small', a.dtype, n], () => kernelOf(name, a.dtype, n, !b));
  run(a, b ?? a, out, { threads: count * powerOfTwoFrom(n), ...options });
}
