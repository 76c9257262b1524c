// The typed arrays that hold values on the host.
import type { DType } from '@warpdock/core';

export type Values =
  | Int8Array
  | Uint8Array
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | BigInt64Array
  | BigUint64Array
  | Float32Array
  | Float64Array;

export interface ValuesType {
  new (length: number): Values;
  new (values: ArrayLike<number | bigint>): Values;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): Values;
  readonly BYTES_PER_ELEMENT: number;
}

/** A 16-bit float waits as a float64, so that core rounds it only once. */
const TYPES = {
  bool: Uint8Array,
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  float16: Float64Array,
  bfloat16: Float64Array,
  float32: Float32Array,
  float64: Float64Array,
} as unknown as Record<DType, ValuesType>;

export const isHalf = (dtype: DType): boolean => dtype.endsWith('float16');
export const isBigInt = (dtype: DType): boolean => dtype.endsWith('int64');

export const valuesType = (dtype: DType): ValuesType => TYPES[dtype];

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

export function bufferOf(bytes: Uint8Array): Buffer {
  return bytes instanceof Buffer ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Aligned little-endian bytes as values, without a copy. 16-bit floats stay as their bits, in a Uint16Array. */
export function viewAs(dtype: DType, bytes: Uint8Array): Values {
  const Type = TYPES[isHalf(dtype) ? 'uint16' : dtype];
  return new Type(bytes.buffer, bytes.byteOffset, bytes.length / Type.BYTES_PER_ELEMENT);
}

/** The values as numbers, even if they are 16-bit floats that are held as bits. */
export function numbersOf(dtype: DType, values: Values): Values {
  if (!isHalf(dtype) || !(values instanceof Uint16Array)) return values;
  const numbers = new Float64Array(values.length);
  const [fractionBits, bias] = dtype === 'float16' ? [10, 15] : [7, 127];
  const units = Float64Array.from(
    { length: 2 * bias + 1 },
    (_, exponent) => 2 ** (Math.max(exponent, 1) - bias - fractionBits),
  );
  for (let index = 0; index < values.length; index++) {
    const bits = values[index] as number;
    const [exponent, fraction] = [(bits & 0x7fff) >> fractionBits, bits & ((1 << fractionBits) - 1)];
    const finite = (exponent > 0 ? fraction + (1 << fractionBits) : fraction) * (units[exponent] as number);
    const magnitude = exponent < units.length ? finite : fraction ? Number.NaN : Infinity;
    numbers[index] = bits >> 15 ? -magnitude : magnitude;
  }
  return numbers;
}

/** The least magnitudes that round to infinity. */
export const OVERFLOWS: Partial<Record<DType, number>> = {
  float16: 65520,
  bfloat16: 2 ** 128 - 2 ** 119,
  float32: 2 ** 128 - 2 ** 103,
  float64: Infinity,
};

export function integerRange(dtype: DType): [min: bigint, max: bigint] {
  const bits = BigInt(dtype === 'bool' ? 1 : 8 * TYPES[dtype].BYTES_PER_ELEMENT);
  const min = dtype.startsWith('int') ? -(2n ** (bits - 1n)) : 0n;
  return [min, min + 2n ** bits - 1n];
}
