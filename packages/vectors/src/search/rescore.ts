// Scores a quantized store's candidates by their full vectors, with the CPU's kernels, which run on other threads.
import type { BufferOf } from '@warpdock/core';
import { knn } from '@warpdock/kernels-search';
import { gather } from '@warpdock/kernels-sort';
import type { StoreDType } from '../api.js';
import type { Contents } from '../contents.js';
import type { StoreFile } from '../file/store-file.js';
import { bytesPerVector } from '../numbers/floats.js';
import type { FullVectors } from '../quantize/full-vectors.js';
import { awaitedLater } from '../schedule/awaited-later.js';
import { Pace } from '../schedule/pace.js';

/**
 * The candidates of a few queries are scored together, and several such groups at once. Each group costs the main thread
 * some calls. But 16-bit floats are slower to score, so they gain more from being spread over many groups.
 */
const GROUP_BYTES = { float32: 2 ** 22, float16: 2 ** 20, bfloat16: 2 ** 20 };
const GROUPS_AT_ONCE = 8;

export interface Candidates {
  readonly query: Float32Array;
  readonly slots: readonly number[];
}

/** The best candidates in order, by their places in `slots`. Of equal scores, the earlier place comes first. */
export interface Best {
  readonly places: number[];
  readonly scores: number[];
}

/** Fills in the rows of the slots that host memory doesn't hold. */
async function readMissing(
  { fullVectors, texts }: Contents,
  file: StoreFile,
  slots: Int32Array,
  rows: BufferOf<StoreDType>,
): Promise<void> {
  const full = fullVectors as FullVectors;
  const held = full.rows.shape[0] as number;
  const places = slots.map((_, place) => place).filter((place) => (slots[place] as number) >= held);
  const keys = Float64Array.from(places, (place) => texts.keyAt(slots[place] as number));
  let done = 0;
  for await (const piece of file.readPieces(keys)) {
    full.writeTo(rows, places.subarray(done, done + piece.keys.length), piece.vectors);
    done += piece.keys.length;
  }
}

async function scoreGroup(
  contents: Contents,
  file: StoreFile,
  group: readonly Candidates[],
  k: number,
): Promise<Best[]> {
  const { dimension, dtype, metric } = contents.settings;
  const { host, rows: held } = contents.fullVectors as FullVectors;
  const all = new Int32Array(group.reduce((count, { slots }) => count + slots.length, 0));
  const values = new Float32Array(group.length * dimension);
  const starts = [0];
  for (const [row, { query, slots }] of group.entries()) {
    all.set(slots, starts[row]);
    values.set(query, row * dimension);
    starts.push((starts[row] as number) + slots.length);
  }
  using stream = host.createStream();
  using rows = host.scope(() => gather(held, host.from(all, { stream }), { stream }));
  if (contents.live.end > (held.shape[0] as number)) await readMissing(contents, file, all, rows);

  const [indices, scores] = await host.scope(() => {
    const queries = host.from(values, { dtype, shape: [group.length, dimension], stream });
    const [indices, scores] = [
      host.empty('int64', [group.length, k]),
      host.empty('float32', [group.length, k]),
    ];
    for (let row = 0; row < group.length; row++) {
      const out = { indices: indices.subarray(row, row + 1), scores: scores.subarray(row, row + 1) };
      knn(rows.subarray(starts[row], starts[row + 1]), queries.subarray(row, row + 1), {
        k,
        metric,
        out,
        stream,
      });
    }
    return Promise.all([indices.read({ stream }), scores.read({ stream })]);
  });
  // Only the low half of each int64 is needed.
  const halves = new Int32Array(indices.buffer, indices.byteOffset, 2 * indices.length);
  return group.map(({ slots }, row) => {
    const best: Best = { places: [], scores: [] };
    for (let at = row * k; at < row * k + Math.min(k, slots.length); at++) {
      best.places.push(halves[2 * at] as number);
      best.scores.push(scores[at] as number);
    }
    return best;
  });
}

/** The best k for each of `count` queries. Their candidates are asked for while earlier ones are being scored. */
export async function rescore(
  contents: Contents,
  file: StoreFile,
  count: number,
  candidatesOf: (index: number) => Candidates,
  k: number,
): Promise<Best[]> {
  const pace = new Pace();
  const started: Promise<Best[]>[] = [];
  try {
    for (let index = 0; index < count; ) {
      const group: Candidates[] = [];
      for (let bytes = 0; index < count && bytes < GROUP_BYTES[contents.settings.dtype]; index++) {
        group.push(candidatesOf(index));
        bytes += (group.at(-1) as Candidates).slots.length * bytesPerVector(contents.settings);
      }
      await started.at(-GROUPS_AT_ONCE);
      if (pace.isDue) await pace.pause();
      started.push(awaitedLater(scoreGroup(contents, file, group, k)));
    }
    return (await Promise.all(started)).flat();
  } finally {
    // After a failure, the other groups must be done with the store before the caller's lock is released.
    await Promise.allSettled(started);
  }
}
