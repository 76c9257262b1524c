import { sizeOf } from '@warpdock/core/extend';
import { knn } from '@warpdock/kernels-search';
import { checkEach } from '../data.js';
import type { Row } from '../row.js';
import { type Embedding, type Metric, meritsOf, randomVectors } from '../vectors.js';

const TOLERANCE = 1e-6;
const CHECKED_QUERIES = 8;

interface Variation {
  readonly target?: number;
  readonly metric?: Metric;
  readonly rows?: number;
  readonly dimension?: number;
  readonly k?: number;
}

/** The rows found are distinct, and both their true scores and the reported ones are those of their ranks. */
function checkNearest(merits: Float64Array, indices: number[], scores: Float32Array, metric: Metric): void {
  const found = indices.map((index) => merits[index] as number);
  const least = Math.min(...found);
  const best: number[] = [];
  for (let row = 0; row < merits.length; row++)
    if ((merits[row] as number) >= least) best.push(merits[row] as number);
  best.sort((a, b) => b - a);
  checkEach([new Set(indices).size], () => indices.length);
  checkEach(found, (rank) => best[rank] as number, TOLERANCE);
  checkEach(scores, (rank) => (best[rank] as number) * (metric === 'l2' ? -1 : 1), TOLERANCE);
}

function searchRow(dtype: Embedding, count: number, variation: Variation): Row {
  const { target, metric = 'dot', rows = 1e6, dimension = 768, k = 10 } = variation;
  const queryCount = count === 1 ? '1 query' : `${count.toLocaleString('en-US')} queries`;
  return {
    id: ['knn', metric, dtype, rows, dimension, count, k].join('-'),
    title: `\`knn\` ${metric}, ${rows / 1e6}M × ${dimension} ${dtype}, ${queryCount}, k = ${k}`,
    target,
    bytes: rows * dimension * sizeOf(dtype),
    calls: target ? 50 : count > 32 || rows > 1e6 ? 2 : 10,
    prepare(ctx) {
      const vectors = randomVectors(ctx, dtype, rows, dimension, 1);
      const queries = randomVectors(ctx, dtype, count, dimension, 2);
      const out = { ...knn(vectors, queries, { k, metric }) };
      const check = (): void => {
        for (let query = count - 1; query >= 0; query -= Math.ceil(count / CHECKED_QUERIES)) {
          checkNearest(
            meritsOf(vectors, queries.subarray(query, query + 1), metric),
            Array.from(out.indices.subarray(query, query + 1).readSync(), Number),
            out.scores.subarray(query, query + 1).readSync(),
            metric,
          );
        }
      };
      return { run: () => knn(vectors, queries, { k, metric, out }), check };
    },
  };
}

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
];
