// The triangle R of tall matrices. Each team reduces a stretch of rows to a triangle, and stacks of those are reduced again.
import type { StreamOptions } from '@warpdock/core';
import { sizeOf } from '@warpdock/core/extend';
import { fma, kernel } from '@warpdock/jit';
import { type Float, type FloatArray, type FloatBuffer, LOCALS, powerOfTwoFrom } from '../floats.js';
import { planned } from '../planned.js';
import { normOf, reflectionOf } from '../reflection.js';

/** A team has a thread for each column of [a | b]. */
const MOST_COLUMNS = 512;
/** The bytes of its column that a thread holds at once. The threads of a large team have fewer registers each. */
const heldBytesFor = (width: number): number => (width > 128 || width < 16 ? 128 : 256);
const USUAL_THREADS = 128;
/** About as many threads as a large card runs at once. */
const ENOUGH_THREADS = 2 ** 17;
/** The fewest triangles that one is made from. */
const LEAST_STACK = 4;
const STEP_MICROSECONDS = 0.8;

function kernelOf(dtype: Float, n: number, width: number, height: number) {
  const [Floats, norm] = [LOCALS[dtype], normOf(dtype)];
  const teams = Math.max(1, Math.floor(USUAL_THREADS / width));
  const run = kernel(
    (
      { threadIdx, blockIdx, shared, syncThreads },
      a: FloatArray<3>,
      b: FloatArray<3>,
      out: FloatArray<4>,
      stretch: number,
    ) => {
      // A last warp with few threads gets the first columns, which are done soonest.
      const [slot, column] = [Math.floor(threadIdx.x / width), width - 1 - (threadIdx.x % width)];
      const [team, parts] = [blockIdx.x * teams + slot, Math.max(1, out.shape[1])];
      const [matrix, part] = [Math.floor(team / parts), team % parts];
      const triangle = out[matrix]?.[part];
      const isBusy = matrix < out.length;
      // Two in turn, so that a step needs only one barrier. Each has its weight after its vector.
      const reflections = shared(dtype, [2, teams, height + 4]);
      const values = new Floats(height);
      const dotOf = (term: (i: number, total: number) => number): number => {
        const totals = new Floats(4);
        for (let i = 0; i < height; i++) totals[i % 4] = term(i, totals[i % 4]);
        return totals[0] + totals[1] + (totals[2] + totals[3]);
      };

      for (let done = 0; done < stretch; done += height) {
        const top = (part * stretch + done) | 0;
        // A stack of triangles has the columns of b too.
        if (column < a.shape[2])
          for (let i = 0; i < height; i++) values[i] = a[matrix]?.[(top + i) | 0]?.[column] ?? 0;
        else for (let i = 0; i < height; i++) values[i] = b[matrix]?.[(top + i) | 0]?.[column - n] ?? 0;
        const entryOf = (k: number): number => (done > 0 ? (triangle?.[k]?.[column] ?? 0) : 0);
        let next = entryOf(0);
        syncThreads();
        for (let k = 0; k < n; k++) {
          const reflection = reflections[k % 2][slot];
          // It was fetched a step ahead, since the whole team would wait for it.
          let entry = next;
          next = entryOf(k + 1);
          if (column === k) {
            const size = norm((by) => {
              if (by !== 1) for (let i = 0; i < height; i++) values[i] *= by;
              return fma(
                entry * by,
                entry * by,
                dotOf((i, total) => fma(values[i], values[i], total)),
              );
            });
            const { diagonal, weight, share } = reflectionOf(entry, size);
            for (let i = 0; i < height; i++) reflection[i] = values[i] * share;
            [reflection[height], entry] = [weight, diagonal];
          }
          syncThreads();
          if (column > k) {
            const vector = new Floats(height);
            for (let i = 0; i < height; i++) vector[i] = reflection[i];
            const share =
              -reflection[height] * (entry + dotOf((i, total) => fma(vector[i], values[i], total)));
            for (let i = 0; i < height; i++) values[i] = fma(share, vector[i], values[i]);
            entry += share;
          }
          if (isBusy && (column >= k || done === 0)) triangle[k][column] = entry;
        }
      }
    },
    {
      name: 'leastSquares.reduce',
      block: teams * width,
      precision: dtype,
      uses: { dtype, n, width, height, teams, Floats, norm, reflectionOf, fma },
    },
  );
  return { run, teams };
}

/** The rows that a thread holds at once, and those that each team reduces in each launch. */
function planOf({ dtype, shape: [count, rows, n] }: FloatBuffer, width: number) {
  const height = Math.min(heldBytesFor(width) / sizeOf(dtype), Math.max(4, powerOfTwoFrom(rows)));
  const stretchesFor = (left: number): number[] => {
    const least = Math.max(LEAST_STACK * n, (left * count * width) / ENOUGH_THREADS);
    const stretch = height * Math.ceil(Math.min(left, least) / height);
    return stretch < left ? [stretch, ...stretchesFor(n * Math.ceil(left / stretch))] : [stretch];
  };
  return { height, stretches: stretchesFor(rows) };
}

/** Roughly, on a large card. A team's steps follow one another, however few teams there are. */
export function tallMicroseconds(a: FloatBuffer, width: number): number {
  if (width > MOST_COLUMNS) return Infinity;
  const { height, stretches } = planOf(a, width);
  return stretches.reduce((total, stretch) => total + (STEP_MICROSECONDS * a.shape[2] * stretch) / height, 0);
}

/** Gives [R | Qᵀb], with the shape [count, n, n + sides]. */
export function reduceTall(a: FloatBuffer, b: FloatBuffer, options: StreamOptions): FloatBuffer {
  const { context, dtype } = a;
  const [count, , n] = a.shape;
  const width = n + b.shape[2];
  const { height, stretches } = planOf(a, width);
  const { run, teams } = planned(['tall', dtype, n, width, height], () => kernelOf(dtype, n, width, height));
  return stretches.reduce((stack, stretch) => {
    const parts = Math.ceil(stack.shape[1] / stretch);
    const triangles = context.empty(dtype, [count, parts, n, width], options);
    run(stack, b, triangles, stretch, { grid: Math.ceil((count * parts) / teams), ...options });
    return triangles.reshape([count, parts * n, width]);
  }, a);
}
