import type { DType } from '@warpdock/core';
import { JSON_TOKENS } from '@warpdock/kernels-decode';
import { cellParser, Refusal } from '../host/cell.js';
import { integerRange, isBigInt, OVERFLOWS, type Values, valuesType } from '../host/values.js';
import type { Piece } from './tokens.js';

const { integer: INTEGER, float: FLOAT, unsigned: UNSIGNED } = JSON_TOKENS;
const WHOLE_NUMBER = /^[+-]?\d+$/;

/**
 * Holds numbers until they are taken. Without a dtype they are int64, until one needs uint64 or isn't whole, and then they are
 * that or float64.
 */
export class JsonNumbers {
  length = 0;
  dtype!: DType;
  /** 64-bit integers wait as their bits, and every other dtype as float64. */
  #floats = new Float64Array(16);
  #halves = new Uint32Array(this.#floats.buffer);
  #holdsBits = false;
  #isFloat = false;
  /** A number fits if it lies between these two. */
  #below = 0.5;
  #above = 0.5;
  #hasNegative = false;
  readonly #mayWiden: boolean;

  constructor(dtype: DType | undefined) {
    this.#mayWiden = dtype === undefined;
    this.#become(dtype ?? 'int64');
  }

  /** Adds tokens for as long as they are numbers that fit as they are, and gives the index of the first that isn't. */
  addTokens({ cells, floats: parsed }: Piece, begin: number, end: number): number {
    let { length } = this;
    let index = begin;
    for (; index < end; index++, length++) {
      const kind = (cells[4 * index + 1] as number) & 15;
      if (length === this.#floats.length) this.#grow();
      if (kind === FLOAT && this.#isFloat) {
        const value = parsed[2 * index + 1] as number;
        if (!(value > this.#below && value < this.#above)) break;
        this.#floats[length] = value;
        continue;
      }
      if (kind !== INTEGER && (kind !== UNSIGNED || this.dtype !== 'uint64')) break;
      const low = cells[4 * index + 2] as number;
      const high = (cells[4 * index + 3] as number) | 0;
      if (this.#holdsBits) {
        if (high < 0 && kind === INTEGER) {
          if (this.dtype === 'uint64') break;
          this.#hasNegative = true;
        }
        this.#halves[2 * length] = low;
        this.#halves[2 * length + 1] = high;
        continue;
      }
      const value = high * 2 ** 32 + low;
      if (!(value > this.#below && value < this.#above)) break;
      this.#floats[length] = value;
    }
    this.length = length;
    return index;
  }

  /** The slow way, which takes any form. */
  addText(text: string): Refusal | undefined {
    const dtype = this.#mayWiden && !this.#isFloat ? this.#dtypeFor(text) : this.dtype;
    const value = parserOf(dtype)(text);
    if (value instanceof Refusal) return value;
    if (dtype === 'float64' && this.#holdsBits) this.#turnIntoFloats();
    if (dtype !== this.dtype) this.#become(dtype);
    this.add(value);
    return undefined;
  }

  /** It must be a value of the dtype. */
  add(value: number | bigint): void {
    if (this.length === this.#floats.length) this.#grow();
    if (typeof value === 'bigint') {
      this.#hasNegative ||= value < 0n;
      this.#halves[2 * this.length] = Number(BigInt.asUintN(32, value));
      this.#halves[2 * this.length + 1] = Number(value >> 32n);
    } else this.#floats[this.length] = value;
    this.length++;
  }

  /** The values are good until the next one is added. */
  take(count = this.length): Values {
    const Type = valuesType(this.dtype);
    const { buffer } = this.#floats;
    const taken =
      Type.BYTES_PER_ELEMENT < 8
        ? new Type(this.#floats.subarray(0, count))
        : new Type(count < this.length ? buffer.slice(0, 8 * count) : buffer, 0, count);
    this.#halves.copyWithin(0, 2 * count, 2 * this.length);
    this.length -= count;
    return taken;
  }

  #dtypeFor(text: string): DType {
    if (!WHOLE_NUMBER.test(text)) return 'float64';
    return !this.#hasNegative && Number(text) >= 2 ** 63 && parserOf('int64')(text) instanceof Refusal
      ? 'uint64'
      : this.dtype;
  }

  #turnIntoFloats(): void {
    for (let index = 0; index < this.length; index++) {
      const high = this.#halves[2 * index + 1] as number;
      this.#floats[index] =
        (this.dtype === 'int64' ? high | 0 : high) * 2 ** 32 + (this.#halves[2 * index] as number);
    }
  }

  #become(dtype: DType): void {
    const overflow = OVERFLOWS[dtype];
    const [min, max] = integerRange(dtype);
    this.dtype = dtype;
    this.#holdsBits = isBigInt(dtype);
    this.#isFloat = overflow !== undefined;
    [this.#below, this.#above] = overflow ? [-overflow, overflow] : [Number(min) - 1, Number(max) + 1];
  }

  #grow(): void {
    const halves = new Uint32Array(2 * this.#halves.length);
    halves.set(this.#halves);
    this.#halves = halves;
    this.#floats = new Float64Array(halves.buffer);
  }
}

const parsers = new Map<DType, ReturnType<typeof cellParser>>();

function parserOf(dtype: DType): ReturnType<typeof cellParser> {
  if (!parsers.has(dtype)) parsers.set(dtype, cellParser(dtype));
  return parsers.get(dtype) as ReturnType<typeof cellParser>;
}
