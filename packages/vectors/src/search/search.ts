// From what `search` is given to checked queries.
import type { Match } from '../api.js';
import { compileFilter } from '../filter/compile.js';
import { copyVector, isBuffer, isList, vectorListOf } from '../input/vectors.js';
import type { Batcher } from './batcher.js';
import { requestOf } from './query.js';

const SLAB_LENGTH = 2 ** 15;
let slab = new Float32Array(0);

/**
 * Cuts vectors from a shared array. Allocating one for each query would take a tenth of a busy store's time on the
 * host.
 */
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
  const { k, candidates, filter: parsed } = requestOf(options, settings);
  const copyOf = (values: unknown, index?: number): Float32Array => {
    const vector = newVector(settings.dimension);
    copyVector(() => `search vector ${index ?? ''}`.trimEnd(), values, settings, vector);
    return vector;
  };
  if (!isSeveral(given)) {
    const vector = copyOf(isBuffer(given) ? await given.read() : given);
    const filter = parsed && (await compileFilter(parsed));
    const [matches] = await batcher.search([{ k, candidates, filter, vector }]);
    return matches as Match[];
  }

  // One batch at a time, so that other callers get their turns in between.
  using vectors = vectorListOf('search vectors', given, settings.dimension);
  const filter = parsed && (await compileFilter(parsed));
  const answers: Match[][] = [];
  for (let begin = 0; begin < vectors.length; begin += batcher.mostQueries) {
    const rows = await vectors.slice(begin, Math.min(begin + batcher.mostQueries, vectors.length));
    const queries = rows.map((row, index) => ({ k, candidates, filter, vector: copyOf(row, begin + index) }));
    answers.push(...(await batcher.search(queries)));
  }
  return answers;
}
