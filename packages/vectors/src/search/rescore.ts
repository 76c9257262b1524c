// The second half of a quantized search, which scores the candidates by their full vectors.
import type { Contents } from '../contents.js';
import type { StoreFile } from '../file/store-file.js';
import { scoresOf } from '../numbers/scores.js';
import { awaitedLater } from '../schedule/awaited-later.js';
import { Pace } from '../schedule/pace.js';
import { MAX_K, MIN_DEFAULT_K, type Query } from './query.js';
import { type Ranking, scan } from './scan.js';

const WIDENING = 4;
/** So many take about a tenth of a millisecond. */
const ELEMENTS_PER_STEP = 2 ** 17;

/** Scores the slots that the host holds, and asks the file for the others. Its result waits for those, and gives all. */
async function scoresAt(
  { fullVectors, texts, settings }: Contents,
  file: StoreFile,
  query: Float32Array,
  slots: readonly number[],
  pace: Pace,
): Promise<() => Promise<Float32Array>> {
  const scores = new Float32Array(slots.length);
  const [held, vectors, others]: [number[], Uint8Array[], number[]] = [[], [], []];
  slots.forEach((slot, place) => {
    const vector = fullVectors.at(slot);
    (vector ? held : others).push(place);
    if (vector) vectors.push(vector);
  });
  const keys = Float64Array.from(others, (place) => texts.keyAt(slots[place] as number));
  const fromFile = keys.length > 0 ? awaitedLater(file.call('score', [query, keys])) : undefined;
  const fill = (places: readonly number[], first: number, values: Float32Array): void => {
    for (let index = 0; index < values.length; index++)
      scores[places[first + index] as number] = values[index] as number;
  };
  const step = Math.ceil(ELEMENTS_PER_STEP / settings.dimension);
  for (let first = 0; first < held.length; first += step) {
    if (pace.isDue) await pace.pause();
    fill(held, first, scoresOf(query, vectors.slice(first, first + step), settings));
  }
  return async () => {
    if (fromFile) fill(others, 0, await fromFile);
    return scores;
  };
}

/** The places of the `count` best scores, in order. Of equal scores, the earlier comes first. */
function bestPlaces(scores: Float32Array, count: number, sign: 1 | -1): number[] {
  const best: number[] = [];
  for (let place = 0; place < scores.length; place++) {
    const score = sign * (scores[place] as number);
    let rank = best.length;
    while (rank > 0 && score > sign * (scores[best[rank - 1] as number] as number)) rank--;
    if (rank >= count) continue;
    best.splice(rank, 0, place);
    if (best.length > count) best.pop();
  }
  return best;
}

/**
 * Codes that put one of the best among the later candidates, or that can't tell it from the last, have probably put
 * others after the last.
 */
function seemTooFew({ scores }: Ranking, best: readonly number[]): boolean {
  return best.some((place) => 2 * place >= scores.length || scores[place] === scores.at(-1));
}

/** The best k for each query. It has the same conditions as `scan`. */
export async function searchQuantized(
  contents: Contents,
  file: StoreFile,
  queries: readonly Query[],
): Promise<Ranking[]> {
  const candidatesOf = await scan(contents, queries);
  const pace = new Pace();
  const started: { coarse: Ranking; finish: () => Promise<Float32Array> }[] = [];
  for (const [index, { vector }] of queries.entries()) {
    if (pace.isDue) await pace.pause();
    const coarse = candidatesOf(index);
    started.push({ coarse, finish: await scoresAt(contents, file, vector, coarse.slots, pace) });
  }

  const rankings: Ranking[] = [];
  const widened = new Map<number, Query>();
  for (const [index, { coarse, finish }] of started.entries()) {
    if (pace.isDue) await pace.pause();
    const [query, scores] = [queries[index] as Query, await finish()];
    const { k, candidates, mayWiden } = query;
    const best = bestPlaces(scores, Math.max(k, MIN_DEFAULT_K), contents.settings.metric === 'l2' ? -1 : 1);
    if (mayWiden && coarse.slots.length === candidates && candidates < MAX_K && seemTooFew(coarse, best))
      widened.set(index, { ...query, candidates: Math.min(WIDENING * candidates, MAX_K) });
    const kept = best.slice(0, k);
    rankings.push({
      slots: kept.map((place) => coarse.slots[place] as number),
      scores: kept.map((place) => scores[place] as number),
    });
  }
  if (widened.size === 0) return rankings;
  const better = await searchQuantized(contents, file, [...widened.values()]);
  for (const [row, index] of [...widened.keys()].entries()) rankings[index] = better[row] as Ranking;
  return rankings;
}
