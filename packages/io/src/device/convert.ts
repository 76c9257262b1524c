// Changing a column's type on its device.
import type { BufferOf, DType } from '@warpdock/core';
import { lengthOf } from '@warpdock/core/extend';
import { convertValues, decimalValues, fillNulls } from '@warpdock/kernels-decode';
import {
  describeType,
  isFloat,
  isStoredAlike,
  nullValue,
  numbersType,
  type RawType,
  shapeOf,
  tickOf,
} from '../columns/type.js';
import { badFile, quote } from '../errors.js';
import type { Allocations } from './allocations.js';
import type { NullColumn, TypedColumn } from './column.js';

const MILLISECOND = 1e6;

/** A conversion that is queued. Each of `checks` gives the first value that didn't fit, or -1. */
export interface Conversion {
  readonly values: BufferOf<DType>;
  readonly checks: readonly BufferOf<'int64'>[];
}

function scaling(from: number, to: number): { multiply: number; divide: number } {
  return { multiply: Math.max(1, from / to), divide: Math.max(1, to / from) };
}

/** Wide integers and decimals, divided by 10^scale. */
export function unscale(
  memory: Allocations,
  { type, rows, raw, valid }: TypedColumn,
  scale: number,
  to: 'float64' | 'int64' | 'uint64',
): Conversion {
  const words = raw.reshape([rows, ...type.rowShape, type.words ?? 1]) as BufferOf<'int64'>;
  const { values, firstUnfit } = memory.holdEach(decimalValues(words, { to, scale, valid, ...memory.on }));
  return { values, checks: [firstUnfit] };
}

/**
 * The numbers that a column stands for: times as milliseconds, rounded down, and decimals with their point. If `isExact`, an
 * integer that has to be rounded doesn't fit.
 */
export function startNumbers(
  memory: Allocations,
  column: TypedColumn,
  to: DType,
  isExact: boolean,
): Conversion {
  const { type, raw, valid } = column;
  const { meaning } = type;
  const tick = type.keepsUnit ? undefined : tickOf(meaning);
  let first: Conversion = { values: raw, checks: [] };
  if (meaning.kind === 'decimal') {
    const isWhole = !isFloat(to) || (isExact && meaning.scale === 0);
    first = unscale(memory, column, meaning.scale, !isWhole ? 'float64' : to === 'uint64' ? to : 'int64');
  }
  if (first.values.dtype === to && (tick ?? MILLISECOND) === MILLISECOND) return first;
  const options = {
    to,
    valid,
    exact: isExact && !tick,
    ...scaling(tick ?? 1, tick ? MILLISECOND : 1),
    ...memory.on,
  };
  const { values, firstUnfit } = memory.holdEach(convertValues(first.values, options));
  return { values, checks: [...first.checks, firstUnfit] };
}

/** The first value that didn't fit, or -1. */
export async function firstUnfit(memory: Allocations, { checks }: Conversion): Promise<number> {
  const places = (await Promise.all(checks.map((check) => memory.numbers(check))))
    .flat()
    .filter((place) => place >= 0);
  return places.length > 0 ? Math.min(...places) : -1;
}

/** Where some rows came from, for messages. */
export interface Place {
  readonly file: string;
  readonly rowsBefore: number;
}

/** Floats are rounded. A value that is too large, or a fraction for an integer dtype, is an error. */
export async function asNumbers(
  memory: Allocations,
  column: TypedColumn,
  dtype: DType,
  place: Place,
  isExact = false,
): Promise<TypedColumn> {
  const type = numbersType(dtype, column.type.rowShape);
  return finish(memory, column, startNumbers(memory, column, dtype, isExact), type, place);
}

/** Gives a column a type that `commonType` has found. */
export async function asType(
  memory: Allocations,
  column: TypedColumn,
  type: RawType,
  place: Place,
): Promise<TypedColumn> {
  if (isStoredAlike(column.type, type)) return { ...column, type };
  const [from, to] = [tickOf(column.type.meaning), tickOf(type.meaning)];
  if (!from || !to) return asNumbers(memory, column, type.dtype, place);
  const options = { to: type.dtype, exact: true, ...scaling(from, to), ...memory.on };
  const { values, firstUnfit } = memory.holdEach(convertValues(column.raw, options));
  return finish(memory, column, { values, checks: [firstUnfit] }, type, place);
}

async function finish(
  memory: Allocations,
  column: TypedColumn,
  conversion: Conversion,
  type: RawType,
  place: Place,
): Promise<TypedColumn> {
  const index = await firstUnfit(memory, conversion);
  if (index < 0) return { ...column, type, raw: conversion.values };
  const row = place.rowsBefore + Math.floor(index / lengthOf(type.rowShape)) + 1;
  const problem = `${await describeValueAt(column, index)} does not fit ${describeType({ ...type, rowShape: [] })}`;
  const remedy =
    isFloat(type.dtype) && !isFloat(column.type.dtype) ? ' Give it another dtype, as --dtype does.' : '';
  throw badFile(place.file, `row ${row} of ${quote(column.name)}: ${problem}.${remedy}`);
}

async function describeValueAt(
  { type: { meaning, words = 1 }, raw }: TypedColumn,
  index: number,
): Promise<string> {
  const parts = await raw
    .reshape(raw.length)
    .subarray(index * words, (index + 1) * words)
    .read();
  if (meaning.kind !== 'decimal') return String(parts[0]);
  const digits = (parts as BigInt64Array).reduceRight(
    (high, word) => (high << 64n) | BigInt.asUintN(64, word),
  );
  return meaning.scale === 0 ? String(digits) : String(Number(`${digits}e${-meaning.scale}`));
}

/** Gives rows that are all null a type. */
export function typedNulls(memory: Allocations, { name, rows }: NullColumn, type: RawType): TypedColumn {
  const raw = fillNulls(memory.empty(type.dtype, shapeOf(type, rows)), nullValue(type), memory.on);
  return { name, rows, type, raw, valid: fillNulls(memory.empty('bool', rows), false, memory.on) };
}
