// Checks the results of a search against scores in float64.
import type { BufferOf } from '@warpdock/core';
import { type Embedding, type Metric, meritsOf } from './vectors.js';

export interface Nearest {
  readonly indices: BufferOf<'int64'>;
  readonly scores: BufferOf<'float32'>;
}

export interface Search {
  readonly vectors: BufferOf<Embedding>;
  readonly queries: BufferOf<Embedding>;
  readonly metric: Metric;
}

/**
 * For up to `checked` queries: the rows found are distinct, and both their true scores and the reported ones are those of
 * their ranks, to a share of that rank's score. A few rows may have a score near 0, so such shapes take the share of the widest.
 */
export function checkNearest(
  { vectors, queries, metric }: Search,
  found: Nearest,
  checked: number,
  share: number,
  scale: 'own' | 'widest' = 'own',
): void {
  const [count = 0] = queries.shape;
  for (let query = count - 1; query >= 0; query -= Math.ceil(count / checked)) {
    const merits = meritsOf(vectors, queries.subarray(query, query + 1), metric);
    const indices = Array.from(found.indices.subarray(query, query + 1).readSync(), Number);
    const scores = found.scores.subarray(query, query + 1).readSync();
    const own = indices.map((index) => merits[index] ?? Number.NaN);
    const least = Math.min(...own);
    const best = merits
      .filter((merit) => merit >= least)
      .sort()
      .reverse();
    const widest = merits.reduce((most, merit) => Math.max(most, Math.abs(merit)), 0);
    const isRight = (merit: number, rank: number): boolean =>
      Math.abs(merit - (best[rank] as number)) <=
      share * (scale === 'own' ? Math.abs(best[rank] as number) : widest);
    const sign = metric === 'l2' ? -1 : 1;
    if (
      new Set(indices).size === indices.length &&
      own.every(isRight) &&
      scores.every((score, rank) => isRight(sign * score, rank))
    )
      continue;
    throw new Error(
      `Query ${query} got the scores ${scores.slice(0, 5)}, and the best merits are ${best.slice(0, 5)}.`,
    );
  }
}
