import type { WarpdockError } from '../errors/error.js';
import { describeValue, mismatch } from '../errors/wording.js';
import type { DTypeInfo } from './dtype.js';

/** The value as the dtype's host array holds it, or undefined if it doesn't fit. Floats are rounded later. */
export function fitScalar(value: unknown, type: DTypeInfo): number | bigint | undefined {
  if (typeof value === 'number') {
    if (type.isFloat) return value;
    if (!Number.isSafeInteger(value) || value < type.min || value > type.max) return undefined;
    return type.isBigInt ? BigInt(value) : value;
  }
  if (typeof value === 'bigint') {
    if (value < type.min || value > type.max) return undefined;
    return type.isBigInt ? value : Number(value);
  }
  return typeof value === 'boolean' && type.name === 'bool' ? Number(value) : undefined;
}

/** Says why `fitScalar` refused a value. */
export function unfitScalar(subject: string, value: unknown, type: DTypeInfo): WarpdockError {
  const got = describeValue(value);
  if (typeof value !== 'number' && typeof value !== 'bigint') {
    return mismatch('ERR_ARGUMENT', subject, `a number for ${type.name}`, got);
  }
  const isUnsafe = type.isBigInt && Number.isInteger(value) && !Number.isSafeInteger(value);
  const remedy = isUnsafe ? 'A number past 2^53 may have been rounded: pass a bigint.' : '';
  return mismatch(
    'ERR_RANGE',
    subject,
    `an integer from ${type.min} to ${type.max} (${type.name})`,
    got,
    remedy,
  );
}

/** A number that a kernel is given, as `fitScalar` has it. */
export function checkScalar(subject: string, value: unknown, type: DTypeInfo): number | bigint {
  const scalar = fitScalar(value, type);
  if (scalar === undefined) throw unfitScalar(subject, value, type);
  if (typeof value === 'bigint' && type.isFloat) {
    throw mismatch('ERR_DTYPE', subject, `a number for ${type.name}`, describeValue(value));
  }
  return scalar;
}
