// What `knn` and `within` declare and check alike.
import type { DType, Shape, WarpdockError } from '@warpdock/core';
import { describeShape, mismatch } from '@warpdock/core/extend';

export const SEARCH_DTYPES = ['float16', 'bfloat16', 'float32', 'int8', 'uint8'] as const;
export type SearchDtype = (typeof SEARCH_DTYPES)[number];

export const VECTORS_SUMMARY = '[n, dimension]';
export const QUERIES_SUMMARY = '[queries, dimension], or [dimension] for one';

export const SEARCH_OPTIONS = {
  metric: {
    type: 'enum',
    values: ['dot', 'cosine', 'l2', 'hamming'],
    default: 'dot',
    summary:
      'The greatest dot product or cosine is best, or the least squared distance. hamming, the number of bits that differ, is for uint8',
  },
  mask: { type: 'buffer', dtype: 'bool', summary: 'The rows that qualify: [n], or [queries, n]' },
} as const;
export type Metric = (typeof SEARCH_OPTIONS.metric.values)[number];

/** A row's index is ranked as 32 bits. */
const MAX_ROWS = 2 ** 32 - 1;
/** A distance of int8 must fit in an int32, and a count of bits in a float32 score. */
const MAX_DIMENSIONS: Partial<Record<DType, number>> = { int8: 2 ** 15, uint8: 2 ** 21 };

function checkMetric(kernel: string, metric: Metric, dtype: DType): void {
  if (dtype === 'uint8' && metric !== 'hamming') {
    const remedy =
      "uint8 holds packed bits, for the metric 'hamming'. If these are numbers, cast them to float16 first.";
    throw mismatch(
      'ERR_DTYPE',
      `${kernel} vectors`,
      `floats or int8 for the metric '${metric}'`,
      dtype,
      remedy,
    );
  }
  if (dtype !== 'uint8' && metric === 'hamming')
    throw mismatch('ERR_DTYPE', `${kernel} vectors`, "bits packed in uint8 for the metric 'hamming'", dtype);
}

/** Gives the number of pairs of a query and a row. */
export function checkSearch(
  kernel: string,
  vectors: Shape,
  queries: Shape,
  { metric, mask }: { readonly metric: Metric; readonly mask: Shape | undefined },
  dtype: DType,
): number {
  const misshapen = (subject: string, expected: string, got: Shape): WarpdockError =>
    mismatch('ERR_SHAPE', `${kernel} ${subject}`, expected, `the shape ${describeShape(got)}`);
  checkMetric(kernel, metric, dtype);
  const [rows = 0, dimension = 0] = vectors;
  if (vectors.length !== 2) throw misshapen('vectors', VECTORS_SUMMARY, vectors);
  if (rows > MAX_ROWS) throw misshapen('vectors', `at most ${MAX_ROWS} rows`, vectors);
  const longest = MAX_DIMENSIONS[dtype] ?? Infinity;
  if (dimension > longest)
    throw misshapen('vectors', `rows of at most ${longest} elements of ${dtype}`, vectors);
  if (queries.length > 2 || queries.at(-1) !== dimension)
    throw misshapen('queries', `[queries, ${dimension}] or [${dimension}], to match vectors`, queries);
  const count = queries.at(-2) ?? 1;
  if (mask && ![`${rows}`, `${count},${rows}`].includes(mask.join()))
    throw misshapen('option mask', `[${rows}] or [${count}, ${rows}]`, mask);
  return count * rows;
}
