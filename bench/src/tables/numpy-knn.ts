// `knn` on the CPU backend, beside NumPy on the same cores.
import { type Context, createContext } from '@warpdock/core';
import { knn } from '@warpdock/kernels-search';
import { checkNearest } from '../nearest.js';
import { besideNumpy } from '../numpy.js';
import { type Figures, millisecondsOf, type Table } from '../table.js';
import { randomVectors } from '../vectors.js';

type Sizes = readonly [rows: number, dimension: number, queries: number, k: number];

const SEARCHES: readonly Sizes[] = [
  [60_000, 784, 10_000, 1],
  [200_000, 768, 1, 10],
  [200_000, 768, 8, 10],
  [200_000, 768, 32, 10],
  [5000, 300, 5000, 100],
  [1024, 128, 200_000, 1],
  [16, 768, 100_000, 1],
  [256, 3, 1_000_000, 1],
];

function compare(ctx: Context, sizes: Sizes): Figures[number] {
  const [rows, dimension, count, k] = sizes;
  const [vectors, queries] = [
    randomVectors(ctx, 'float32', rows, dimension, 1),
    randomVectors(ctx, 'float32', count, dimension, 2),
  ];
  const out = { indices: ctx.empty('int64', [count, k]), scores: ctx.empty('float32', [count, k]) };
  ctx.synchronizeSync();
  const time = millisecondsOf(3, () => [
    knn(vectors, queries, { k, metric: 'l2', out }),
    ctx.synchronizeSync(),
  ]);
  checkNearest({ vectors, queries, metric: 'l2' }, out, 2, 1e-6);
  return { Rows: rows, Dimension: dimension, Queries: count, k, ...besideNumpy(time, 'numpy_knn.py', sizes) };
}

export const NUMPY_KNN: Table = {
  id: 'numpy-knn',
  measure() {
    using ctx = createContext({ device: 'cpu' });
    return SEARCHES.map((sizes) => ctx.scope(() => compare(ctx, sizes)));
  },
};
