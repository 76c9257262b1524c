import type { DType } from '@warpdock/core';
import { badOption, type ReadOptions } from '../options.js';
import { cellParser, Refusal } from './cell.js';
import type { TypedColumn } from './column.js';
import { fillNulls, requestedKind, widen } from './convert.js';

export function missingValue(dtype: DType, missing: NonNullable<ReadOptions['missing']>): number | bigint {
  const value = cellParser(dtype)(String(missing));
  if (value instanceof Refusal) throw badOption('missing', `a value of ${dtype}`, missing);
  return value;
}

/** Gives null numbers the value of `missing`. Integers that can't hold it become float64, unless their dtype was asked for. */
export function fillMissing(column: TypedColumn, options: ReadOptions): TypedColumn {
  const { missing } = options;
  const { name, type, valid } = column;
  if (missing === undefined || !valid || type.labels) return column;
  const isFixed = (requestedKind(options, name) ?? options.dtype) !== undefined;
  const fits = !(cellParser(type.dtype)(String(missing)) instanceof Refusal);
  if (type.isTime && !fits) return column;
  const wide =
    fits || isFixed
      ? { ...column, values: column.values.slice() }
      : widen(column, { ...type, dtype: 'float64' });
  return { ...fillNulls(wide, missingValue(wide.type.dtype, missing)), valid: undefined };
}
