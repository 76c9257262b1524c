import type { Shape, WarpdockError } from '@warpdock/core';
import { defineKernel, describeShape, mismatch } from '@warpdock/core/extend';
import { knnExamples, nearest } from './reference.js';

/** A row's index is ranked as 32 bits. */
const MOST_ROWS = 2 ** 32 - 1;

function misshapen(subject: string, expected: string, got: Shape): WarpdockError {
  return mismatch('ERR_SHAPE', `knn ${subject}`, expected, `the shape ${describeShape(got)}`);
}

/**
 * Gives `{ indices, scores }`, each [queries, k], or [k] for a query with one axis. The best come first, ties go to
 * the lowest index, and a NaN score comes after every number. When fewer than k rows qualify, the rest have the
 * index -1 and the worst score: Infinity for 'l2', else -Infinity. The cosine of a zero vector is 0.
 */
export const knn = defineKernel(import.meta.url, {
  name: 'knn',
  summary: 'Finds the k rows of vectors that are nearest to each query, exactly.',
  dtypes: ['float16', 'bfloat16', 'float32'],
  inputs: [
    { name: 'vectors', summary: '[n, dimension]' },
    { name: 'queries', summary: '[queries, dimension], or [dimension] for one' },
  ],
  options: {
    k: { type: 'integer', min: 1, max: 2048, summary: 'How many rows for each query, up to 2048' },
    metric: {
      type: 'enum',
      values: ['dot', 'cosine', 'l2'],
      default: 'dot',
      summary: 'The greatest dot product or cosine is best, or the least squared distance',
    },
    mask: { type: 'buffer', dtype: 'bool', summary: 'The rows that qualify: [n], or [queries, n]' },
  },
  outputs: { indices: { dtype: 'int64' }, scores: { dtype: 'float32' } },
  scratch: true,
  shape({ vectors, queries }, { k, mask }) {
    const [rows = 0, dimension] = vectors;
    if (vectors.length !== 2) throw misshapen('vectors', '[n, dimension]', vectors);
    if (rows > MOST_ROWS) throw misshapen('vectors', `at most ${MOST_ROWS} rows`, vectors);
    if (queries.length > 2 || queries.at(-1) !== dimension)
      throw misshapen('queries', `[queries, ${dimension}] or [${dimension}], to match vectors`, queries);
    const count = queries.at(-2) ?? 1;
    if (mask && ![`${rows}`, `${count},${rows}`].includes(mask.join()))
      throw misshapen('option mask', `[${rows}] or [${count}, ${rows}]`, mask);
    return queries.with(-1, k);
  },
  examples: knnExamples,
  reference: { all: (inputs, { k, metric }) => nearest(inputs, k, metric) },
});
