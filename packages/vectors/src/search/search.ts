// From what `search` is given to checked queries.
import type { Match } from '../api.js';
import { copyVector, isBuffer, isList, vectorListOf } from '../input/vectors.js';
import type { Batcher } from './batcher.js';
import { type Query, requestOf } from './query.js';

const SLAB_LENGTH = 2 ** 15;
let slab = new Float32Array(0);

/** Giving each query memory of its own would take a tenth of a busy store's time on the host. */
function newVector(length: number): Float32Array {
  if (slab.length < length) slab = new Float32Array(Math.max(SLAB_LENGTH, length));
  const vector = slab.subarray(0, length);
  slab = slab.subarray(length);
  return vector;
}

function isSeveral(given: unknown): boolean {
  if (isBuffer(given)) return given.shape.length > 1;
  return Array.isArray(given) && (given.length === 0 || isList(given[0]) || isBuffer(given[0]));
}

export async function search(
  batcher: Batcher,
  given: unknown,
  options: unknown,
): Promise<Match[] | Match[][]> {
  const { settings } = batcher.records.contents;
  const { k, candidates, filter } = requestOf(options, settings);
  const queryOf = (values: unknown, index?: number): Query => {
    const vector = newVector(settings.dimension);
    copyVector(() => `search vector ${index ?? ''}`.trimEnd(), values, settings, vector);
    return { k, candidates, filter, vector };
  };
  if (!isSeveral(given)) {
    const [matches] = await batcher.search([queryOf(isBuffer(given) ? await given.read() : given)]);
    return matches as Match[];
  }

  // One batch at a time, so that other callers get their turns in between.
  using vectors = vectorListOf('search vectors', given, settings.dimension);
  const answers: Match[][] = [];
  for (let begin = 0; begin < vectors.length; begin += batcher.mostQueries) {
    const rows = await vectors.slice(begin, Math.min(begin + batcher.mostQueries, vectors.length));
    answers.push(...(await batcher.search(rows.map((row, index) => queryOf(row, begin + index)))));
  }
  return answers;
}
