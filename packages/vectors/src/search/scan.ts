// One pass over the vectors on the device, for a batch of queries.
import { viewBytes } from '@warpdock/core/extend';
import { knn } from '@warpdock/kernels-search';
import { concat } from '@warpdock/kernels-shape';
import type { Contents } from '../contents.js';
import type { Segment } from '../device/segments.js';
import type { Mask } from '../filter/kernels.js';
import type { Calibration } from '../quantize/calibration.js';
import { encodeQueries } from '../quantize/codes.js';
import type { Query } from './query.js';

/** Slots with their scores, best first. */
export interface Ranking {
  readonly slots: number[];
  readonly scores: number[];
}

/** What `knn` found, as [segments, queries, k]. */
interface Found {
  /** The int64 indices as pairs of int32. Only the first of each pair is needed. */
  readonly indices: Int32Array;
  readonly scores: Float32Array;
  /** Each segment's first slot. */
  readonly begins: readonly number[];
}

function uploadQueries(
  { settings, segments, memory, calibration }: Contents,
  queries: readonly Query[],
): Segment['vectors'] {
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
  const given = queries.flatMap(({ filter }) => filter ?? []);
  const shared = filters.masksOf(given, among);
  const masks = queries.map(({ filter }) => (filter ? (shared.get(filter.text) as Mask) : among));
  if (masks.some((mask) => mask !== masks[0])) return masks;
  return shared.size === 0 && live.size === live.end ? [] : masks.slice(0, 1);
}

function maskOfSegment(masks: readonly Mask[], begin: number, rows: number): Mask | undefined {
  const parts = masks.map((mask) => mask.subarray(begin, begin + rows));
  return parts.length > 1 ? concat(parts).reshape([parts.length, rows]) : parts[0];
}

/** Call it in a scope. One read fetches everything, so the device is waited for once. */
function find(contents: Contents, queries: readonly Query[], k: number): Promise<Found> {
  const { ctx } = contents.memory;
  const { metric } = contents.segments.layout;
  const segments = contents.segments.below(contents.live.end);
  const [batch, masks] = [uploadQueries(contents, queries), masksOf(contents, queries)];
  const shape = [segments.length * queries.length, k];
  const [indices, scores] = [ctx.empty('int64', shape), ctx.empty('float32', shape)];
  segments.forEach(({ begin, vectors }, index) => {
    const [first, end] = [index * queries.length, (index + 1) * queries.length];
    const out = { indices: indices.subarray(first, end), scores: scores.subarray(first, end) };
    ctx.scope(() =>
      knn(vectors, batch, { k, metric, out, mask: maskOfSegment(masks, begin, vectors.shape[0] as number) }),
    );
  });
  return concat([viewBytes(indices), viewBytes(scores)])
    .read()
    .then(({ buffer }) => ({
      indices: new Int32Array(buffer, 0, 2 * indices.length),
      scores: new Float32Array(buffer, indices.byteLength),
      begins: segments.map(({ begin }) => begin),
    }));
}

/** Merges one query's results from each segment. Of equal scores the lowest slot comes first, as within a segment. */
function merge({ indices, scores, begins }: Found, first: number, count: number, sign: 1 | -1): Ranking {
  const ranking: Ranking = { slots: [], scores: [] };
  const places = begins.map((_, segment) => first + (segment * scores.length) / begins.length);
  while (ranking.slots.length < count) {
    let best = -1;
    let bestScore = 0;
    for (let segment = 0; segment < places.length; segment++) {
      const place = places[segment] as number;
      const score = scores[place] as number;
      if (indices[2 * place] === -1 || (best >= 0 && sign * score <= sign * bestScore)) continue;
      best = segment;
      bestScore = score;
    }
    if (best < 0) break;
    const place = places[best] as number;
    ranking.slots.push((begins[best] as number) + (indices[2 * place] as number));
    ranking.scores.push(bestScore);
    places[best] = place + 1;
  }
  return ranking;
}

/** The live slots and the filters' columns must be current on the device. The result ranks a query by its index. */
export async function scan(
  contents: Contents,
  queries: readonly Query[],
): Promise<(index: number) => Ranking> {
  const { memory, segments, live } = contents;
  const k = Math.min(Math.max(...queries.map(({ candidates }) => candidates)), live.size);
  const found = await memory.ctx.scope(() => find(contents, queries, k));
  const sign = ['l2', 'hamming'].includes(segments.layout.metric) ? -1 : 1;
  return (index) => merge(found, index * k, Math.min(k, (queries[index] as Query).candidates), sign);
}
