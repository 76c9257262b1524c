import type { DType } from '@warpdock/core';
import { type CellParser, cellParser, Refusal } from '../host/cell.js';
import { integerRange, isBigInt, OVERFLOWS, type Values, valuesType } from '../host/values.js';
import { scanDecimal, scanInteger } from './plain-number.js';

export const WHOLE_NUMBER = /^[+-]?\d+$/;

const parseFloat64 = cellParser('float64');

/** Parses numbers, and holds them until they are taken. Without a dtype they are int64 until one isn't whole, and then float64. */
export class NumberBuilder {
  length = 0;
  dtype!: DType;
  #parse!: CellParser;
  /** Every dtype waits here, which keeps the quick way to one kind of array. */
  #numbers = new Float64Array(16);
  /** The integers that a float64 can't hold exactly, with their places. */
  #large: [index: number, value: bigint][] = [];
  #isFloat = false;
  /** A plain number fits if it lies between these two. */
  readonly #limits = new Float64Array(2);
  readonly #mayWiden: boolean;

  constructor(dtype: DType | undefined) {
    this.#mayWiden = dtype === undefined;
    this.#become(dtype ?? 'int64');
  }

  /** Once it is true, it stays so. */
  get isFloat(): boolean {
    return this.#isFloat;
  }

  /** The quick way, for the usual forms. It adds nothing and gives false for any other. */
  addPlain(codes: Uint16Array, start: number, end: number, mark: number): boolean {
    const index = this.length;
    if (index === this.#numbers.length) this.#grow();
    const numbers = this.#numbers;
    const stop = this.#isFloat
      ? scanDecimal(codes, start, mark, numbers, index)
      : scanInteger(codes, start, numbers, index);
    if (stop !== end) return false;
    const value = numbers[index] as number;
    if (!(value > (this.#limits[0] as number) && value < (this.#limits[1] as number))) return false;
    this.length++;
    return true;
  }

  /**
   * The same for numbers that have been scanned already: `scanned[offset + places[index]]`, for each index from `begin` to `end`.
   * Unless `isFloat`, they must come from `scanInteger`. It returns the index of the first that is NaN or doesn't fit, or `end`.
   */
  addScanned(scanned: Float64Array, offset: number, places: Int32Array, begin: number, end: number): number {
    while (this.length + end - begin > this.#numbers.length) this.#grow();
    const numbers = this.#numbers;
    const below = this.#limits[0] as number;
    const above = this.#limits[1] as number;
    let { length } = this;
    let index = begin;
    for (; index < end; index++) {
      const value = scanned[offset + (places[index] as number)] as number;
      if (!(value > below && value < above)) break;
      numbers[length++] = value;
    }
    this.length = length;
    return index;
  }

  /** Takes trimmed text, whose decimal mark is a point. */
  add(text: string): Refusal | undefined {
    const widens = this.#mayWiden && !this.#isFloat && !WHOLE_NUMBER.test(text);
    const value = (widens ? parseFloat64 : this.#parse)(text);
    if (value instanceof Refusal) return value;
    if (widens) {
      this.#become('float64');
      this.#large = [];
    }
    this.push(value);
    return undefined;
  }

  push(value: number | bigint): void {
    if (this.length === this.#numbers.length) this.#grow();
    const number = Number(value);
    if (typeof value === 'bigint' && !Number.isSafeInteger(number)) this.#large.push([this.length, value]);
    this.#numbers[this.length++] = number;
  }

  take(count = this.length): Values {
    const numbers = this.#numbers.subarray(0, count);
    const taken = isBigInt(this.dtype) ? this.#takeIntegers(numbers) : new (valuesType(this.dtype))(numbers);
    this.#numbers.copyWithin(0, count, this.length);
    this.length -= count;
    return taken;
  }

  /** Each is written as two halves, which is several times quicker than making a bigint of it. */
  #takeIntegers(numbers: Float64Array): Values {
    const integers = new (valuesType(this.dtype))(numbers.length);
    const halves = new Int32Array(integers.buffer);
    for (let index = 0; index < numbers.length; index++) {
      halves[2 * index] = numbers[index] as number;
      halves[2 * index + 1] = Math.floor((numbers[index] as number) / 2 ** 32);
    }
    for (const [index, value] of this.#large) if (index < numbers.length) integers[index] = value;
    this.#large = this.#large
      .filter(([index]) => index >= numbers.length)
      .map(([index, value]) => [index - numbers.length, value]);
    return integers;
  }

  #become(dtype: DType): void {
    const overflow = OVERFLOWS[dtype];
    const [min, max] = integerRange(dtype);
    this.dtype = dtype;
    this.#parse = cellParser(dtype);
    this.#isFloat = overflow !== undefined;
    this.#limits.set(overflow ? [-overflow, overflow] : [Number(min) - 1, Number(max) + 1]);
  }

  #grow(): void {
    const numbers = new Float64Array(2 * this.#numbers.length);
    numbers.set(this.#numbers);
    this.#numbers = numbers;
  }
}
