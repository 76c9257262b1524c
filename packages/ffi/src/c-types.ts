import { mismatch } from '@warpdock/core/extend';

/** Signed or not, and the width in bits, on Linux, for x64 and arm64 alike. */
const INTEGER_TYPES = {
  int8_t: [true, 8],
  uint8_t: [false, 8],
  int16_t: [true, 16],
  uint16_t: [false, 16],
  int32_t: [true, 32],
  uint32_t: [false, 32],
  int: [true, 32],
  unsigned: [false, 32],
  int64_t: [true, 64],
  uint64_t: [false, 64],
  long: [true, 64],
  size_t: [false, 64],
} as const;

export type CInteger = keyof typeof INTEGER_TYPES;
export type CWideInteger = 'int64_t' | 'uint64_t' | 'long' | 'size_t';
export type CType = CInteger | 'float' | 'double' | 'bool';

export const C_INTEGERS = Object.keys(INTEGER_TYPES) as CInteger[];
export const C_TYPES: readonly CType[] = [...C_INTEGERS, 'float', 'double', 'bool'];

function isWide(type: CType): boolean {
  return INTEGER_TYPES[type as CInteger]?.[1] === 64;
}

/** koffi doesn't know `unsigned` by itself. */
export const koffiTypeOf = (type: CType): string => (type === 'unsigned' ? 'unsigned int' : type);

/** koffi gives a wide integer as a number when it is small. */
export function resultAs(type: CType, value: unknown): unknown {
  return isWide(type) ? BigInt(value as number) : value;
}

/** koffi would wrap an integer that doesn't fit. */
export function checkScalar(subject: string, type: CType, value: unknown): void {
  const [isSigned, bits] = INTEGER_TYPES[type as CInteger] ?? [];
  const kind = type === 'bool' ? 'boolean' : 'number';
  if (typeof value !== kind && !(bits && typeof value === 'bigint')) {
    throw mismatch('ERR_ARGUMENT', subject, `a ${kind} for ${type}`, typeof value);
  }
  if (!bits) return;
  const min = isSigned ? -(2n ** BigInt(bits - 1)) : 0n;
  const max = min + 2n ** BigInt(bits) - 1n;
  const integer = value as number | bigint;
  if ((typeof integer === 'bigint' || Number.isSafeInteger(integer)) && integer >= min && integer <= max)
    return;
  throw mismatch('ERR_RANGE', subject, `an integer from ${min} to ${max} (${type})`, String(integer));
}
