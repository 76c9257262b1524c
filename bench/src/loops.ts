// The plain JavaScript that the kernels are compared with.

export function addLoop(left: Float32Array, right: Float32Array, result: Float32Array): void {
  for (let index = 0; index < result.length; index++)
    result[index] = (left[index] as number) + (right[index] as number);
}

export function sumLoop(values: Float32Array | Uint8Array): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index] as number;
  return total;
}

/** Only the one best row, which is less than `knn` is asked for. */
export function searchLoop(vectors: Float32Array, query: Float32Array): number {
  let [best, bestScore] = [-1, -Infinity];
  for (let start = 0; start < vectors.length; start += query.length) {
    let score = 0;
    for (let at = 0; at < query.length; at++)
      score += (vectors[start + at] as number) * (query[at] as number);
    if (score > bestScore) [best, bestScore] = [start / query.length, score];
  }
  return best;
}
