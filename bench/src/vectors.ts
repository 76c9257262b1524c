// Random embeddings, and their exact scores by way of other kernels than `knn`.
import type { BufferOf, Context } from '@warpdock/core';
import { cast, divide, multiply, negate, sqrt, subtract } from '@warpdock/kernels-math';
import { normal } from '@warpdock/kernels-random';
import { sum } from '@warpdock/kernels-sum';

export type Embedding = 'float32' | 'float16' | 'int8';
export type Metric = 'dot' | 'cosine' | 'l2';
type Doubles = BufferOf<'float64'>;

const CHUNK_ROWS = 2 ** 17;

export function randomVectors<D extends Embedding>(
  ctx: Context,
  dtype: D,
  rows: number,
  dimension: number,
  seed: number,
): BufferOf<D> {
  const vectors = ctx.empty(dtype, [rows, dimension]) as BufferOf<D>;
  for (let row = 0; row < rows; row += CHUNK_ROWS) {
    ctx.scope(() => {
      const out = vectors.subarray(row, row + CHUNK_ROWS);
      const values = normal(ctx.empty('float32', out.shape), { seed, offset: row * dimension });
      cast(dtype === 'int8' ? multiply(values, 40, { out: values }) : values, { to: dtype, out });
    });
  }
  return vectors;
}

const dot = (a: Doubles, b: Doubles): Doubles => sum(multiply(a, b), { axis: -1 });

const MERITS: Record<Metric, (rows: Doubles, query: Doubles) => Doubles> = {
  dot,
  cosine: (rows, query) => divide(dot(rows, query), sqrt(multiply(dot(rows, rows), dot(query, query)))),
  l2(rows, query) {
    const differences = subtract(rows, query);
    return negate(dot(differences, differences));
  },
};

/** Every row's score in float64, negated for a distance so that the greatest is best. */
export function meritsOf(
  vectors: BufferOf<Embedding>,
  query: BufferOf<Embedding>,
  metric: Metric,
): Float64Array {
  const merits = new Float64Array(vectors.shape[0] as number);
  for (let row = 0; row < merits.length; row += CHUNK_ROWS) {
    vectors.context.scope(() => {
      const rows = cast(vectors.subarray(row, row + CHUNK_ROWS), { to: 'float64' });
      MERITS[metric](rows, cast(query.reshape(query.length), { to: 'float64' })).readSync({
        into: merits.subarray(row, row + CHUNK_ROWS),
      });
    });
  }
  return merits;
}
