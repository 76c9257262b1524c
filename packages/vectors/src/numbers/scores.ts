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
