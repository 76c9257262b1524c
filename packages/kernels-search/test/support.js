import { createContext } from '@warpdock/core';
import { knn } from '@warpdock/kernels-search';
import { expect } from 'vitest';

export const ctx = createContext();
export const valuesOf = (buffer) => [...buffer.readSync()];
export const matrix = (rows, dtype = 'float32') =>
  ctx.from(rows.flat(), { dtype, shape: [rows.length, rows[0].length] });
export const resultOf = ({ indices, scores }) => [valuesOf(indices).map(Number), valuesOf(scores)];

export function noise(index) {
  const mixed = Math.imul(index ^ (index >>> 9), 0x9e3779b1);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 0) / 2 ** 31 - 1;
}

export function filled(dtype, [rows, dimension], valueAt) {
  return ctx.from(
    new Float32Array(rows * dimension).map((_, at) => valueAt(at)),
    { dtype, shape: [rows, dimension] },
  );
}

/** Turns a score into a merit, and back. */
export const signOf = (metric) => (metric === 'l2' || metric === 'hamming' ? -1 : 1);

/** In float64, with the greatest best. */
export function meritsOf(data, query, metric) {
  return new Float64Array(data.length / query.length).map((_, row) => {
    let [dot, distance, squares, querySquares, bits] = [0, 0, 0, 0, 0];
    for (let at = 0; at < query.length; at++) {
      const [a, b] = [data[row * query.length + at], query[at]];
      if (metric === 'hamming') for (let left = a ^ b; left; left >>= 1) bits += left & 1;
      dot += a * b;
      distance += (a - b) ** 2;
      squares += a * a;
      querySquares += b * b;
    }
    if (metric === 'cosine') return dot / (Math.sqrt(squares * querySquares) || 1);
    return metric === 'dot' ? dot : metric === 'l2' ? -distance : -bits;
  });
}

/** Each rank has the right score, and a row that has that score, to a share of the widest score. */
export function expectNearest(vectors, queries, options, { tolerance = 2e-6, step = 1 } = {}) {
  const { k, metric, mask } = options;
  const [indices, scores] = resultOf(knn(vectors, queries, options));
  const [data, all, admitted] = [vectors, queries, mask].map((buffer) => buffer?.readSync());
  const [rows, dimension] = vectors.shape;
  for (let query = 0; query < queries.shape[0]; query += step) {
    const merits = meritsOf(data, all.subarray(query * dimension, (query + 1) * dimension), metric);
    const allowed = tolerance * merits.reduce((most, merit) => Math.max(most, Math.abs(merit)), 0);
    const isAdmitted = (row) => !mask || admitted[(query * rows + row) % admitted.length];
    const best = merits
      .filter((_, row) => isAdmitted(row))
      .sort()
      .reverse()
      .subarray(0, k);
    const found = indices.slice(query * k, query * k + best.length);
    expect(new Set(found.filter(isAdmitted)).size).toBe(best.length);
    expect(indices.slice(query * k + best.length, (query + 1) * k)).toEqual(Array(k - best.length).fill(-1));
    const errors = found.flatMap((row, rank) => [
      merits[row] - best[rank],
      scores[query * k + rank] * signOf(metric) - best[rank],
    ]);
    expect(Math.max(0, ...errors.map(Math.abs))).toBeLessThanOrEqual(allowed);
  }
}

/** Every dtype, with each metric that it takes. */
export const KINDS = [
  ...['float32', 'float16', 'bfloat16', 'int8'].flatMap((dtype) =>
    ['dot', 'cosine', 'l2'].map((metric) => [dtype, metric]),
  ),
  ['uint8', 'hamming'],
];

/** Whole numbers whose sums are exact in any order, in a view that begins `offset` elements into its memory. */
export function wholeNumbers(dtype, [rows, dimension], seed, offset = 0) {
  const [scale, centre] = { uint8: [128, 128], int8: [128, 0] }[dtype] ?? [4, 0];
  const all = filled(
    dtype,
    [rows * dimension + offset, 1],
    (at) => Math.floor(scale * noise(seed + at)) + centre,
  );
  return all.subarray(offset).reshape([rows, dimension]);
}

/** For no axes there is none. A row that qualifies has any byte but 0. */
export function maskOf(axes, count, rows, share = 0.5) {
  if (axes === 0) return undefined;
  const shape = [count, rows].slice(-axes);
  const bytes = new Uint8Array(shape.reduce((a, b) => a * b)).map((_, at) =>
    Math.abs(noise(at)) < share ? 1 << (at % 8) : 0,
  );
  return ctx.fromBytes(bytes, 'bool', shape);
}
