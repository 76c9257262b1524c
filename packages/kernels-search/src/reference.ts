// What the searches should give, in plain JavaScript.
import { type HostTensor, lanesOf } from '@warpdock/core/extend';
import type { Metric, SearchDtype } from './arguments.js';

type Vector = readonly number[];

interface Inputs {
  readonly vectors: HostTensor<SearchDtype>;
  readonly queries: HostTensor<SearchDtype>;
  readonly mask?: HostTensor;
}

const sumOver = (a: Vector, b: Vector, term: (x: number, y: number) => number): number =>
  a.reduce((sum, value, at) => sum + term(value, b[at] as number), 0);
const dot = (a: Vector, b: Vector): number => sumOver(a, b, (x, y) => x * y);
const bitsIn = (byte: number): number => (byte === 0 ? 0 : 1 + bitsIn(byte & (byte - 1)));

const SCORES: Record<Metric, (a: Vector, b: Vector) => number> = {
  dot,
  cosine: (a, b) => dot(a, b) / (Math.sqrt(dot(a, a) * dot(b, b)) || 1),
  l2: (a, b) => sumOver(a, b, (x, y) => (x - y) ** 2),
  hamming: (a, b) => sumOver(a, b, (x, y) => bitsIn(x ^ y)),
};

/** 1 where the least score is best. */
const directionOf = (metric: Metric): number => (metric === 'l2' || metric === 'hamming' ? 1 : -1);

/** For each query, the rows that qualify. */
function scoredRows({ vectors, queries, mask }: Inputs, metric: Metric): { row: number; score: number }[][] {
  const rows = lanesOf(vectors, -1);
  return lanesOf(queries, -1).map((query, at) =>
    rows
      .map((vector, row) => ({ row, score: Math.fround(SCORES[metric](vector, query)) }))
      .filter(({ row }) => !mask || mask.data[(at * rows.length + row) % mask.data.length]),
  );
}

export function nearest(inputs: Inputs, k: number, metric: Metric): Record<string, number[]> {
  const direction = directionOf(metric);
  const matches = scoredRows(inputs, metric).flatMap((rows) => {
    const best = rows.sort((a, b) => direction * (a.score - b.score));
    return Array.from({ length: k }, (_, rank) => best[rank] ?? { row: -1, score: direction * Infinity });
  });
  return { indices: matches.map(({ row }) => row), scores: matches.map(({ score }) => score) };
}

export function pairsWithin(
  inputs: Inputs,
  {
    threshold,
    metric,
    limit,
  }: { readonly threshold: number; readonly metric: Metric; readonly limit: number },
): Record<string, number[]> {
  const direction = directionOf(metric);
  const pairs = scoredRows(inputs, metric).flatMap((rows, query) =>
    rows
      .filter(({ score }) => direction * score <= direction * Math.fround(threshold))
      .map((match) => ({ query, ...match })),
  );
  const given = pairs.slice(0, limit);
  return {
    queries: given.map(({ query }) => query),
    rows: given.map(({ row }) => row),
    scores: given.map(({ score }) => score),
    count: [pairs.length],
  };
}
