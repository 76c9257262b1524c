// Some rows of one column, on the host. Every reader gives these, and every writer of tables takes them.
import type { DType, Shape } from '@warpdock/core';
import { lengthOf } from '@warpdock/core/extend';
import { Scratch } from '../bytes/scratch.js';
import type { Unreadable } from './fault.js';
import type { Labels } from './labels.js';
import { copyToValid } from './move.js';
import { isBigInt, isFloat, joinValues, type Values, valuesIn, valuesType } from './values.js';

export interface ColumnType {
  readonly dtype: DType;
  /** [] for single values, and [d] for lists. */
  readonly rowShape: Shape;
  /** The values are codes into these. */
  readonly labels?: Labels | undefined;
  /** The values are milliseconds since 1970. */
  readonly isTime?: boolean | undefined;
}

export interface HostColumn {
  readonly name: string;
  readonly rows: number;
  /** Undefined if every row is null and nothing has shown the type yet. */
  readonly type: ColumnType | undefined;
  readonly values: Values;
  /** 0 for each row that is null. It is absent if none is. */
  readonly valid?: Uint8Array | undefined;
}

export interface TypedColumn extends HostColumn {
  readonly type: ColumnType;
}

/** The same rows of several columns. A column that a batch lacks is null there. */
export interface Batch {
  readonly rows: number;
  readonly columns: readonly (HostColumn | Unreadable)[];
}

/** The name of an array's only column. */
export const ARRAY_COLUMN = 'values';

/** The type of a column that never shows one. */
export const DEFAULT_TYPE: ColumnType = { dtype: 'float64', rowShape: [] };

export const isReadable = (column: HostColumn | Unreadable): column is HostColumn => !('reason' in column);

export function batchOfArray(type: ColumnType, rows: number, values: Values, name = ARRAY_COLUMN): Batch {
  return { rows, columns: [{ name, rows, type, values }] };
}

export function nullColumn(name: string, rows: number): HostColumn {
  return { name, rows, type: undefined, values: new Uint8Array(0), valid: withNulls(new Uint8Array(rows)) };
}

export function withNulls(valid: Uint8Array | undefined): Uint8Array | undefined {
  return valid?.includes(0) ? valid : undefined;
}

export function countPresent({ rows, valid }: HostColumn): number {
  return valid?.reduce((count, isValid) => count + isValid, 0) ?? rows;
}

export function joinValid(parts: readonly HostColumn[]): Uint8Array | undefined {
  if (!parts.some(({ valid }) => valid)) return undefined;
  return joinValues(parts.map(({ rows, valid }) => valid ?? new Uint8Array(rows).fill(1))) as Uint8Array;
}

/** What a null row holds. -1 is no label's code, so nulls make a group of their own. */
export function nullValue({ dtype, labels }: ColumnType): number | bigint {
  if (labels) return -1;
  return isFloat(dtype) ? Number.NaN : isBigInt(dtype) ? 0n : 0;
}

/** Makes room for the null rows among `present`, which holds the other rows' values. */
export function spread(
  type: ColumnType,
  present: Values,
  valid: Uint8Array | undefined,
  scratch = new Scratch(false),
): Values {
  if (!valid) return present;
  const Type = valuesType(type.dtype);
  const values = valuesIn(scratch, Type, valid.length * lengthOf(type.rowShape));
  copyToValid(present, values, valid, new Type([nullValue(type)]));
  return values;
}

export function sliceColumn(column: HostColumn, begin: number, end: number): HostColumn {
  const width = column.type ? lengthOf(column.type.rowShape) : 0;
  const values = column.values.subarray(begin * width, end * width);
  return { ...column, rows: end - begin, values, valid: withNulls(column.valid?.subarray(begin, end)) };
}
