// Tagged vectors that stay on the device, in room that is set aside once.
import type { BufferOf, Context } from '@warpdock/core';
import { equal } from '@warpdock/kernels-math';
import { knn } from '@warpdock/kernels-search';
import { fill, zero } from '@warpdock/kernels-zero';

export type Vectors = BufferOf<'float32' | 'float16'>;
export type Metric = 'dot' | 'cosine' | 'l2';

export interface Query {
  readonly vector: readonly number[];
  readonly k: number;
  /** Only vectors with this tag qualify. */
  readonly tag: number | undefined;
}

export interface Matches {
  readonly indices: number[];
  readonly scores: number[];
}

/** This many queries share one read of the vectors. */
export const BATCH_SIZE = 32;

export class Collection {
  readonly dimension: number;
  readonly capacity: number;
  count: number;
  readonly #ctx: Context;
  readonly #metric: Metric;
  readonly #vectors: Vectors;
  readonly #tags: BufferOf<'int32'>;
  readonly #masks: BufferOf<'bool'>;

  /** Copies `vectors` and `tags`. Without tags, each is 0. */
  constructor(vectors: Vectors, tags: BufferOf<'int32'> | undefined, spare: number, metric: Metric) {
    [this.count = 0, this.dimension = 0] = vectors.shape;
    this.capacity = this.count + spare;
    this.#ctx = vectors.context;
    this.#metric = metric;
    this.#vectors = this.#ctx.empty(vectors.dtype, [this.capacity, this.dimension]);
    this.#vectors.subarray(0, this.count).copyFrom(vectors);
    this.#tags = zero(this.#ctx.empty('int32', this.capacity));
    if (tags) this.#tags.subarray(0, this.count).copyFrom(tags);
    this.#masks = this.#ctx.empty('bool', BATCH_SIZE * this.capacity);
  }

  /** Returns the new vector's index. Work keeps program order, so every later search sees it. */
  append(vector: readonly number[], tag: number): number {
    this.#vectors.subarray(this.count, this.count + 1).write(vector);
    fill(this.#tags.subarray(this.count, this.count + 1), tag);
    return this.count++;
  }

  /** For at most BATCH_SIZE queries. */
  async search(queries: readonly Query[]): Promise<Matches[]> {
    const k = Math.max(...queries.map((query) => query.k));
    const [indices, scores] = await this.#ctx.scope(() => {
      const values = new Float32Array(queries.length * this.dimension);
      for (const [row, { vector }] of queries.entries()) values.set(vector, row * this.dimension);
      const batch: Vectors = this.#ctx.from(values, {
        dtype: this.#vectors.dtype,
        shape: [queries.length, this.dimension],
      });
      const found = knn(this.#vectors.subarray(0, this.count), batch, {
        k,
        metric: this.#metric,
        mask: this.#maskFor(queries),
      });
      return Promise.all([found.indices.read(), found.scores.read()]);
    });
    return queries.map((query, row) => {
      const own = Array.from(indices.subarray(row * k, row * k + query.k), Number).filter(
        (index) => index >= 0,
      );
      return { indices: own, scores: [...scores.subarray(row * k, row * k + own.length)] };
    });
  }

  #maskFor(queries: readonly Query[]): BufferOf<'bool'> | undefined {
    const { count } = this;
    if (queries.every(({ tag }) => tag === undefined)) return undefined;
    for (const [row, { tag }] of queries.entries()) {
      const out = this.#masks.subarray(row * count, (row + 1) * count);
      if (tag === undefined) fill(out, true);
      else equal(this.#tags.subarray(0, count), tag, { out });
    }
    return this.#masks.subarray(0, queries.length * count).reshape([queries.length, count]);
  }
}
