// Turns the eigenvectors of a tridiagonal matrix into those of the matrix that it was made from.
import type { StreamOptions } from '@warpdock/core';
import { fma, kernel } from '@warpdock/jit';
import { type Float, type FloatArray, type FloatBuffer, LOCALS, powerOfTwoFrom, WARP } from '../floats.js';
import { planned } from '../planned.js';
import { rowsTogetherOn, WEIGHT } from './reduction.js';

const MOST_THREADS = 512;
/** A thread's elements come in multiples of this, so that nearby sizes share a kernel. */
const STRETCH = 4;

/** A block holds some vectors in its registers, and applies every reflection to them, `stretch` elements at a time. */
function restorerOf(dtype: Float, threads: number, each: number, together: number, stretch: number) {
  const Floats = LOCALS[dtype];
  return kernel(
    (
      { threadIdx, blockIdx, blockSum },
      work: FloatArray<3>,
      tables: FloatArray<3>,
      vectors: FloatArray<3>,
    ) => {
      const [matrix, first, n] = [vectors[blockIdx.x], blockIdx.y * together, vectors.shape[2]];
      const [own, v, shares] = [new Floats(together * each), new Floats(each), new Floats(together)];
      const eachOwn = (use: (at: number, vector: number, index: number) => void): void => {
        for (let j = 0; j < together; j++)
          for (let i = 0; i < each; i++) use(j * each + i, first + j, i * threads + threadIdx.x);
      };
      eachOwn((at, vector, index) => {
        own[at] = matrix[vector]?.[index] ?? 0;
      });
      for (let k = n - 2; k >= 0; k--) {
        // A reflection's vector starts with k zeros.
        const eachNonzero = (use: (i: number) => void): void => {
          for (let end = stretch; end <= each; end += stretch)
            if (end === each || k < end * threads) for (let i = end - stretch; i < end; i++) use(i);
        };
        shares.fill(0);
        eachNonzero((i) => {
          v[i] = work[blockIdx.x][k][i * threads + threadIdx.x] ?? 0;
          for (let j = 0; j < together; j++) shares[j] = fma(v[i], own[j * each + i], shares[j]);
        });
        for (let j = 0; j < together; j++) shares[j] = -tables[blockIdx.x][WEIGHT][k] * blockSum(shares[j]);
        eachNonzero((i) => {
          for (let j = 0; j < together; j++) own[j * each + i] = fma(shares[j], v[i], own[j * each + i]);
        });
      }
      eachOwn((at, vector, index) => {
        if (vector < n && index < n) matrix[vector][index] = own[at];
      });
    },
    {
      name: 'eigh.restore',
      block: threads,
      precision: dtype,
      uses: { threads, each, together, stretch, Floats, WEIGHT, fma },
    },
  );
}

/** Works in place. The rows of `work` are the reflections' vectors. */
export function restore(
  work: FloatBuffer,
  tables: FloatBuffer,
  vectors: FloatBuffer,
  options: StreamOptions,
): void {
  const { context, dtype } = work;
  const [count, n] = work.shape;
  const [isCpu, together] = [context.device.kind === 'cpu', rowsTogetherOn(context)];
  const threads = Math.min(MOST_THREADS, Math.max(WARP, powerOfTwoFrom(n / (isCpu ? 32 : 16))));
  const each = STRETCH * Math.ceil(n / threads / STRETCH);
  // A card starts all its loads together, which a branch between them would prevent.
  const stretch = isCpu ? STRETCH : each;
  const run = planned(['restore', dtype, threads, each, together, stretch], () =>
    restorerOf(dtype, threads, each, together, stretch),
  );
  run(work, tables, vectors, { grid: [count, Math.ceil(n / together)], ...options });
}
