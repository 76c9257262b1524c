// One value, from text.
import type { DType } from '@warpdock/core';
import { badOption, type ReadOptions } from '../options.js';
import { integerRange, isBigInt, OVERFLOWS } from './values.js';

/** Why a text gives no value. Readers branch on `kind`. `reason` is only for messages, where it follows the text. */
export class Refusal {
  constructor(
    readonly reason: string,
    readonly kind: 'wrongType' | 'unfitInteger' | 'other' = 'other',
  ) {}
}

export type CellParser = (text: string) => number | bigint | Refusal;

export const NOT_A_NUMBER = new Refusal('is not a number', 'wrongType');

const DECIMAL = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;
const SPECIAL = /^[+-]?(?:nan|inf|infinity|∞)$/i;

export function looksLikeNumber(text: string): boolean {
  return DECIMAL.test(text) || SPECIAL.test(text);
}

/** Takes trimmed text. 64-bit integers come as bigint, and never pass through a float. */
export function cellParser(dtype: DType): CellParser {
  const overflow = OVERFLOWS[dtype];
  if (overflow !== undefined) return floatParser(dtype, overflow);
  const parseInteger = integerParser(dtype);
  if (dtype !== 'bool') return parseInteger;
  return (text) => (/^true$/i.test(text) ? 1 : /^false$/i.test(text) ? 0 : parseInteger(text));
}

function floatParser(dtype: DType, overflow: number): CellParser {
  const tooLarge = new Refusal(`is too large for ${dtype}`);
  return (text) => {
    if (DECIMAL.test(text)) {
      const value = Number(text);
      return Math.abs(value) < overflow ? value : tooLarge;
    }
    if (!SPECIAL.test(text)) return NOT_A_NUMBER;
    return /nan/i.test(text) ? Number.NaN : text.startsWith('-') ? -Infinity : Infinity;
  };
}

function integerParser(dtype: DType): CellParser {
  const [min, max] = integerRange(dtype);
  const isBig = isBigInt(dtype);
  const unfit = new Refusal(
    `does not fit ${dtype}, which holds integers from ${min} to ${max}`,
    'unfitInteger',
  );
  return (text) => {
    const value = /^[+-]?\d{1,15}$/.test(text) ? Number(text) : exactInteger(text);
    if (value === undefined) return looksLikeNumber(text) ? unfit : NOT_A_NUMBER;
    if (value < min || value > max) return unfit;
    return isBig ? BigInt(value) : Number(value);
  };
}

/** For forms such as 3.0 and 1.5e3. Undefined for a fraction, and for what no dtype could hold. */
function exactInteger(text: string): bigint | undefined {
  const [match, sign, whole = '', fraction = '', exponent = '0'] = DECIMAL.exec(text) ?? [];
  if (match === undefined) return undefined;
  const digits = whole + fraction;
  const first = digits.search(/[1-9]/);
  if (first < 0) return 0n;
  const point = whole.length + Number(exponent);
  if (point <= first || point - first > 20 || /[1-9]/.test(digits.slice(point))) return undefined;
  return BigInt(sign + digits.slice(first, point).padEnd(point - first, '0'));
}

/** The option `missing` as a value of this dtype. */
export function missingValue(dtype: DType, missing: NonNullable<ReadOptions['missing']>): number | bigint {
  const value = cellParser(dtype)(String(missing));
  if (value instanceof Refusal) throw badOption('missing', `a value of ${dtype}`, missing);
  return value;
}
