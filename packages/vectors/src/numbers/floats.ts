// Vectors as the file holds them. Node 20 has no Float16Array, and the database's thread has no device.
import type { StoreDType } from '../api.js';

/** The least magnitude that each dtype rounds to infinity. */
export const OVERFLOW: Readonly<Record<StoreDType, number>> = {
  float16: 2 ** 16 - 2 ** 4,
  bfloat16: 2 ** 128 - 2 ** 119,
  float32: 2 ** 128 - 2 ** 103,
};

export function bytesPerVector({ dimension, dtype }: { dimension: number; dtype: StoreDType }): number {
  return dimension * (dtype === 'float32' ? 4 : 2);
}

const LEAST_NORMAL_FLOAT16 = 2 ** -14;
/** The difference between the exponent biases of float32 and float16, in its place among float32's bits. */
const BIAS_DIFFERENCE = (127 - 15) << 23;

/** Rounds each value once, to nearest. All must be under OVERFLOW. */
export function encodeFloats(values: Float64Array, dtype: StoreDType): Uint8Array {
  const singles = new Float32Array(values);
  if (dtype === 'float32') return new Uint8Array(singles.buffer);
  const words = new Int32Array(singles.buffer);
  const halves = new Uint16Array(values.length);
  const isFloat16 = dtype === 'float16';
  const [droppedBits, bias, leastNormal] = isFloat16
    ? [13, BIAS_DIFFERENCE, LEAST_NORMAL_FLOAT16]
    : [16, 0, 0];
  const tie = 1 << (droppedBits - 1);
  for (let index = 0; index < values.length; index++) {
    const word = words[index] as number;
    const magnitude = Math.abs(values[index] as number);
    let bits = ((word & 0x7fffffff) - bias + tie) >> droppedBits;
    if (magnitude < leastNormal) {
      // Adding 2^52 rounds to a whole number, with ties to even.
      bits = (magnitude * 2 ** 24 + 2 ** 52 - 2 ** 52) | 0;
    } else if ((word & (2 * tie - 1)) === tie) {
      // Rounding to float32 may have made a tie of a value that wasn't one.
      const single = Math.abs(singles[index] as number);
      if (magnitude < single || (magnitude === single && bits & 1)) bits--;
    }
    halves[index] = ((word >>> 16) & 0x8000) | bits;
  }
  return new Uint8Array(halves.buffer);
}

const tables: Partial<Record<StoreDType, Float32Array>> = {};

/** The value of every 16-bit pattern that is finite. */
function tableOf(dtype: StoreDType): Float32Array {
  const words = new Uint32Array(2 ** 16);
  const values = new Float32Array(words.buffer);
  for (let bits = 0; bits < words.length; bits++) {
    words[bits] = dtype === 'bfloat16' ? bits << 16 : ((bits & 0x8000) << 16) | ((bits & 0x7fff) << 13);
    if (dtype === 'float16') values[bits] = (values[bits] as number) * 2 ** 112;
  }
  return values;
}

export function decodeFloats({ buffer, byteOffset, length }: Uint8Array, dtype: StoreDType): Float32Array {
  if (dtype === 'float32') return new Float32Array(buffer, byteOffset, length / 4);
  tables[dtype] ??= tableOf(dtype);
  const table = tables[dtype];
  const halves = new Uint16Array(buffer, byteOffset, length / 2);
  const values = new Float32Array(halves.length);
  for (let index = 0; index < halves.length; index++)
    values[index] = table[halves[index] as number] as number;
  return values;
}
