import type { DType } from '@warpdock/core';
import { type CellParser, cellParser, Refusal } from '../host/cell.js';
import { isBigInt, type Values, valuesType } from '../host/values.js';

const WHOLE_NUMBER = /^[+-]?\d+$/;

const parseFloat64 = cellParser('float64');

/** Parses numbers, and holds them until they are taken. Without a dtype they are int64 until one isn't whole, and then float64. */
export class NumberBuilder {
  length = 0;
  dtype!: DType;
  #parse!: CellParser;
  #numbers = new Float64Array(16);
  /** The integers that a float64 can't hold exactly, with their places. */
  #large: [index: number, value: bigint][] = [];
  readonly #mayWiden: boolean;

  constructor(dtype: DType | undefined) {
    this.#mayWiden = dtype === undefined;
    this.#become(dtype ?? 'int64');
  }

  /** Takes trimmed text, whose decimal mark is a point. */
  add(text: string): Refusal | undefined {
    const widens = this.#mayWiden && this.dtype === 'int64' && !WHOLE_NUMBER.test(text);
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
    this.dtype = dtype;
    this.#parse = cellParser(dtype);
  }

  #grow(): void {
    const numbers = new Float64Array(2 * this.#numbers.length);
    numbers.set(this.#numbers);
    this.#numbers = numbers;
  }
}
