// One picked column: its type so far, and the careful rules for its cells.
import type { DType } from '@warpdock/core';
import { sizeOf } from '@warpdock/core/extend';
import { CELL_FLAGS, CELL_KINDS, type CellColumn } from '@warpdock/kernels-decode';
import { raggedRow, type Unreadable, unreadable } from '../columns/fault.js';
import { isFloat, numbersType, type RawType, TEXT_TYPE } from '../columns/type.js';
import { quote } from '../errors.js';
import { type CellParser, cellParser, Refusal } from '../host/cell.js';
import type { CellReading } from '../records/types.js';
import { readTime, type Time } from '../text/time.js';
import { isList, isMissing, isWhole, itemsOfList, type NumberStyle } from './numbers.js';
import type { ColumnQuoting } from './quoting.js';
import { FRACTION_BITS, spellNumber } from './spelling.js';

export type Kind = 'number' | 'bool' | 'time' | 'text' | 'list';

/** How the kernels are to parse a column. */
export type CellFormat = Omit<CellColumn, 'valuesAt' | 'validAt'>;

export const LEADING_ZERO = /^0\d+$/;

const NOT_A_TIME = new Refusal('is not a date in the form 2024-12-31', 'wrongType');
const NOT_A_LIST = new Refusal('is not a list of numbers');
const ABBREVIATED = new Refusal('lacks the values that NumPy left out at "...". Save the table as Parquet');
const LOSES_ZERO = new Refusal(
  "has a leading zero, which a number would lose. If that doesn't matter, give the column the dtype 'int64'",
  'wrongType',
);
const OUTSIDE_NANOSECONDS = new Refusal(
  "lies outside the years 1678 to 2261, which are all that nanoseconds reach. To round the column's times down to " +
    "microseconds, give it the dtype 'time', as `warpdock convert --dtype NAME=time` does",
);

const UNITS = { 3: 'ms', 6: 'us', 9: 'ns' } as const;
type Digits = keyof typeof UNITS;

const parseFloat64 = cellParser('float64');
const digitsFor = ({ length }: string): Digits => (length > 6 ? 9 : length > 3 ? 6 : 3);

function fitsNanoseconds({ seconds, fraction }: Time): boolean {
  if (Math.abs(seconds) < 9e9) return true;
  const ticks = BigInt(seconds) * 10n ** 9n + BigInt(fraction.slice(0, 9).padEnd(9, '0'));
  return BigInt.asIntN(64, ticks) === ticks;
}

export class Column {
  /** A column of nothing but gaps has none yet. */
  kind: Kind | undefined;
  dtype: DType = 'int64';
  quoting: ColumnQuoting | undefined;
  refusesNulls = false;
  /** For records, where the column is read as text. */
  cells: CellReading | undefined;
  /** Once this is set, the column takes any cell, and gives no more rows. */
  fault: Unreadable | undefined;
  #parse!: CellParser;
  /** Whether its integers become float64 if one isn't whole. */
  #isInferred = false;
  #items: number | undefined;
  /** Those of a second's fraction, or 0 for dates. */
  #digits: Digits | 0 = 0;
  #mostDigits: Digits = 9;
  #hasZone = false;

  constructor(
    readonly name: string,
    private readonly style: NumberStyle,
  ) {}

  /** Without a dtype, numbers are `inferred` until one isn't whole. */
  begin(kind: Kind, dtype?: DType, inferred: DType = 'int64'): void {
    this.kind = kind;
    this.#isInferred = dtype === undefined && (kind === 'number' || kind === 'list');
    this.#become(kind === 'bool' ? kind : (dtype ?? inferred));
  }

  /** Times that a dtype asks for are no finer than microseconds, which hold any year. `isFixed` makes them all that. */
  limitTimes(isFixed: boolean): void {
    this.#mostDigits = 6;
    if (isFixed) this.#digits = 6;
  }

  /** Zeros at the end of a fraction show the unit too, unless they are nanoseconds that some time is too far off for. */
  expectTimes(times: readonly Time[]): void {
    const most = times.every(fitsNanoseconds) ? 9 : 6;
    for (const time of times)
      this.#widen(time, time.fraction.length === most ? time.fraction : time.fraction.slice(0, 6));
  }

  /** Undefined while nothing has shown it. */
  get type(): RawType | undefined {
    const digits = this.#digits;
    switch (this.kind) {
      case undefined:
        return undefined;
      case 'text':
        return TEXT_TYPE;
      case 'list':
        return this.#items === undefined ? undefined : numbersType(this.dtype, [this.#items]);
      case 'time': {
        if (digits === 0) return { dtype: 'int32', rowShape: [], meaning: { kind: 'date' } };
        const meaning = { kind: 'timestamp', unit: UNITS[digits] } as const;
        return {
          dtype: 'int64',
          rowShape: [],
          meaning: this.#hasZone ? { ...meaning, zone: 'UTC' } : meaning,
        };
      }
      default:
        return numbersType(this.dtype);
    }
  }

  get format(): CellFormat {
    const { type, quoting } = this;
    const { dtype = 'uint8', meaning } = type ?? {};
    const ofNumbers = dtype === 'bool' ? dtype : isFloat(dtype) ? 'float' : 'integer';
    const own =
      meaning?.kind === 'number' ? ofNumbers : (meaning?.kind as 'text' | 'date' | 'timestamp' | undefined);
    const kind = this.fault ? 'text' : (own ?? 'unknown');
    const flags =
      (dtype.startsWith('int') ? CELL_FLAGS.isSigned : 0) |
      (this.#isInferred ? CELL_FLAGS.isInferred : 0) |
      (this.#hasZone ? CELL_FLAGS.hasZone : 0) |
      (this.#digits === this.#mostDigits ? CELL_FLAGS.mayRound : 0) |
      (quoting?.keepsEmpty ? CELL_FLAGS.keepsEmpty : 0) |
      (quoting?.quotesAll ? CELL_FLAGS.quotesAll : 0) |
      (this.refusesNulls ? CELL_FLAGS.refusesNulls : 0);
    return {
      kind: CELL_KINDS[kind],
      bytes: kind === 'text' ? 8 : sizeOf(dtype),
      flags,
      precision: FRACTION_BITS[dtype] ?? this.#digits,
      items: this.fault ? -1 : (this.#items ?? -1),
    };
  }

  /**
   * Writes a trimmed cell that isn't text or null so that the kernels take it, and widens the column's type if it must. `row` counts
   * from 1.
   */
  respell(text: string, row: number): string | Refusal {
    if (this.kind === 'time') return this.#respellTime(text);
    if (this.kind === 'list') return this.#respellList(text, row);
    if (this.#isInferred && LEADING_ZERO.test(text)) return LOSES_ZERO;
    const plain = this.kind === 'bool' ? text : this.style.toPlain(text);
    return plain instanceof Refusal ? plain : this.#respellNumber(plain);
  }

  #become(dtype: DType): void {
    this.dtype = dtype;
    this.#parse = cellParser(dtype);
    this.#isInferred &&= !isFloat(dtype);
  }

  #respellNumber(text: string): string | Refusal {
    const widens = this.#isInferred && this.dtype === 'int64' && !isWhole(text);
    const value = (widens ? parseFloat64 : this.#parse)(text);
    if (value instanceof Refusal) return value;
    if (widens) this.#become('float64');
    return spellNumber(value, text, this.dtype);
  }

  #respellList(text: string, row: number): string | Refusal {
    if (!isList(text)) return NOT_A_LIST;
    const items: string[] = [];
    for (const item of itemsOfList(text)) {
      if (item === '...') return ABBREVIATED;
      const spelt = this.#respellNumber(item !== '' && isMissing(item) ? 'nan' : item);
      if (spelt instanceof Refusal) return new Refusal(`has ${quote(item)}, which ${spelt.reason}`);
      items.push(spelt);
    }
    this.#items ??= items.length;
    if (items.length !== this.#items)
      this.fault = unreadable(this.name, raggedRow(row, items.length, this.#items));
    return `[${items}]`;
  }

  #respellTime(text: string): string | Refusal {
    const time = readTime(text);
    if (!time) return NOT_A_TIME;
    this.#widen(time, '');
    return this.#digits === 9 && !fitsNanoseconds(time) ? OUTSIDE_NANOSECONDS : text;
  }

  #widen({ hasClock, hasZone, fraction }: Time, least: string): void {
    if (!hasClock) return;
    const digits = Math.max(digitsFor(least), digitsFor(fraction.slice(0, 9).replace(/0+$/, '')));
    this.#digits = Math.max(this.#digits, Math.min(digits, this.#mostDigits)) as Digits;
    this.#hasZone ||= hasZone;
  }
}
