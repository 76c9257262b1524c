import { defineKernel } from '@warpdock/core/extend';
import { checkSearch, QUERIES_SUMMARY, SEARCH_DTYPES, SEARCH_OPTIONS, VECTORS_SUMMARY } from './arguments.js';
import { withinExamples } from './examples.js';
import { pairsWithin } from './reference.js';

/**
 * Gives the pairs of a query and a row whose score is at least as good as `threshold`, in the order of the queries and
 * then of the rows. `count` is the number that qualify. If it is above a `limit` that you gave, you get the first
 * `limit` pairs. If it is above the default, asking for the pairs is ERR_RANGE.
 */
export const within = defineKernel(import.meta.url, {
  name: 'within',
  summary: 'Finds every pair of a query and a row whose score reaches a threshold.',
  dtypes: SEARCH_DTYPES,
  inputs: [
    { name: 'vectors', summary: VECTORS_SUMMARY },
    { name: 'queryVectors', summary: QUERIES_SUMMARY },
  ],
  options: {
    threshold: {
      type: 'number',
      // This refuses NaN.
      min: -Infinity,
      summary: 'The least dot product or cosine, or the greatest distance, that qualifies',
    },
    limit: {
      type: 'integer',
      min: 0,
      default: 1_000_000,
      summary: 'The most pairs that are given. Unless you set it, more pairs are an error',
    },
    ...SEARCH_OPTIONS,
  },
  outputs: {
    queries: { dtype: 'int64', count: 'count', limit: 'limit' },
    rows: { dtype: 'int64', count: 'count', limit: 'limit' },
    scores: { dtype: 'float32', count: 'count', limit: 'limit' },
    count: { dtype: 'int64' },
  },
  scratch: true,
  shape({ vectors, queryVectors }, options, dtype) {
    const room = [Math.min(options.limit, checkSearch('within', vectors, queryVectors, options, dtype))];
    return { queries: room, rows: room, scores: room, count: [] };
  },
  examples: withinExamples,
  reference: {
    all: ({ queryVectors, ...others }, options) => pairsWithin({ ...others, queries: queryVectors }, options),
  },
});
