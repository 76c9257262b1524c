// From a batch of queries to their matches.
import type { Match } from '../api.js';
import type { Contents } from '../contents.js';
import type { StoreFile } from '../file/store-file.js';
import { Pace } from '../schedule/pace.js';
import { searchQuantized } from './quantized.js';
import type { Query } from './query.js';
import { type Ranking, scan } from './scan.js';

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
  const rescored = settings.quantize ? await searchQuantized(contents, file, queries) : undefined;
  const rankingOf = rescored ? (index: number) => rescored[index] as Ranking : await scan(contents, queries);

  const pace = new Pace();
  const answers: Match[][] = [];
  for (const index of queries.keys()) {
    if (pace.isDue) await pace.pause();
    const { slots, scores } = rankingOf(index);
    const matches: Match[] = [];
    await pace.repeat(slots.length, (rank) => {
      const slot = slots[rank] as number;
      matches.push({ id: texts.idAt(slot), score: scores[rank] as number, metadata: texts.metadataAt(slot) });
    });
    answers.push(matches);
  }
  return answers;
}
