import { defineKernel } from '@warpdock/core/extend';
import { checkSearch, QUERIES_SUMMARY, SEARCH_DTYPES, SEARCH_OPTIONS, VECTORS_SUMMARY } from './arguments.js';
import { knnExamples } from './examples.js';
import { nearest } from './reference.js';

/**
 * Gives `{ indices, scores }`, each [queries, k], or [k] for a query with one axis. The best come first, ties go to
 * the lowest index, and a NaN score comes after every number. When fewer than k rows qualify, the rest have the
 * index -1 and the worst score: Infinity for a distance, else -Infinity. The cosine of a zero vector is 0.
 */
export const knn = defineKernel(import.meta.url, {
  name: 'knn',
  summary: 'Finds the k rows of vectors that are nearest to each query, exactly.',
  dtypes: SEARCH_DTYPES,
  inputs: [
    { name: 'vectors', summary: VECTORS_SUMMARY },
    { name: 'queries', summary: QUERIES_SUMMARY },
  ],
  options: {
    k: { type: 'integer', min: 1, max: 2048, summary: 'How many rows for each query, up to 2048' },
    ...SEARCH_OPTIONS,
  },
  outputs: { indices: { dtype: 'int64' }, scores: { dtype: 'float32' } },
  scratch: true,
  shape({ vectors, queries }, options, dtype) {
    checkSearch('knn', vectors, queries, options, dtype);
    return queries.with(-1, options.k);
  },
  examples: knnExamples,
  reference: { all: (inputs, { k, metric }) => nearest(inputs, k, metric) },
});
