// The real cuBLAS on our buffers: a handle, scalars by address, a strided array, and the library's own status codes.
import assert from 'node:assert/strict';
import { createContext } from '@warpdock/core';
import { openLibrary } from '@warpdock/ffi';

const HANDLE = { name: 'cublasHandle_t', free: 'cublasDestroy_v2' } as const;
const handle = { kind: 'handle', name: 'handle', handle: HANDLE } as const;
const int = <Name extends string>(name: Name) => ({ kind: 'scalar', name, type: 'int' }) as const;
const factor = <Name extends string>(name: Name) =>
  ({ kind: 'address', name, type: 'float', access: 'read' }) as const;
const floats = { kind: 'device', dtype: 'float32', atLeast: true } as const;
const returns = {
  status: {
    1: 'CUBLAS_STATUS_NOT_INITIALIZED',
    3: 'CUBLAS_STATUS_ALLOC_FAILED',
    7: 'CUBLAS_STATUS_INVALID_VALUE',
    13: 'CUBLAS_STATUS_EXECUTION_FAILED',
  },
};

const ctx = createContext({ device: 'cuda' });
const cublas = openLibrary(ctx, process.env.CUBLAS ?? 'libcublas.so.13', {
  create: {
    symbol: 'cublasCreate_v2',
    parameters: [{ kind: 'out', name: 'handle', handle: HANDLE }],
    returns,
  },
  setStream: { symbol: 'cublasSetStream_v2', parameters: [handle, { kind: 'stream' }], returns },
  describe: { symbol: 'cublasGetStatusString', parameters: [int('status')], returns: 'string' },
  norm: {
    symbol: 'cublasSnrm2_v2',
    parameters: [
      handle,
      int('n'),
      { ...floats, name: 'x', access: 'read', count: ({ n, step }) => (n - 1) * step + 1 },
      int('step'),
      { kind: 'address', name: 'norm', type: 'float', access: 'write' },
    ],
    returns,
  },
  gemm: {
    symbol: 'cublasSgemm_v2',
    parameters: [
      handle,
      int('transposeA'),
      int('transposeB'),
      int('m'),
      int('n'),
      int('k'),
      factor('alpha'),
      {
        ...floats,
        name: 'a',
        access: 'read',
        count: ({ lda, transposeA, m, k }) => lda * (transposeA ? m : k),
      },
      int('lda'),
      {
        ...floats,
        name: 'b',
        access: 'read',
        count: ({ ldb, transposeB, n, k }) => ldb * (transposeB ? k : n),
      },
      int('ldb'),
      factor('beta'),
      { ...floats, name: 'c', access: 'readwrite', count: ['ldc', 'n'] },
      int('ldc'),
    ],
    returns,
  },
});

using blas = cublas.create();
cublas.setStream(blas);
const a = ctx.from(
  [
    [3, 2, 1],
    [4, 5, 6],
  ],
  { dtype: 'float32' },
);
const b = ctx.from(
  [
    [1, 0],
    [0, 1],
    [10, 100],
  ],
  { dtype: 'float32' },
);
const c = ctx.empty('float32', [2, 2]);

// cuBLAS stores matrices by column and we store them by row, so it is asked for the transpose: b times a.
cublas.gemm(blas, 0, 0, 2, 2, 3, 1, b, 2, a, 3, 0, c, 2);
assert.deepEqual(await c.toArray(), [
  [13, 102],
  [64, 605],
]);
assert.equal(cublas.norm(blas, 2, a, 3), 5);
assert.throws(
  () => cublas.gemm(blas, 0, 0, -1, 2, 3, 1, b, 2, a, 3, 0, c, 2),
  /CUBLAS_STATUS_INVALID_VALUE \(7\)/,
);
console.log(`The product and the norm are right. For a negative size, cuBLAS said: ${cublas.describe(7)}`);
