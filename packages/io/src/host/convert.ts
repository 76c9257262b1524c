// Changing a column's type: on request, or because later rows need a wider one.
import type { DType } from '@warpdock/core';
import { lengthOf, mismatch } from '@warpdock/core/extend';
import { badFile, quote } from '../errors.js';
import type { ColumnDType, ReadOptions } from '../options.js';
import { type ColumnType, type HostColumn, nullValue, spread, type TypedColumn } from './column.js';
import { fillInvalid } from './move.js';
import { integerRange, isBigInt, numbersOf, OVERFLOWS, type ValuesType, valuesType } from './values.js';

export function kindOf({ dtype, labels, isTime }: ColumnType): ColumnDType {
  return labels ? 'text' : isTime ? 'time' : dtype;
}

export function describeType(type: ColumnType): string {
  return type.rowShape.length > 0 ? `lists of ${type.rowShape.join(' × ')} ${type.dtype}` : kindOf(type);
}

export const isSameType = (a: ColumnType, b: ColumnType): boolean => describeType(a) === describeType(b);

/** A column's type changes from batch to batch only from unknown, or from integers to float64. */
export function widerType(a: ColumnType | undefined, b: ColumnType | undefined): ColumnType | undefined {
  return !a || b?.dtype === 'float64' ? b : a;
}

export function widen(column: HostColumn, type: ColumnType): TypedColumn {
  if (column.type) return { ...convertValues({ ...column, type: column.type }, type.dtype), type };
  return { ...column, type, values: spread(type, new (valuesType(type.dtype))(0), column.valid) };
}

export function requestedKind({ dtypes }: ReadOptions, name: string): ColumnDType | undefined {
  return dtypes && Object.hasOwn(dtypes, name) ? dtypes[name] : undefined;
}

/** Applies `dtypes`, and to numbers `dtype`. `firstRow` counts the rows before these, for messages. */
export function convertAsRequested(
  file: string,
  column: HostColumn,
  firstRow: number,
  options: ReadOptions,
): HostColumn {
  const { name, type } = column;
  if (!type) return column;
  const kind = kindOf(type);
  const isNumber = kind !== 'text' && kind !== 'time' && kind !== 'bool';
  const wanted = requestedKind(options, name) ?? (isNumber ? options.dtype : undefined) ?? kind;
  if (wanted === kind) return column;
  if (wanted === 'time' && kind === 'int64' && type.rowShape.length === 0)
    return { ...column, type: { ...type, isTime: true } };
  if (wanted === 'text' || wanted === 'time' || kind === 'text')
    throw mismatch('ERR_DTYPE', `${file}, column ${quote(name)}`, wanted, describeType(type));
  return convertChecked(file, { ...column, type }, wanted, firstRow);
}

/** Floats are rounded. A value that is too large, or a fraction for an integer dtype, is an error. */
export function convertChecked(
  file: string,
  column: TypedColumn,
  dtype: DType,
  firstRow: number,
): TypedColumn {
  if (column.type.dtype === dtype) return { ...column, type: { dtype, rowShape: column.type.rowShape } };
  const values = numbersOf(column.type.dtype, column.values);
  const width = lengthOf(column.type.rowShape);
  const fits = fitsIn(dtype);
  for (let index = 0; index < values.length; index++) {
    if (fits(values[index] as number | bigint)) continue;
    const row = Math.floor(index / width);
    if (column.valid?.[row] === 0) continue;
    throw badFile(
      file,
      `row ${firstRow + row + 1} of ${quote(column.name)}: ${values[index]} does not fit ${dtype}.`,
    );
  }
  return convertValues({ ...column, values }, dtype);
}

function fitsIn(dtype: DType): (value: number | bigint) => boolean {
  const overflow = OVERFLOWS[dtype];
  if (overflow !== undefined)
    return (value) => Math.abs(Number(value)) < overflow || !Number.isFinite(Number(value));
  const [min, max] = integerRange(dtype);
  return (value) => (typeof value === 'bigint' || Number.isInteger(value)) && value >= min && value <= max;
}

function convertValues(column: TypedColumn, dtype: DType): TypedColumn {
  if (column.type.dtype === dtype) return column;
  const type = { dtype, rowShape: column.type.rowShape };
  const from = numbersOf(column.type.dtype, column.values);
  const values = new (valuesType(dtype))(from.length);
  if (isBigInt(dtype) === isBigInt(column.type.dtype)) values.set(from as never);
  else if (isBigInt(dtype))
    for (let index = 0; index < from.length; index++) values[index] = BigInt(from[index] || 0);
  else for (let index = 0; index < from.length; index++) values[index] = Number(from[index]);
  return fillNulls({ ...column, type, values }, nullValue(type));
}

/** Changes the column's values in place. */
export function fillNulls(column: TypedColumn, value: number | bigint): TypedColumn {
  const { values, valid } = column;
  if (valid) fillInvalid(values, valid, new (values.constructor as ValuesType)([value]));
  return column;
}

export function checkStatedDtype(name: string, stated: DType, { dtype, cast }: ReadOptions): void {
  if (dtype === undefined || dtype === stated || cast) return;
  const remedy = 'Nothing is cast implicitly: use `warpdock convert` with --dtype, or { cast: true }.';
  throw mismatch('ERR_DTYPE', name, dtype, `a file of ${stated}`, remedy);
}
