// One pass over the vectors on the device, for a batch of queries.
import type { BufferOf } from '@warpdock/core';
import { knn } from '@warpdock/kernels-search';
import { concat } from '@warpdock/kernels-shape';
import type { Contents } from '../contents.js';
import type { Mask } from '../filter/kernels.js';
import type { Calibration } from '../quantize/calibration.js';
import { encodeQueries } from '../quantize/codes.js';
import type { Query } from './query.js';

/** Slots with their scores, best first. */
export interface Ranking {
  readonly slots: number[];
  readonly scores: number[];
}

/** What `knn` found in one segment. */
interface Found {
  readonly begin: number;
  readonly indices: BigInt64Array;
  readonly scores: Float32Array;
}

function uploadQueries({ settings, segments, memory, calibration }: Contents, queries: readonly Query[]) {
  const { dtype, width } = segments.layout;
  const values = new Float32Array(queries.length * settings.dimension);
  for (const [row, { vector }] of queries.entries()) values.set(vector, row * settings.dimension);
  const shape = [queries.length, width];
  if (settings.quantize)
    return memory.ctx.fromBytes(encodeQueries(values, settings, calibration as Calibration), dtype, shape);
  return memory.ctx.from(values, { dtype, shape });
}

/** A mask for each query, or one for all of them, or none if every slot qualifies. */
function masksOf({ live, filters }: Contents, queries: readonly Query[]): Mask[] {
  const among = live.mask;
  const shared = new Map<string, Mask>();
  const masks = queries.map(({ filter }) => {
    if (!filter) return among;
    if (!shared.has(filter.text)) shared.set(filter.text, filters.maskOf(filter.condition, among));
    return shared.get(filter.text) as Mask;
  });
  if (masks.some((mask) => mask !== masks[0])) return masks;
  return shared.size === 0 && live.size === live.end ? [] : masks.slice(0, 1);
}

function maskOfSegment(masks: readonly Mask[], begin: number, rows: number): Mask | undefined {
  const parts = masks.map((mask) => mask.subarray(begin, begin + rows));
  return parts.length > 1 ? concat(parts).reshape([parts.length, rows]) : parts[0];
}

/** Merges the segments' results for one query. Of equal scores the lowest slot comes first, as within a segment. */
function merge(found: readonly Found[], first: number, count: number, isLeastBest: boolean): Ranking {
  const ranking: Ranking = { slots: [], scores: [] };
  const cursors = found.map((segment) => ({ ...segment, at: first }));
  while (ranking.slots.length < count) {
    let [best, bestScore] = [undefined as (typeof cursors)[number] | undefined, 0];
    for (const cursor of cursors) {
      if ((cursor.indices[cursor.at] as bigint) < 0n) continue;
      const score = cursor.scores[cursor.at] as number;
      if (!best || (isLeastBest ? score < bestScore : score > bestScore)) [best, bestScore] = [cursor, score];
    }
    if (!best) break;
    ranking.slots.push(best.begin + Number(best.indices[best.at++]));
    ranking.scores.push(bestScore);
  }
  return ranking;
}

/** The live slots and the filters' columns must be current on the device. The result ranks a query by its index. */
export async function scan(
  contents: Contents,
  queries: readonly Query[],
): Promise<(index: number) => Ranking> {
  const { memory, segments, live } = contents;
  const { metric } = segments.layout;
  const k = Math.min(Math.max(...queries.map(({ candidates }) => candidates)), live.size);
  const found = await memory.ctx.scope(() => {
    const [batch, masks] = [uploadQueries(contents, queries), masksOf(contents, queries)];
    // Every segment's work is queued before any read, so that the device is never left waiting.
    const results = segments.below(live.end).map(({ begin, vectors }) =>
      memory.ctx.scope(() => {
        const mask = maskOfSegment(masks, begin, vectors.shape[0] as number);
        const { indices, scores } = knn(vectors as BufferOf<'float32'>, batch as BufferOf<'float32'>, {
          k,
          metric: metric as 'l2',
          mask,
        });
        return { begin, indices, scores };
      }),
    );
    const joined = <B extends BufferOf<'int64'> | BufferOf<'float32'>>(parts: B[]): B =>
      (parts.length === 1 ? parts[0] : concat(parts as BufferOf<'int64'>[])) as B;
    const reads = [
      joined(results.map(({ indices }) => indices)).read(),
      joined(results.map(({ scores }) => scores)).read(),
    ] as const;
    const size = queries.length * k;
    return Promise.all(reads).then(([indices, scores]) =>
      results.map(({ begin }, part) => ({
        begin,
        indices: indices.subarray(part * size),
        scores: scores.subarray(part * size),
      })),
    );
  });
  const isLeastBest = metric === 'l2' || metric === 'hamming';
  return (index) => merge(found, index * k, Math.min(k, (queries[index] as Query).candidates), isLeastBest);
}
