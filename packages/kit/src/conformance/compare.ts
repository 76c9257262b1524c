import type { DType } from '@warpdock/core';
import { type Reference, sizeOf } from '@warpdock/core/extend';

type Value = number | bigint | boolean;

interface FloatFormat {
  /** Binary digits of precision. */
  readonly digits: number;
  /** The exponent of the least positive value. */
  readonly leastExponent: number;
  /** The exponent of the first power of two that is too large. */
  readonly overflowExponent: number;
}

const FLOATS: Partial<Record<DType, FloatFormat>> = {
  float16: { digits: 11, leastExponent: -24, overflowExponent: 16 },
  bfloat16: { digits: 8, leastExponent: -133, overflowExponent: 128 },
  float32: { digits: 24, leastExponent: -149, overflowExponent: 128 },
  float64: { digits: 53, leastExponent: -1074, overflowExponent: 1024 },
};

const scratch = new DataView(new ArrayBuffer(8));

/** Every element that is compared needs a power of two, and looking it up is faster than `**`. */
const POWERS_OF_TWO = Float64Array.from({ length: 1074 + 1025 }, (_, index) => 2 ** (index - 1074));
const twoTo = (exponent: number): number => POWERS_OF_TWO[exponent + 1074] as number;

function unitInLastPlace(value: number, { digits, leastExponent }: FloatFormat): number {
  scratch.setFloat64(0, value);
  return twoTo(Math.max(((scratch.getUint16(0) >> 4) & 0x7ff) - 1023 - digits + 1, leastExponent));
}

/** A reference's result as the dtype holds it. */
export function storedAs(dtype: DType): (value: Value) => number | bigint {
  if (dtype === 'bool') return (value) => Number(value !== 0 && value !== 0n && value !== false);
  if (dtype === 'float64') return Number;
  if (dtype === 'float32') return (value) => Math.fround(Number(value));
  const format = FLOATS[dtype];
  if (format) return (value) => roundToEven(Number(value), format);
  const bits = 8 * sizeOf(dtype);
  const isSigned = dtype.startsWith('int');
  const wrap = isSigned ? BigInt.asIntN : BigInt.asUintN;
  if (bits === 64) return (value) => wrap(64, BigInt(value));
  return (value) => {
    const high = (typeof value === 'bigint' ? Number(wrap(32, value)) : Number(value)) << (32 - bits);
    return isSigned ? high >> (32 - bits) : high >>> (32 - bits);
  };
}

function roundToEven(value: number, format: FloatFormat): number {
  if (value === 0 || !Number.isFinite(value)) return value;
  const unit = unitInLastPlace(value, format);
  const units = Math.abs(value) / unit;
  const magnitude = (units % 1 === 0.5 ? 2 * Math.round(units / 2) : Math.round(units)) * unit;
  return Math.sign(value) * (magnitude < twoTo(format.overflowExponent) ? magnitude : Infinity);
}

/** The first index at which the results disagree, or -1. */
export function firstDifference(
  dtype: DType,
  actual: ArrayLike<number | bigint>,
  expected: ArrayLike<Value>,
  { ulps: rule = 0, absolute = 0 }: Reference,
): number {
  const ulps = typeof rule === 'number' ? rule : rule(dtype);
  const store = storedAs(dtype);
  const format = ulps > 0 || absolute > 0 ? FLOATS[dtype] : undefined;
  for (let index = 0; index < actual.length; index++) {
    const wanted = store(expected[index] as Value);
    if (Object.is(actual[index], wanted)) continue;
    if (!format || !Number.isFinite(wanted)) return index;
    const error = Math.abs((actual[index] as number) - (wanted as number));
    if (!(error <= ulps * unitInLastPlace(wanted as number, format) + absolute)) return index;
  }
  return -1;
}

/** For a difference that rounding could explain, and otherwise empty. */
export function adviceOnUlps(
  dtype: DType,
  actual: Value,
  expected: Value,
  { ulps: rule = 0 }: Reference,
): string {
  const format = FLOATS[dtype];
  if (!format) return '';
  const wanted = storedAs(dtype)(expected) as number;
  const distance = Math.abs(Number(actual) - wanted) / unitInLastPlace(wanted, format);
  // Beyond this, more than half of the digits are wrong.
  if (!(distance > 0 && distance <= 2 ** (format.digits / 2))) return '';
  const allowed = typeof rule === 'number' ? rule : rule(dtype);
  return ` They are ${Math.ceil(distance)} ulps apart, and the reference's \`ulps\` allows ${allowed}. If that is only rounding, raise it.`;
}
