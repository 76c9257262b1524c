// From a batch of queries to their matches.
import type { Match } from '../api.js';
import type { Contents } from '../contents.js';
import type { StoreFile } from '../file/store-file.js';
import { awaitedLater } from '../schedule/awaited-later.js';
import { Pace } from '../schedule/pace.js';
import type { Query } from './query.js';
import { type Ranking, scan } from './scan.js';

/** The best k of a quantized store's candidates, by their stored vectors. */
async function scoreAgain(
  { texts }: Contents,
  file: StoreFile,
  { vector, k }: Query,
  candidates: readonly number[],
): Promise<Ranking> {
  const keys = Float64Array.from(candidates, (slot) => texts.keyAt(slot));
  const { places, scores } = await file.call('rank', [vector, keys, k]);
  return { slots: places.map((place) => candidates[place] as number), scores };
}

/** Call it while holding `contents.lock`. */
export async function answer(
  contents: Contents,
  file: StoreFile,
  queries: readonly Query[],
): Promise<Match[][]> {
  const { live, filters, texts, settings } = contents;
  if (live.size === 0) return queries.map(() => []);
  await live.upload(new Pace());
  await filters.update([...new Set(queries.flatMap(({ filter }) => filter?.paths ?? []))]);
  const rankingOf = await scan(contents, queries);

  const pace = new Pace();
  const pending: (Ranking | Promise<Ranking>)[] = [];
  await pace.repeat(queries.length, (index) => {
    const ranking = rankingOf(index);
    if (!settings.quantize) return void pending.push(ranking);
    pending.push(awaitedLater(scoreAgain(contents, file, queries[index] as Query, ranking.slots)));
  });
  const answers: Match[][] = [];
  for (const { slots, scores } of await Promise.all(pending)) {
    const matches: Match[] = [];
    await pace.repeat(slots.length, (rank) => {
      const slot = slots[rank] as number;
      matches.push({ id: texts.idAt(slot), score: scores[rank] as number, metadata: texts.metadataAt(slot) });
    });
    answers.push(matches);
  }
  return answers;
}
