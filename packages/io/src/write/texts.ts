// The labels of a text column, as a writer needs them: in UTF-8, and only some at a time.
import { WarpdockError } from '@warpdock/core';
import { inSteps } from '../bytes/pace.js';
import type { Labels, PackedTexts } from '../columns/labels.js';
import { quote } from '../errors.js';

export interface Texts {
  readonly count: number;
  /** Its bytes, or at least a third of them. */
  roughLengthOf(code: number): number;
  lengthOf(code: number): number;
  copy(code: number, target: Buffer, at: number): void;
}

export function textsOfStrings(name: string, labels: readonly string[]): Texts {
  return {
    count: labels.length,
    roughLengthOf: (code) => (labels[code] as string).length,
    lengthOf: (code) => Buffer.byteLength(labels[code] as string),
    copy: (code, target, at) =>
      target.write(checkedText(`A label of ${quote(name)}`, labels[code] as string), at),
  };
}

export function checkedText(subject: string, text: string): string {
  if (!/\p{Surrogate}/u.test(text)) return text;
  const problem = `has half of a surrogate pair, which UTF-8 can't hold: ${quote(text)}`;
  throw new WarpdockError('ERR_RANGE', `${subject} ${problem}. Replace it, as toWellFormed() does.`);
}

/** Copying byte by byte is quicker than a call, up to about this length. */
const SHORT_BYTES = 48;

/** The labels that there are now. It makes no strings. */
export class ReadTexts implements Texts {
  readonly count: number;
  readonly #parts: readonly PackedTexts[];
  /** The first code of each part, and then the count. */
  readonly #firsts = [0];
  #part = 0;

  constructor({ count, parts }: Pick<Labels, 'count' | 'parts'>) {
    this.count = count;
    this.#parts = [...parts];
    for (const { ends } of parts) this.#firsts.push((this.#firsts.at(-1) as number) + ends.length);
  }

  roughLengthOf(code: number): number {
    return this.lengthOf(code);
  }

  lengthOf(code: number): number {
    const index = this.#find(code);
    const { ends } = this.#parts[this.#part] as PackedTexts;
    return (ends[index] as number) - startOf(ends, index);
  }

  copy(code: number, target: Buffer, at: number): void {
    const index = this.#find(code);
    const { bytes, ends } = this.#parts[this.#part] as PackedTexts;
    const start = startOf(ends, index);
    const end = ends[index] as number;
    if (end - start > SHORT_BYTES) target.set(bytes.subarray(start, end), at);
    else for (let from = start; from < end; from++) target[at++] = bytes[from] as number;
  }

  /** Moves to the part that has the code, and gives its index there. */
  #find(code: number): number {
    const firsts = this.#firsts;
    if (code < (firsts[this.#part] as number) || code >= (firsts[this.#part + 1] as number)) {
      this.#part = 0;
      for (let step = 1 << (31 - Math.clz32(firsts.length)); step > 0; step >>= 1)
        if ((firsts[this.#part + step] ?? Infinity) <= code) this.#part += step;
    }
    return code - (firsts[this.#part] as number);
  }
}

export const startOf = (ends: Uint32Array, index: number): number =>
  index > 0 ? (ends[index - 1] as number) : 0;

/** Arrow's offsets and Parquet's page sizes are int32. */
const MOST_BYTES = 2 ** 31 - 1;

/** The texts of these codes, end to end. A code of -1 gets the empty text. */
export async function gatherTexts(texts: Texts, codes: Int32Array): Promise<PackedTexts> {
  const ends = new Uint32Array(codes.length);
  let total = 0;
  await inSteps(codes.length, (begin, end) => {
    for (let index = begin; index < end; index++) {
      if (codes[index] !== -1) total += texts.lengthOf(codes[index] as number);
      ends[index] = total;
    }
  });
  if (total > MOST_BYTES)
    throw new WarpdockError(
      'ERR_RANGE',
      "A column's labels take more than 2 GiB. Write it as Parquet or CSV.",
    );
  const bytes = Buffer.allocUnsafeSlow(total);
  await inSteps(codes.length, (begin, end) => {
    for (let index = begin; index < end; index++)
      if (codes[index] !== -1) texts.copy(codes[index] as number, bytes, startOf(ends, index));
  });
  return { bytes, ends };
}

/** For each label, one more than its new code, or 0. It is all zeros between calls of `renumber`. */
const renumberings = new WeakMap<Texts, Int32Array>();

/** Changes the codes into those of the labels that they use, and gives these. One call must end before the next. */
export async function renumber(texts: Texts, codes: Int32Array): Promise<PackedTexts> {
  const known = renumberings.get(texts) ?? new Int32Array(texts.count);
  renumberings.set(texts, known);
  const used = new Int32Array(Math.min(codes.length, texts.count));
  let count = 0;
  await inSteps(codes.length, (begin, end) => {
    for (let row = begin; row < end; row++) {
      const code = codes[row] as number;
      if (code === -1) continue;
      if (known[code] === 0) {
        used[count] = code;
        known[code] = ++count;
      }
      codes[row] = (known[code] as number) - 1;
    }
  });
  for (let index = 0; index < count; index++) known[used[index] as number] = 0;
  return gatherTexts(texts, used.subarray(0, count));
}
