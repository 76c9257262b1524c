// Loops that move many values. They move them as bits, so each loop meets few kinds of array, and V8 keeps it quick.
import { Scratch } from '../bytes/scratch.js';
import { type Values, type ValuesType, valuesIn } from './values.js';

type Narrow = Uint8Array | Uint16Array;

const FRESH = new Scratch(false);

export const wordsOf = ({ buffer, byteOffset, byteLength }: Values): Int32Array =>
  new Int32Array(buffer, byteOffset, byteLength / 4);

const longsOf = ({ buffer, byteOffset, length }: Values): BigInt64Array =>
  new BigInt64Array(buffer, byteOffset, length);

const narrowOf = ({ buffer, byteOffset, length, BYTES_PER_ELEMENT: size }: Values): Narrow =>
  new (size === 1 ? Uint8Array : Uint16Array)(buffer as ArrayBuffer, byteOffset, length);

/** Looks each index up in a dictionary. `valid` says which indices mean anything, and the other rows' values may be anything. */
export function lookUp(dictionary: Values, indices: Values, valid?: Uint8Array, scratch = FRESH): Values {
  const values = valuesIn(scratch, dictionary.constructor as ValuesType, indices.length);
  if (dictionary.length === 0 && valid && !valid.includes(1)) return values;
  const plain = indices instanceof Int32Array && !valid ? indices : plainIndices(indices, valid);
  const size = dictionary.BYTES_PER_ELEMENT;
  const done =
    size < 4
      ? lookUpNarrow(narrowOf(dictionary), plain, narrowOf(values))
      : size === 4
        ? lookUpWords(wordsOf(dictionary), plain, wordsOf(values))
        : lookUpLongs(longsOf(dictionary), plain, longsOf(values));
  if (done < indices.length) throw new Error(`the index ${indices[done]} is outside its dictionary`);
  return values;
}

/** An index beyond int32 becomes negative, and so stays outside the dictionary. */
function plainIndices(indices: Values, valid: Uint8Array | undefined): Int32Array {
  const plain = new Int32Array(indices.length);
  if (indices.BYTES_PER_ELEMENT < 8) plain.set(indices as Int32Array);
  else {
    const words = wordsOf(indices);
    for (let row = 0; row < plain.length; row++)
      plain[row] = words[2 * row + 1] ? -1 : (words[2 * row] as number);
  }
  if (valid)
    for (let row = 0; row < plain.length; row++)
      plain[row] = (plain[row] as number) & -(valid[row] as number);
  return plain;
}

// These three stop at an index that is outside the dictionary, and return how far they got. As one function, they
// would meet too many kinds of array.

function lookUpNarrow(from: Narrow, indices: Int32Array, to: Narrow): number {
  const size = from.length;
  for (let row = 0; row < indices.length; row++) {
    const index = indices[row] as number;
    if (index < 0 || index >= size) return row;
    to[row] = from[index] as number;
  }
  return indices.length;
}

function lookUpWords(from: Int32Array, indices: Int32Array, to: Int32Array): number {
  const size = from.length;
  for (let row = 0; row < indices.length; row++) {
    const index = indices[row] as number;
    if (index < 0 || index >= size) return row;
    to[row] = from[index] as number;
  }
  return indices.length;
}

function lookUpLongs(from: BigInt64Array, indices: Int32Array, to: BigInt64Array): number {
  const size = from.length;
  for (let row = 0; row < indices.length; row++) {
    const index = indices[row] as number;
    if (index < 0 || index >= size) return row;
    to[row] = from[index] as bigint;
  }
  return indices.length;
}

/** Copies the rows of `from` to the valid rows of `to`, and gives the others the one element of `filler`. All are of one kind. */
export function copyToValid(from: Values, to: Values, valid: Uint8Array, filler: Values): void {
  const size = to.BYTES_PER_ELEMENT;
  if (to.length !== valid.length) copyLists(from, to.fill(filler[0] as never), valid);
  else if (size < 4) copyNarrow(narrowOf(from), narrowOf(to), valid, narrowOf(filler));
  else if (size === 4) copyWords(wordsOf(from), wordsOf(to), valid, wordsOf(filler));
  else copyLongs(longsOf(from), longsOf(to), valid, longsOf(filler));
}

/** Each stretch of valid rows is one copy. */
function copyLists(from: Values, to: Values, valid: Uint8Array): void {
  const width = to.length / valid.length;
  for (let begin = valid.indexOf(1), next = 0; begin >= 0; ) {
    let end = valid.indexOf(0, begin);
    if (end < 0) end = valid.length;
    const length = (end - begin) * width;
    to.set(from.subarray(next, next + length) as never, begin * width);
    next += length;
    begin = valid.indexOf(1, end);
  }
}

function copyNarrow(from: Narrow, to: Narrow, valid: Uint8Array, filler: Narrow): void {
  for (let row = 0, next = 0; row < valid.length; row++)
    to[row] = (valid[row] ? from[next++] : filler[0]) as number;
}

function copyWords(from: Int32Array, to: Int32Array, valid: Uint8Array, filler: Int32Array): void {
  for (let row = 0, next = 0; row < valid.length; row++)
    to[row] = (valid[row] ? from[next++] : filler[0]) as number;
}

function copyLongs(from: BigInt64Array, to: BigInt64Array, valid: Uint8Array, filler: BigInt64Array): void {
  for (let row = 0, next = 0; row < valid.length; row++)
    to[row] = (valid[row] ? from[next++] : filler[0]) as bigint;
}

/** Gives the rows that aren't valid the one element of `filler`, which is of the same kind as `values`. */
export function fillInvalid(values: Values, valid: Uint8Array, filler: Values): void {
  if (values.BYTES_PER_ELEMENT < 4) fillNarrow(narrowOf(values), valid, narrowOf(filler)[0] as number);
  else fillWords(wordsOf(values), valid, wordsOf(filler));
}

function fillNarrow(to: Narrow, valid: Uint8Array, filler: number): void {
  const width = (to.length / valid.length) | 0;
  for (let row = 0; row < valid.length; row++)
    if (!valid[row]) for (let at = row * width, end = at + width; at < end; at++) to[at] = filler;
}

function fillWords(to: Int32Array, valid: Uint8Array, filler: Int32Array): void {
  const width = (to.length / valid.length) | 0;
  const mask = filler.length - 1;
  for (let row = 0; row < valid.length; row++)
    if (!valid[row])
      for (let at = row * width, end = at + width; at < end; at++) to[at] = filler[at & mask] as number;
}
