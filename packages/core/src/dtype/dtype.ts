import { describeValue, mismatch, oneOf } from '../errors/wording.js';

export const INTEGER_DTYPES = Object.freeze([
  'int8',
  'uint8',
  'int16',
  'uint16',
  'int32',
  'uint32',
  'int64',
  'uint64',
] as const);
export const FLOAT_DTYPES = Object.freeze(['float16', 'bfloat16', 'float32', 'float64'] as const);
export const NUMERIC_DTYPES = Object.freeze([...INTEGER_DTYPES, ...FLOAT_DTYPES] as const);
export const DTYPES = Object.freeze(['bool', ...NUMERIC_DTYPES] as const);

export type DType = (typeof DTYPES)[number];

interface HostArrays {
  bool: Uint8Array;
  int8: Int8Array;
  uint8: Uint8Array;
  int16: Int16Array;
  uint16: Uint16Array;
  int32: Int32Array;
  uint32: Uint32Array;
  int64: BigInt64Array;
  uint64: BigUint64Array;
  float16: Float32Array;
  bfloat16: Float32Array;
  float32: Float32Array;
  float64: Float64Array;
}

/** The typed array that holds a dtype's values on the host. */
export type HostArray<D extends DType = DType> = HostArrays[D];

/** One value of a dtype, as it is read. */
export type Item<D extends DType = DType> = D extends 'int64' | 'uint64' ? bigint : number;

/** One value of a dtype, as it may be given. */
export type Scalar<D extends DType = DType> = D extends 'int64' | 'uint64'
  ? bigint | number
  : D extends 'bool'
    ? boolean | number
    : number;

export interface HostArrayConstructor {
  new (length: number): HostArray;
  new (buffer: ArrayBuffer): HostArray;
  readonly BYTES_PER_ELEMENT: number;
  readonly name: string;
}

export interface DTypeInfo {
  readonly name: DType;
  /** Its position in DTYPES, by which the addon knows it. */
  readonly code: number;
  readonly size: number;
  readonly HostArray: HostArrayConstructor;
  readonly isFloat: boolean;
  readonly isBigInt: boolean;
  readonly min: number | bigint;
  readonly max: number | bigint;
}

function define(
  name: DType,
  size: number,
  HostArray: HostArrayConstructor,
  min: number | bigint = -Infinity,
  max: number | bigint = Infinity,
): [DType, DTypeInfo] {
  const code = DTYPES.indexOf(name);
  const [isFloat, isBigInt] = [max === Infinity, typeof max === 'bigint'];
  return [name, { name, code, size, HostArray, isFloat, isBigInt, min, max }];
}

const INFO = new Map<unknown, DTypeInfo>([
  define('bool', 1, Uint8Array, 0, 1),
  define('int8', 1, Int8Array, -128, 127),
  define('uint8', 1, Uint8Array, 0, 255),
  define('int16', 2, Int16Array, -32768, 32767),
  define('uint16', 2, Uint16Array, 0, 65535),
  define('int32', 4, Int32Array, -(2 ** 31), 2 ** 31 - 1),
  define('uint32', 4, Uint32Array, 0, 2 ** 32 - 1),
  define('int64', 8, BigInt64Array, -(2n ** 63n), 2n ** 63n - 1n),
  define('uint64', 8, BigUint64Array, 0n, 2n ** 64n - 1n),
  define('float16', 2, Float32Array),
  define('bfloat16', 2, Float32Array),
  define('float32', 4, Float32Array),
  define('float64', 8, Float64Array),
]);

export function dtypeInfo(dtype: unknown, subject = 'dtype'): DTypeInfo {
  const info = INFO.get(dtype);
  if (!info) throw mismatch('ERR_DTYPE', subject, oneOf(DTYPES), describeValue(dtype));
  return info;
}

/** The bytes that one element takes on the device. */
export function sizeOf(dtype: DType): number {
  return dtypeInfo(dtype).size;
}
