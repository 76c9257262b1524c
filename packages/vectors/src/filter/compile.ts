// From a checked filter to the ranges of terms that the kernels take. A long list of values takes many milliseconds.
import { Pace, type Steps } from '../schedule/pace.js';
import { Serial } from '../schedule/serial.js';
import type { Condition, ParsedFilter, Value } from './parse.js';
import { MISSING, termOf } from './terms.js';

/** A test whose `count` bounds lie from `begin` to `end` in its filter's `bounds`. */
export interface PackedTest {
  readonly path: string;
  readonly begin: number;
  readonly end: number;
  readonly count: number;
}

export interface CompiledFilter {
  readonly condition: Condition<PackedTest>;
  /** As int32, for each test: where each bound starts, where the last ends, and then their characters. Places count from `begin`. */
  readonly bounds: Uint8Array;
  readonly paths: readonly string[];
  /** Equal filters have equal texts. */
  readonly text: string;
  /** About how many kernel calls its mask takes. */
  readonly cost: number;
}

const MAX_SORTED_AT_ONCE = 512;
const VALUES_PER_STEP = 16;
/** jit plans a call for each length and alignment of its buffers, and this keeps those few. */
const LENGTH_MULTIPLE = 16;
/** A filter that is no larger takes some microseconds, and doesn't wait behind the large ones. */
const SMALL = { values: 32, characters: 2048 };

function* forEach<T>(items: readonly T[], use: (item: T, index: number) => void): Steps<void> {
  for (let index = 0; index < items.length; index++) {
    use(items[index] as T, index);
    if ((index + 1) % VALUES_PER_STEP === 0) yield;
  }
}

/** V8 sorts two sorted halves with a single merge, so no step of this takes long. */
function* sorted(terms: string[]): Steps<string[]> {
  if (terms.length <= MAX_SORTED_AT_ONCE) return terms.sort();
  const middle = terms.length >> 1;
  const first = yield* sorted(terms.slice(0, middle));
  yield;
  const second = yield* sorted(terms.slice(middle));
  yield;
  return first.concat(second).sort();
}

function* distinctTerms(values: readonly Value[]): Steps<string[]> {
  const terms = values.includes(null) ? [MISSING] : [];
  yield* forEach(values, (value) => terms.push(termOf(value)));
  const distinct: string[] = [];
  yield* forEach(yield* sorted(terms), (term) => {
    if (term !== distinct.at(-1)) distinct.push(term);
  });
  return distinct;
}

/** A comparison's two terms are its bounds. Each term of a list gives two: itself, and itself with a 0 added. */
interface Ranges {
  readonly terms: readonly string[];
  readonly boundsPerTerm: 1 | 2;
}

function* pack({ terms, boundsPerTerm }: Ranges, packed: Int32Array, begin: number): Steps<void> {
  let [place, end] = [begin, terms.length * boundsPerTerm + 1];
  yield* forEach(terms, (term) => {
    for (let zeros = 0; zeros < boundsPerTerm; zeros++) {
      packed[place++] = end;
      for (let at = 0; at < term.length; at++) packed[begin + end++] = term.charCodeAt(at);
      end += zeros;
    }
  });
  packed[place] = end;
}

/** Gives each test its place after those in `tests`, and adds it to them. */
function* layOut(condition: Condition, tests: [PackedTest, Ranges][]): Steps<Condition<PackedTest>> {
  if ('not' in condition) return { not: yield* layOut(condition.not, tests) };
  if ('all' in condition) {
    const all: Condition<PackedTest>[] = [];
    for (const part of condition.all) all.push(yield* layOut(part, tests));
    return { all };
  }
  const ranges: Ranges =
    'bounds' in condition
      ? { terms: condition.bounds, boundsPerTerm: 1 }
      : { terms: yield* distinctTerms(condition.values), boundsPerTerm: 2 };
  const { terms, boundsPerTerm } = ranges;
  const count = boundsPerTerm * terms.length;
  const characters = terms.reduce((sum, { length }) => sum + boundsPerTerm * (length + 1) - 1, 0);
  const begin = tests.at(-1)?.[0].end ?? 0;
  const end = begin + LENGTH_MULTIPLE * Math.ceil((count + 1 + characters) / LENGTH_MULTIPLE);
  const test = { path: condition.path, begin, end, count };
  tests.push([test, ranges]);
  return test;
}

function* compile({ condition: parsed, paths, counts }: ParsedFilter): Steps<CompiledFilter> {
  const tests: [PackedTest, Ranges][] = [];
  const condition = yield* layOut(parsed, tests);
  const bounds = Buffer.alloc(4 * (tests.at(-1)?.[0].end ?? 0));
  const packed = new Int32Array(bounds.buffer, bounds.byteOffset, bounds.length / 4);
  for (const [{ begin }, ranges] of tests) yield* pack(ranges, packed, begin);
  const characters = bounds.toString('latin1');
  yield;
  // Joining with + would put the copy off until the batch is formed, and that step can't yield to the event loop.
  const text = [JSON.stringify(condition), characters].join('');
  const cost = counts.conditions + counts.values / 64 + counts.characters / 2048;
  return { condition, bounds, paths, text, cost };
}

// All stores share the event loop. So large filters take turns, and together get one slice in each turn of the loop.
const largeFilters = new Serial();
const sharedPace = new Pace();

export function compileFilter(filter: ParsedFilter): Promise<CompiledFilter> {
  const { values, characters } = filter.counts;
  if (values <= SMALL.values && characters <= SMALL.characters) return new Pace().run(compile(filter));
  return largeFilters.run(() => sharedPace.run(compile(filter)));
}
