// `matmul` on the CPU backend, beside NumPy on the same cores.
import { type Context, createContext } from '@warpdock/core';
import { matmul } from '@warpdock/kernels-linalg';
import { uniform } from '@warpdock/kernels-random';
import { checkEach } from '../data.js';
import { besideNumpy } from '../numpy.js';
import { type Figures, millisecondsOf, type Table } from '../table.js';

type Product = readonly [
  dtype: 'float32' | 'float64',
  rows: number,
  depth: number,
  columns: number,
  transposeA?: true,
];

const PRODUCTS: Readonly<Record<string, Product>> = {
  'float32, 2,048³': ['float32', 2048, 2048, 2048],
  'float64, 2,048³': ['float64', 2048, 2048, 2048],
  'float32, 1,001 × 777 by 777 × 1,203': ['float32', 1001, 777, 1203],
  'float32, 100,000 × 768 by 768 × 64': ['float32', 100_000, 768, 64],
  'float32, 1M × 101 by 101 × 10': ['float32', 1_000_000, 101, 10],
  'float32, AᵀB of two of 200,000 × 128': ['float32', 128, 200_000, 128, true],
  'float32, 100,000 × 768 by one column': ['float32', 100_000, 768, 1],
};

function compare(
  ctx: Context,
  title: string,
  [dtype, rows, depth, columns, transposeA]: Product,
): Figures[number] {
  const a = uniform(ctx.empty<'float32' | 'float64'>(dtype, transposeA ? [depth, rows] : [rows, depth]), {
    seed: 1,
  });
  const b = uniform(ctx.empty<'float32' | 'float64'>(dtype, [depth, columns]), { seed: 2 });
  const out = matmul(a, b, { transposeA });
  ctx.synchronizeSync();
  const time = millisecondsOf(5, () => [matmul(a, b, { transposeA, out }), ctx.synchronizeSync()]);
  const [left, right] = [a.readSync(), b.readSync()];
  const ofLastRow = (column: number): number => {
    let sum = 0;
    for (let k = 0; k < depth; k++)
      sum +=
        (left[transposeA ? k * rows + rows - 1 : (rows - 1) * depth + k] as number) *
        (right[k * columns + column] as number);
    return sum;
  };
  checkEach(out.subarray(-1).readSync(), ofLastRow, 1e-5);

  return {
    Work: title,
    ...besideNumpy(time, 'numpy_matmul.py', [dtype, rows, depth, columns, transposeA ? 1 : 0]),
  };
}

export const NUMPY_MATMUL: Table = {
  id: 'numpy-matmul',
  measure() {
    using ctx = createContext({ device: 'cpu' });
    return Object.entries(PRODUCTS).map(([title, product]) => ctx.scope(() => compare(ctx, title, product)));
  },
};
