// From what `search` is given to checked queries.
import type { Match } from '../api.js';
import { compileFilter } from '../filter/compile.js';
import { copyVector, isBuffer, isList, vectorListOf } from '../input/vectors.js';
import { rowOf } from '../numbers/scores.js';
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
  const { k, candidates, mayWiden, filter: parsed } = requestOf(options, settings);
  if (!isSeveral(given)) {
    const vector = newVector(settings.dimension);
    copyVector(() => 'search vector', isBuffer(given) ? await given.read() : given, settings, vector);
    const filter = parsed && (await compileFilter(parsed));
    const [matches] = await batcher.search([{ k, candidates, mayWiden, filter, vector }]);
    return matches as Match[];
  }

  const vectors = vectorListOf('search vectors', given, settings);
  const step = batcher.mostQueries;
  const copies = Array.from({ length: Math.ceil(vectors.length / step) }, (_, part) =>
    vectors.copy(
      part * step,
      Math.min((part + 1) * step, vectors.length),
      (index) => `search vector ${index}`,
    ),
  );
  const filter = parsed && (await compileFilter(parsed));
  const answers: Match[][] = [];
  // One batch at a time, so that other callers get their turns in between.
  for (const copy of copies) {
    const values = await copy();
    const queries = Array.from({ length: values.length / settings.dimension }, (_, row) => {
      return { k, candidates, mayWiden, filter, vector: rowOf(values, row, settings.dimension) };
    });
    answers.push(...(await batcher.search(queries)));
  }
  return answers;
}
