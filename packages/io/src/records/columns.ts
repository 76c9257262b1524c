// One column of a batch, as a JavaScript value for each row.
import { NULL_SPAN } from '@warpdock/kernels-decode';
import { isFloat, isTime, type RawType, tickOf } from '../columns/type.js';
import type { TypedColumn } from '../device/column.js';
import { printDecimal } from '../text/print-value.js';
import { exactInteger } from './numbers.js';
import type { RecordColumn, RecordValue } from './types.js';

type Numbers = Float64Array | BigInt64Array;

export interface ColumnValues extends RecordColumn {
  at(row: number): RecordValue;
}

const MILLISECOND = 10n ** 6n;

/** As `toISOString` writes it, with any finer digits after those. */
function isoOf(nanoseconds: bigint): RecordValue {
  const rest = ((nanoseconds % MILLISECOND) + MILLISECOND) % MILLISECOND;
  const milliseconds = (nanoseconds - rest) / MILLISECOND;
  const iso: string | null = new Date(Number(milliseconds)).toJSON();
  const finer = String(MILLISECOND + rest).slice(1);
  return iso?.replace('Z', `${finer.replace(/(000)+$/, '')}Z`) ?? exactInteger(milliseconds);
}

/** It is a number if that prints with the same digits. */
function decimalOf(words: readonly bigint[], scale: number): number | bigint | string {
  const text = printDecimal(words, scale);
  if (scale <= 0) return exactInteger(BigInt(text));
  const significant = (digits: string): string => digits.replace(/e.*|\D/g, '').replace(/^0+|0+$/g, '');
  return significant(Number(text).toExponential()) === significant(text) ? Number(text) : text;
}

function elementsOf(raw: Numbers, type: RawType): (index: number) => RecordValue {
  const { dtype, meaning, labels, keepsUnit, words = 1 } = type;
  const tick = keepsUnit ? undefined : tickOf(meaning);
  const ticksAt = (index: number): bigint => BigInt(raw[index] as bigint) * BigInt(tick as number);
  if (meaning.kind === 'text') {
    const texts = labels?.texts ?? [];
    return (index) => texts[raw[index] as number] ?? null;
  }
  if (meaning.kind === 'decimal')
    return (index) =>
      decimalOf([...(raw as BigInt64Array).subarray(index * words, (index + 1) * words)], meaning.scale);
  if (isTime(meaning)) return (index) => isoOf(ticksAt(index));
  // Durations and times of day are milliseconds, as in a table.
  if (tick) return (index) => decimalOf([ticksAt(index)], 6);
  if (dtype === 'bool') return (index) => raw[index] === 1;
  return (index) => (typeof raw[index] === 'bigint' ? exactInteger(raw[index]) : (raw[index] as number));
}

function holdsOf({ dtype, meaning, rowShape }: RawType): RecordColumn['holds'] {
  if (meaning.kind === 'text') return 'text';
  if (isTime(meaning) || rowShape.length > 1) return 'other';
  if (rowShape.length === 1) return 'vectors';
  return (meaning.kind === 'decimal' ? meaning.scale === 0 : /int/.test(dtype)) ? 'integers' : 'numbers';
}

function holdsOfLists(items: RecordColumn['holds'], spans: Uint32Array): RecordColumn['holds'] {
  if (items !== 'integers' && items !== 'numbers') return 'other';
  const lengths = new Set(spans.filter((length, index) => index % 2 === 1 && length !== NULL_SPAN));
  if (lengths.size === 0) return 'nulls';
  return lengths.size > 1 ? 'lists' : lengths.has(0) ? 'other' : 'vectors';
}

/** It copies the column, so the values outlast its batch. */
export async function valuesOf(column: TypedColumn): Promise<ColumnValues> {
  const { name, type, lists, cells } = column;
  const [raw, valid, spans] = await Promise.all([
    column.raw.read() as Promise<Numbers>,
    (lists ? lists.flags : column.valid)?.read(),
    lists?.spans.read(),
  ]);
  const elementAt = elementsOf(raw, type);
  const isNull = (index: number): boolean => valid !== undefined && !((valid[index] as number) & 1);
  const isPlain = type.meaning.kind === 'number' && isFloat(type.dtype);
  const listOf = (begin: number, length: number): RecordValue => {
    const hasNull = spans && valid?.subarray(begin, begin + length).some((flag) => !(flag & 1));
    if (isPlain && !hasNull) return raw.subarray(begin, begin + length);
    const items: RecordValue[] = [];
    for (let index = begin; index < begin + length; index++)
      items.push(hasNull && isNull(index) ? null : elementAt(index));
    return items;
  };
  const nested = (index: number, axis: number): RecordValue => {
    const length = type.rowShape[axis];
    if (length === undefined) return elementAt(index);
    if (axis === type.rowShape.length - 1) return listOf(index * length, length);
    return Array.from({ length }, (_, step) => nested(index * length + step, axis + 1));
  };

  if (spans)
    return {
      name,
      holds: holdsOfLists(holdsOf(type), spans),
      at: (row) =>
        spans[2 * row + 1] === NULL_SPAN
          ? null
          : listOf(spans[2 * row] as number, spans[2 * row + 1] as number),
    };
  return {
    name,
    holds: cells?.holds ?? holdsOf(type),
    at(row) {
      const value = isNull(row) ? null : nested(row, 0);
      return cells && value !== null ? cells.parse(value as string) : value;
    },
  };
}
