import type { DType } from '@warpdock/core';
import { type Reference, sizeOf } from '@warpdock/core/extend';

type Value = number | bigint | boolean;

/** Digits of precision, the exponent of the least value, and that of the first that overflows. */
const FLOATS: Partial<Record<DType, readonly [number, number, number]>> = {
  float16: [11, -24, 16],
  bfloat16: [8, -133, 128],
  float32: [24, -149, 128],
  float64: [53, -1074, 1024],
};

const scratch = new DataView(new ArrayBuffer(8));

function unitInLastPlace(value: number, [digits, least]: readonly [number, number, number]): number {
  scratch.setFloat64(0, value);
  return 2 ** Math.max(((scratch.getUint16(0) >> 4) & 0x7ff) - 1023 - digits + 1, least);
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

function roundToEven(value: number, format: readonly [number, number, number]): number {
  if (value === 0 || !Number.isFinite(value)) return value;
  const unit = unitInLastPlace(value, format);
  const units = Math.abs(value) / unit;
  const magnitude = (units % 1 === 0.5 ? 2 * Math.round(units / 2) : Math.round(units)) * unit;
  return Math.sign(value) * (magnitude < 2 ** format[2] ? magnitude : Infinity);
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
  if (!(distance > 0 && distance <= 2 ** (format[0] / 2))) return '';
  const allowed = typeof rule === 'number' ? rule : rule(dtype);
  return ` They are ${Math.ceil(distance)} ulps apart, and the reference's \`ulps\` allows ${allowed}. If that is only rounding, raise it.`;
}
