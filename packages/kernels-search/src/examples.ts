// The calls that the searches are checked and timed on.
import type { DType } from '@warpdock/core';
import type { Example } from '@warpdock/core/extend';
import type { Metric } from './arguments.js';

interface Call {
  readonly metric: Metric;
  readonly longest: number;
  readonly queries: number;
  readonly maskAxes?: number;
}

const CALLS: readonly [Call, Call, Call] = [
  { metric: 'dot', longest: 768, queries: 1 },
  { metric: 'l2', longest: 7, queries: 9, maskAxes: 1 },
  { metric: 'cosine', longest: 66, queries: 17, maskAxes: 2 },
];

function hashOf(index: number): number {
  const mixed = Math.imul(index ^ (index >>> 7), 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 8;
}

function exampleOf(call: Call, size: number, dtype: DType, input: string, options: object): Partial<Example> {
  const { metric, longest, queries, maskAxes = 0 } = call;
  const [rows, dimension] = [Math.ceil(size / longest), Math.min(size, longest)];
  // Small whole numbers have exact sums in any order. Otherwise rounding could swap two rows.
  const valueAt = (index: number): number =>
    dtype === 'uint8' ? hashOf(index) % 256 : (hashOf(index) % 15) - 7;
  return {
    shapes: {
      vectors: [rows, dimension],
      [input]: [queries, dimension],
      ...(maskAxes > 0 && { mask: [queries, rows].slice(-maskAxes) }),
    },
    options: { ...options, metric: dtype === 'uint8' ? 'hamming' : metric },
    values: { vectors: valueAt, [input]: (index) => valueAt(-1 - index) },
  };
}

export function knnExamples(size: number, dtype: DType = 'float32'): Partial<Example>[] {
  return CALLS.map((call, at) => exampleOf(call, size, dtype, 'queries', { k: [10, 100, 3][at] }));
}

/** A few pairs in a hundred reach these thresholds. The second call has less room than that. */
export function withinExamples(size: number, dtype: DType = 'float32'): Partial<Example>[] {
  const thresholds = dtype === 'uint8' ? [3000, 21, 245] : [900, 70, 0.25];
  return CALLS.map((call, at) =>
    exampleOf(call, size, dtype, 'queryVectors', {
      threshold: thresholds[at],
      limit: at === 1 ? 10 : 10_000,
    }),
  );
}
