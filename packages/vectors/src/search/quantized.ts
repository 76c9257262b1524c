// A quantized search finds candidates on the device, scores them again, and starts over with more if they were too few.
import type { Contents } from '../contents.js';
import type { StoreFile } from '../file/store-file.js';
import { MAX_K, MIN_DEFAULT_K, type Query } from './query.js';
import { type Best, type Candidates, rescore } from './rescore.js';
import { type Ranking, scan } from './scan.js';

const WIDENING = 4;

/**
 * Codes that put one of the best among the later candidates, or that can't tell it from the last, have probably put
 * others after the last.
 */
function needsMore({ k, candidates, mayWiden }: Query, { scores }: Ranking, { places }: Best): boolean {
  if (!mayWiden || scores.length < candidates || candidates === MAX_K) return false;
  return places
    .slice(0, Math.max(k, MIN_DEFAULT_K))
    .some((place) => 2 * place >= candidates || scores[place] === scores.at(-1));
}

/** The best k for each query. It has the same conditions as `scan`. */
export async function searchQuantized(
  contents: Contents,
  file: StoreFile,
  queries: readonly Query[],
): Promise<Ranking[]> {
  const rankingOf = await scan(contents, queries);
  const coarse: Ranking[] = [];
  const candidatesOf = (index: number): Candidates => {
    coarse[index] = rankingOf(index);
    return { query: (queries[index] as Query).vector, slots: coarse[index].slots };
  };
  const mostK = Math.max(MIN_DEFAULT_K, ...queries.map(({ k }) => k));
  const found = await rescore(contents, file, queries.length, candidatesOf, mostK);

  const widened = new Map<number, Query>();
  const rankings = queries.map((query, index): Ranking => {
    const [candidates, best] = [coarse[index] as Ranking, found[index] as Best];
    if (needsMore(query, candidates, best))
      widened.set(index, { ...query, candidates: Math.min(WIDENING * query.candidates, MAX_K) });
    return {
      slots: best.places.slice(0, query.k).map((place) => candidates.slots[place] as number),
      scores: best.scores.slice(0, query.k),
    };
  });
  if (widened.size === 0) return rankings;
  const better = await searchQuantized(contents, file, [...widened.values()]);
  for (const [row, index] of [...widened.keys()].entries()) rankings[index] = better[row] as Ranking;
  return rankings;
}
