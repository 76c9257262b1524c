import type { Settings } from '../settings.js';
import { decodeFloats } from './floats.js';

export type Floats = Float32Array | Float64Array;

export function rowOf<A extends Floats | Uint8Array>(values: A, row: number, width: number): A {
  return values.subarray(row * width, (row + 1) * width) as A;
}

function dot(a: Floats, b: Floats): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] as number) * (b[index] as number);
  return sum;
}

/** What gives a vector the length 1. It is 0 for a vector of zeros, whose cosine with everything is 0. */
export function inverseLength(vector: Floats): number {
  const length = Math.sqrt(dot(vector, vector));
  return length === 0 ? 0 : 1 / length;
}

type Four = readonly [Float32Array, Float32Array, Float32Array, Float32Array];

// These take four vectors at once. Each addition waits for the one before it, and four sums can overlap their waits.

function dotProducts(query: Float32Array, [a, b, c, d]: Four): number[] {
  let [sumA, sumB, sumC, sumD] = [0, 0, 0, 0];
  for (let axis = 0; axis < query.length; axis++) {
    const value = query[axis] as number;
    sumA += value * (a[axis] as number);
    sumB += value * (b[axis] as number);
    sumC += value * (c[axis] as number);
    sumD += value * (d[axis] as number);
  }
  return [sumA, sumB, sumC, sumD];
}

function squaredDistances(query: Float32Array, [a, b, c, d]: Four): number[] {
  let [sumA, sumB, sumC, sumD] = [0, 0, 0, 0];
  for (let axis = 0; axis < query.length; axis++) {
    const value = query[axis] as number;
    sumA += (value - (a[axis] as number)) ** 2;
    sumB += (value - (b[axis] as number)) ** 2;
    sumC += (value - (c[axis] as number)) ** 2;
    sumD += (value - (d[axis] as number)) ** 2;
  }
  return [sumA, sumB, sumC, sumD];
}

let scratch: [origin: Float32Array, ...decoded: Float32Array[]] | undefined;

/** A vector of zeros, and room for four others. Allocating them would take as long as scoring a few vectors. */
function scratchOf(dimension: number): NonNullable<typeof scratch> {
  const make = (): Float32Array => new Float32Array(dimension);
  if (scratch?.[0].length !== dimension) scratch = [make(), make(), make(), make(), make()];
  return scratch;
}

/** Scores vectors against one query, as `knn` does. They are as the file holds them. */
export function scoresOf(
  query: Float32Array,
  vectors: readonly Uint8Array[],
  { metric, dtype }: Settings,
): Float32Array {
  const scores = new Float32Array(vectors.length);
  const factor = metric === 'cosine' ? inverseLength(query) : 1;
  const [origin, ...decoded] = scratchOf(query.length);
  for (let first = 0; first < vectors.length; first += 4) {
    const at = (row: number): Float32Array =>
      decodeFloats(vectors[first + row] ?? (vectors[first] as Uint8Array), dtype, decoded[row]);
    const four: Four = [at(0), at(1), at(2), at(3)];
    const sums = metric === 'l2' ? squaredDistances(query, four) : dotProducts(query, four);
    const squares = metric === 'cosine' ? squaredDistances(origin, four) : undefined;
    for (let row = 0; row < 4 && first + row < vectors.length; row++) {
      const sum = sums[row] as number;
      const cosine = squares?.[row] ? (sum * factor) / Math.sqrt(squares[row] as number) : 0;
      scores[first + row] = squares ? Math.max(-1, Math.min(1, cosine)) : sum;
    }
  }
  return scores;
}
