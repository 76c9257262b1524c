import { checkOptions, describeValue, mismatch } from '@warpdock/core/extend';
import type { CompiledFilter } from '../filter/compile.js';
import { type ParsedFilter, parseFilter } from '../filter/parse.js';
import { checkWholeNumber, type Settings } from '../settings.js';

/** The largest k that `knn` accepts. */
export const MAX_K = 2048;
const DEFAULT_OVERSAMPLE = { int8: 4, binary: 20 };
/** By default a quantized store finds candidates for at least this k, because a multiple of a small k would be too few. */
export const MIN_DEFAULT_K = 10;
const OPTIONS = ['k', 'filter', 'oversample'];

export interface Request {
  readonly k: number;
  /** How many rows the device finds. It is more than k only in a quantized store. */
  readonly candidates: number;
  /** Whether to find more candidates if these seem too few. For binary codes they nearly always would. */
  readonly mayWiden: boolean;
  readonly filter: ParsedFilter | undefined;
}

export interface Query extends Omit<Request, 'filter'> {
  readonly filter: CompiledFilter | undefined;
  readonly vector: Float32Array;
}

export function requestOf(options: unknown, { quantize }: Settings): Request {
  const { k: given = 10, filter, oversample } = checkOptions('search', options, OPTIONS);
  const k = checkWholeNumber('search k', given, MAX_K);
  if (oversample !== undefined && !(typeof oversample === 'number' && oversample >= 1)) {
    const code = typeof oversample === 'number' ? 'ERR_RANGE' : 'ERR_ARGUMENT';
    throw mismatch(code, 'search oversample', 'a number that is 1 or more', describeValue(oversample));
  }
  let candidates = k;
  if (quantize)
    candidates = oversample ? oversample * k : DEFAULT_OVERSAMPLE[quantize] * Math.max(k, MIN_DEFAULT_K);
  const mayWiden = quantize === 'int8' && oversample === undefined;
  return { k, mayWiden, candidates: Math.min(Math.ceil(candidates), MAX_K), filter: parseFilter(filter) };
}
