// One raw value of a column, for people to read.
import { inspect } from 'node:util';
import { formatElement } from '@warpdock/core/extend';
import { type RawType, tickOf } from '../columns/type.js';

const MOST_CHARACTERS = 40;
const SECOND = 10n ** 9n;

/** Quoted, so that it can't be taken for a null or a number, and with its control characters escaped. */
export function printText(text: string): string {
  const kept = [...text.slice(0, 2 * MOST_CHARACTERS)].slice(0, MOST_CHARACTERS).join('');
  return inspect(kept, { breakLength: Infinity }) + (kept.length < text.length ? '...' : '');
}

/** `words` has one item, except for a wide decimal. */
export function printValue({ dtype, meaning, labels }: RawType, words: readonly (number | bigint)[]): string {
  const value = words[0] as number | bigint;
  if (meaning.kind === 'text') {
    const label = labels?.at(Number(value));
    return label === undefined ? 'null' : printText(label);
  }
  if (meaning.kind === 'number' || !Number.isFinite(Number(value))) return formatElement(dtype, value);
  if (meaning.kind === 'decimal') return printDecimal(words as readonly bigint[], meaning.scale);
  const asCount = `${value} ${('unit' in meaning && meaning.unit) || 'days'}`;
  if (meaning.kind === 'duration') return asCount;

  const nanoseconds =
    BigInt(typeof value === 'number' ? Math.floor(value) : value) * BigInt(tickOf(meaning) as number);
  const rest = ((nanoseconds % SECOND) + SECOND) % SECOND;
  const iso: string | null = new Date(Number((nanoseconds - rest) / SECOND) * 1000).toJSON();
  if (iso === null) return asCount;
  const [day = '', time = ''] = iso.split('T');
  const fraction = String(SECOND + rest)
    .slice(1)
    .replace(/(000)+$/, '');
  const clock = `${time.slice(0, 8)}${fraction && '.'}${fraction}`;
  if (meaning.kind === 'timestamp') return `${day} ${clock}${meaning.zone ? 'Z' : ''}`;
  if (meaning.kind === 'date') return day;
  return day === '1970-01-01' ? clock : asCount;
}

export function printDecimal(words: readonly bigint[], scale: number): string {
  const unscaled = words.reduceRight((high, word) => (high << 64n) | BigInt.asUintN(64, word));
  if (scale <= 0) return String(unscaled * 10n ** BigInt(-scale));
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, '0');
  return `${unscaled < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}
