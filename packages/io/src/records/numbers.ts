import { cellParser, Refusal } from '../host/cell.js';

const parseFloat64 = cellParser('float64');

export const exactInteger = (value: bigint): number | bigint =>
  Number.isSafeInteger(Number(value)) ? Number(value) : value;

/** A whole number is never rounded. */
export function exactNumber(text: string): number | bigint | Refusal {
  if (!/^[+-]?\d+$/.test(text)) return parseFloat64(text);
  return text.length < 16 ? Number(text) : exactInteger(BigInt(text));
}

/** The same, but what is no number stays text. */
export function numberOrText(text: string, otherwise = text): number | bigint | string {
  const number = exactNumber(text);
  return number instanceof Refusal ? otherwise : number;
}
