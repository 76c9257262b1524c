// Vectors as the file holds them. Node 20 has no Float16Array, and the file's thread has no context to convert them.
import type { StoreDType } from '../api.js';

/** The least float32 that each dtype rounds to infinity. */
export const OVERFLOW: Readonly<Record<StoreDType, number>> = {
  float16: 2 ** 16 - 2 ** 4,
  bfloat16: 2 ** 128 - 2 ** 119,
  float32: Number.POSITIVE_INFINITY,
};

export function bytesPerVector({ dimension, dtype }: { dimension: number; dtype: StoreDType }): number {
  return dimension * (dtype === 'float32' ? 4 : 2);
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
