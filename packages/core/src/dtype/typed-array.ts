import { types } from 'node:util';
import { mismatch } from '../errors/wording.js';
import { type DType, type DTypeInfo, dtypeInfo } from './dtype.js';

const DTYPE_OF_ARRAY = {
  Int8Array: 'int8',
  Uint8Array: 'uint8',
  Uint8ClampedArray: 'uint8',
  Int16Array: 'int16',
  Uint16Array: 'uint16',
  Int32Array: 'int32',
  Uint32Array: 'uint32',
  BigInt64Array: 'int64',
  BigUint64Array: 'uint64',
  Float16Array: 'float16',
  Float32Array: 'float32',
  Float64Array: 'float64',
} as const satisfies Record<string, DType>;

/** Any typed array. It is described by its members, because Node 20 has no Float16Array to name. */
export interface TypedArray extends ArrayBufferView, ArrayLike<number | bigint> {
  readonly [Symbol.toStringTag]: keyof typeof DTYPE_OF_ARRAY;
  at(index: number): number | bigint | undefined;
}

export type DTypeOfArray<A extends TypedArray> = (typeof DTYPE_OF_ARRAY)[A[typeof Symbol.toStringTag]];

export function isTypedArray(value: unknown): value is TypedArray {
  return types.isTypedArray(value);
}

/** Whether an array already holds values of this type, so that it can be uploaded without converting it in JavaScript. */
export function isHostArrayOf(array: TypedArray, type: DTypeInfo): boolean {
  const tag = array[Symbol.toStringTag];
  return tag === type.HostArray.name || DTYPE_OF_ARRAY[tag] === type.name;
}

export function typeOfArray(array: TypedArray): DTypeInfo {
  return dtypeInfo(DTYPE_OF_ARRAY[array[Symbol.toStringTag]]);
}

/** A detached or out-of-bounds typed array looks empty, but its methods throw. */
export function assertAttached(subject: string, array: TypedArray): void {
  if (array.length > 0) return;
  try {
    array.at(0);
  } catch {
    throw mismatch('ERR_ARGUMENT', subject, 'a usable array', 'one that was transferred, shrunk or disposed');
  }
}
