import { sizeOf } from '@warpdock/core/extend';
import { elementwise } from '@warpdock/jit';
import { cast, equal, multiply } from '@warpdock/kernels-math';
import { uniform } from '@warpdock/kernels-random';
import { knn, within } from '@warpdock/kernels-search';
import { topk } from '@warpdock/kernels-sort';
import { mean } from '@warpdock/kernels-stats';
import { filter, groupBy } from '@warpdock/kernels-table';
import { checkEach, checkSample, randomBytes } from '../data.js';
import { checkNearest } from '../nearest.js';
import type { Row } from '../row.js';
import { type Embedding, type Metric, randomVectors } from '../vectors.js';

const TOLERANCE = 1e-6;
/** With many queries for few rows, the scores of 768 float16 are the tensor cores' own, as docs/search.md says. */
const TILE_TOLERANCE = 2e-6;
const CHECKED_QUERIES = 8;

interface Variation {
  readonly target?: number;
  readonly metric?: Metric;
  readonly rows?: number;
  readonly dimension?: number;
  readonly k?: number;
  readonly tolerance?: number;
}

const counted = (count: number): string => (count >= 1e6 ? `${count / 1e6}M` : count.toLocaleString('en-US'));

function searchRow(dtype: Embedding, count: number, variation: Variation): Row {
  const { target, metric = 'dot', rows = 1e6, dimension = 768, k = 10, tolerance = TOLERANCE } = variation;
  const queryCount = count === 1 ? '1 query' : `${counted(count)} queries`;
  return {
    id: ['knn', metric, dtype, rows, dimension, count, k].join('-'),
    title: `\`knn\` ${metric}, ${counted(rows)} × ${dimension} ${dtype}, ${queryCount}, k = ${k}`,
    target,
    bytes: (rows + count) * dimension * sizeOf(dtype),
    calls: count > 32 || rows > 1e6 ? 2 : target ? 50 : 10,
    prepare(ctx) {
      const vectors = randomVectors(ctx, dtype, rows, dimension, 1);
      const queries = randomVectors(ctx, dtype, count, dimension, 2);
      const out = { ...knn(vectors, queries, { k, metric }) };
      const check = (): void => checkNearest({ vectors, queries, metric }, out, CHECKED_QUERIES, tolerance);
      return { run: () => knn(vectors, queries, { k, metric, out }), check };
    },
  };
}

const differingBits = elementwise(
  (a, b) => {
    let count = 0;
    for (let bit = 0; bit < 8; bit++) count += ((a ^ b) >> bit) & 1;
    return count;
  },
  { to: 'int32' },
);

const HAMMING: Row = {
  id: 'knn-hamming-uint8-100000000-96-1-10',
  title: '`knn` hamming, 100M × 768 bits, 1 query, k = 10',
  targetShare: 0.8,
  bytes: 96e8,
  calls: 5,
  prepare(ctx) {
    const vectors = ctx.empty('uint8', [1e8, 96]);
    for (let row = 0; row < 1e8; row += 1e6) {
      const out = vectors.subarray(row, row + 1e6);
      ctx.scope(
        () =>
          void cast(multiply(uniform(ctx.empty('float32', out.shape), { offset: row * 96 }), 256), {
            to: 'uint8',
            out,
          }),
      );
    }
    const query = ctx.from(randomBytes(96));
    const out = { ...knn(vectors, query, { k: 10, metric: 'hamming' }) };
    const check = (): void => {
      const distances = differingBits.sum(vectors, query, { axis: 1 });
      const best = topk(distances, { k: 10, largest: false });
      const [indices, scores] = [best.indices.readSync(), best.values.readSync()];
      checkEach(Array.from(out.indices.readSync(), Number), (rank) => Number(indices[rank]));
      checkEach(out.scores.readSync(), (rank) => Number(scores[rank]));
    };
    return { run: () => knn(vectors, query, { k: 10, metric: 'hamming', out }), check };
  },
};

const KMEANS: Row = {
  id: 'knn-kmeans',
  title: 'One k-means step, 1M × 768 float16, 1,024 centres',
  target: 1.8,
  calls: 2,
  prepare(ctx) {
    const [points, centres] = [
      randomVectors(ctx, 'float16', 1e6, 768, 1),
      randomVectors(ctx, 'float16', 1024, 768, 2),
    ];
    const nearest = { ...knn(centres, points, { k: 1, metric: 'l2' }) };
    const labels = nearest.indices.reshape([-1]);
    const means = { ...groupBy(labels, points, { op: 'mean' }).padded };
    const run = (): void => {
      knn(centres, points, { k: 1, metric: 'l2', out: nearest });
      groupBy(labels, points, { op: 'mean', out: means });
    };
    const check = (): void => {
      checkNearest({ vectors: centres, queries: points, metric: 'l2' }, nearest, CHECKED_QUERIES, TOLERANCE);
      const members = filter(points, equal(labels, means.keys.subarray(0, 1).itemSync()));
      const wanted = mean(cast(members.values, { to: 'float64' }), { axis: 0 }).readSync();
      checkSample(means.values.subarray(0, 1).readSync(), (at) => wanted[at] as number, 2 ** -10);
    };
    return { run, check };
  },
};

const WITHIN: Row = {
  id: 'knn-within',
  title: '`within` cosine, 100,000 × 768 float16 against itself',
  calls: 2,
  prepare(ctx) {
    const vectors = randomVectors(ctx, 'float16', 1e5, 768, 1);
    const options = { threshold: 0.9, metric: 'cosine' } as const;
    const out = { ...within(vectors, vectors, options).padded };
    // Random vectors are close only to themselves.
    const check = (): void => {
      checkEach([Number(out.count.itemSync())], () => 1e5);
      checkEach(Array.from(out.rows.subarray(0, 1e5).readSync(), Number), (at) => at);
    };
    return { run: () => within(vectors, vectors, { ...options, out }), check };
  },
};

export const SEARCH_ROWS: readonly Row[] = [
  searchRow('float32', 1, { target: 1.05 }),
  searchRow('float32', 32, { target: 1.2 }),
  searchRow('float16', 1, { target: 1.1 }),
  searchRow('float16', 32, { target: 1.3 }),
  ...(['float32', 'float16'] as const).flatMap((dtype) => [
    ...[{ dimension: 384 }, { dimension: 1536 }, { k: 100 }, { k: 1024 }].map((variation) =>
      searchRow(dtype, 32, variation),
    ),
    searchRow(dtype, 1024, {}),
    searchRow(dtype, 32, { metric: 'cosine' }),
    searchRow(dtype, 32, { metric: 'l2' }),
  ]),
  searchRow('float16', 1, { rows: 1e7 }),
  searchRow('float16', 32, { rows: 1e7 }),
  searchRow('float16', 1e6, { rows: 1024, k: 1, target: 0.9, tolerance: TILE_TOLERANCE }),
  searchRow('float32', 4e6, { rows: 256, dimension: 3, k: 1, target: 4 }),
  searchRow('float32', 10_000, { rows: 60_000, dimension: 784, k: 5, target: 1 }),
  searchRow('int8', 32, { target: 2.2 }),
  HAMMING,
  KMEANS,
  WITHIN,
];
