import { types } from 'node:util';
import { type DTypeInfo, dtypeInfo, type HostArray } from '../dtype/dtype.js';
import { fitScalar, unfitScalar } from '../dtype/scalar.js';
import {
  assertAttached,
  isHostArrayOf,
  isTypedArray,
  type TypedArray,
  typeOfArray,
} from '../dtype/typed-array.js';
import { WarpdockError } from '../errors/error.js';
import { describeValue, mismatch } from '../errors/wording.js';
import { CODECS, type Codec } from '../native/addon.js';
import { newHostArray } from './host-target.js';

/** Host values in a form that the addon can upload. */
export interface HostSource {
  readonly array: ArrayBufferView;
  readonly codec: Codec;
  readonly length: number;
}

export function naturalType(subject: string, values: unknown): DTypeInfo {
  if (isTypedArray(values)) return typeOfArray(values);
  if (!Array.isArray(values)) throw notAnArray(subject, values);
  throw mismatch(
    'ERR_DTYPE',
    subject,
    'a dtype for a plain array',
    'none',
    "Pass { dtype: 'float32' } or another.",
  );
}

export function convertedSource(subject: string, values: unknown, type: DTypeInfo): HostSource {
  if (isTypedArray(values)) {
    assertAttached(subject, values);
    // The addon rounds these to 16 bits itself.
    const isWiderFloat = type.isFloat && type.size === 2 && values[Symbol.toStringTag] === 'Float64Array';
    if (isWiderFloat || isHostArrayOf(values, type)) {
      if (type.name === 'bool') checkBooleans(subject, values, type);
      return sourceOf(values, type);
    }
  } else if (!Array.isArray(values)) {
    throw notAnArray(subject, values);
  }
  const array = conversionArray(subject, type, values.length);
  const unfit = convertValues(values, array.length, type, array, 0);
  if (unfit >= 0) throw unfitElement(subject, values, unfit, type);
  return sourceOf(array, type);
}

/** Converts `count` values into `target` from `offset` on. Gives the index of the first that doesn't fit, or -1. */
export function convertValues(
  values: ArrayLike<unknown>,
  count: number,
  type: DTypeInfo,
  target: HostArray,
  offset: number,
): number {
  for (let index = 0; index < count; index++) {
    const value = fitScalar(values[index], type);
    if (value === undefined) return index;
    target[offset + index] = value;
  }
  return -1;
}

/** An array to convert values into. The 16-bit floats wait as float64, so that they are rounded only once. */
export function conversionArray(subject: string, type: DTypeInfo, length: number): HostArray {
  const held = type.isFloat && type.size === 2 ? dtypeInfo('float64') : type;
  return newHostArray(subject, held, length, 'Upload it in parts, with subarray() and write().');
}

export function bytesSource(subject: string, bytes: unknown): HostSource {
  if (isTypedArray(bytes)) assertAttached(subject, bytes);
  else if (!ArrayBuffer.isView(bytes) && !types.isAnyArrayBuffer(bytes)) {
    throw mismatch('ERR_ARGUMENT', subject, 'an ArrayBuffer or a view of one', describeValue(bytes));
  }
  try {
    if (isTypedArray(bytes) && bytes[Symbol.toStringTag] !== 'Float16Array') {
      return { array: bytes, codec: CODECS.bytes, length: bytes.byteLength };
    }
    const array = ArrayBuffer.isView(bytes)
      ? new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength)
      : new Uint8Array(bytes);
    return { array, codec: CODECS.bytes, length: array.length };
  } catch (cause) {
    throw new WarpdockError('ERR_ARGUMENT', `${subject}: ${(cause as Error).message}.`, { cause });
  }
}

export function codecOf(array: TypedArray, { name }: DTypeInfo): Codec {
  if (name !== 'float16' && name !== 'bfloat16') return CODECS.bytes;
  return CODECS[name][array[Symbol.toStringTag] === 'Float64Array' ? 'Float64Array' : 'Float32Array'];
}

export function sourceOf(array: TypedArray, type: DTypeInfo): HostSource {
  if (array[Symbol.toStringTag] === 'Float16Array')
    return { ...bytesSource('', array), length: array.length };
  return { array, codec: codecOf(array, type), length: array.length };
}

function checkBooleans(subject: string, values: TypedArray, type: DTypeInfo): void {
  for (let index = 0; index < values.length; index++) {
    if ((values[index] as number) > 1) throw unfitElement(subject, values, index, type);
  }
}

function unfitElement(
  subject: string,
  values: ArrayLike<unknown>,
  index: number,
  type: DTypeInfo,
): WarpdockError {
  if (!Array.isArray(values[index])) return unfitScalar(`${subject} element ${index}`, values[index], type);
  return mismatch('ERR_ARGUMENT', subject, 'a flat array', 'a nested one', 'Use values.flat().');
}

function notAnArray(subject: string, values: unknown): WarpdockError {
  return mismatch('ERR_ARGUMENT', subject, 'a typed array or an array of numbers', describeValue(values));
}
