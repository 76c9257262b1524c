import type { Metric } from '../api.js';

export type Floats = Float32Array | Float64Array;

export function rowOf<A extends Floats | Uint8Array>(values: A, row: number, width: number): A {
  return values.subarray(row * width, (row + 1) * width) as A;
}

function dot(a: Floats, b: Floats): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] as number) * (b[index] as number);
  return sum;
}

function squaredDistance(a: Floats, b: Floats): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) {
    const difference = (a[index] as number) - (b[index] as number);
    sum += difference * difference;
  }
  return sum;
}

/** What gives a vector the length 1. It is 0 for a vector of zeros, whose cosine with everything is 0. */
export function inverseLength(vector: Floats): number {
  const length = Math.sqrt(dot(vector, vector));
  return length === 0 ? 0 : 1 / length;
}

/** Scores vectors against one query, as `knn` does. */
export function scorerOf(metric: Metric, query: Floats): (vector: Floats) => number {
  if (metric === 'l2') return (vector) => squaredDistance(query, vector);
  if (metric === 'dot') return (vector) => dot(query, vector);
  const factor = inverseLength(query);
  return (vector) => Math.max(-1, Math.min(1, dot(query, vector) * factor * inverseLength(vector)));
}
