// Writes a number in the one form that the kernels always take, and round as it was meant.
import type { DType } from '@warpdock/core';
import { sizeOf } from '@warpdock/core/extend';

export const FRACTION_BITS: Partial<Record<DType, number>> = {
  float16: 10,
  bfloat16: 7,
  float32: 23,
  float64: 52,
};

/** `value` is what `text` gives as an integer or a float64. The result has no decimal mark. */
export function spellNumber(value: number | bigint, text: string, dtype: DType): string {
  if (typeof value === 'bigint' || !FRACTION_BITS[dtype] || !Number.isFinite(value)) return String(value);
  const point = text.indexOf('.');
  // The kernels are always sure of 19 digits.
  if (text.length <= 19 && !/e/i.test(text))
    return point < 0 ? text : `${text.slice(0, point)}${text.slice(point + 1)}e${point + 1 - text.length}`;
  if (value === 0) return Object.is(value, -0) ? '-0' : '0';
  const [digits, exponent] = decimalOf(String(dtype === 'float64' ? value : withoutTie(value, text, dtype)));
  return `${digits}e${exponent}`;
}

function decimalOf(text: string): [digits: string, exponent: number] {
  const [, whole = '', fraction = '', exponent = 0] = /^([+-]?\d*)\.?(\d*)(?:e(.*))?$/i.exec(text) ?? [];
  return [whole + fraction, Number(exponent) - fraction.length];
}

/** A float64 that lies halfway between two narrower floats may have been rounded to there. Only its text can tell. */
function withoutTie(value: number, text: string, dtype: DType): number {
  const fractionBits = FRACTION_BITS[dtype] as number;
  const leastExponent = 2 - 2 ** (8 * sizeOf(dtype) - fractionBits - 2);
  const unit = Math.max(Math.floor(Math.log2(Math.abs(value))), leastExponent) - fractionBits;
  const halves = value / 2 ** (unit - 1);
  if (Math.abs(halves) % 2 !== 1) return value;
  const [digits, exponent] = decimalOf(text);
  const scaled = (integer: bigint, tens: number, twos: number): bigint =>
    (integer * 10n ** BigInt(Math.max(tens, 0))) << BigInt(Math.max(twos, 0));
  const excess = scaled(BigInt(digits), exponent, 1 - unit) - scaled(BigInt(halves), -exponent, unit - 1);
  const goesUp = excess === 0n ? (halves + 1) % 4 === 0 : excess > 0n;
  return (halves + (goesUp ? 1 : -1)) * 2 ** (unit - 1) || Math.sign(value) * Number.MIN_VALUE;
}
