// Some rows of a table, on the device that decodes them. Every reader gives these.
import type { BufferOf, DType } from '@warpdock/core';
import { findNulls } from '@warpdock/kernels-decode';
import { isReadable, type Unreadable } from '../columns/fault.js';
import type { RawType } from '../columns/type.js';
import type { CellReading, FileRecord } from '../records/types.js';
import type { Allocations } from './allocations.js';

export interface TypedColumn {
  readonly name: string;
  readonly rows: number;
  readonly type: RawType;
  /** It has the shape that `shapeOf` gives, and a null row holds `nullValue`. */
  readonly raw: BufferOf<DType>;
  /** False for each row that is null. It is absent if the reader knows that none is. */
  readonly valid?: BufferOf<'bool'> | undefined;
  /** Only for records, whose lists may differ in length. The column is then their items, and these are as `ListRows` takes them. */
  readonly lists?:
    | { readonly spans: BufferOf<'uint32'>; readonly flags: BufferOf<'uint8'> | undefined }
    | undefined;
  /** Only for records. */
  readonly cells?: CellReading | undefined;
}

/** Every row is null, and nothing has shown the type yet. */
export interface NullColumn {
  readonly name: string;
  readonly rows: number;
  readonly type?: undefined;
}

export type DeviceColumn = TypedColumn | NullColumn;

/** The same rows of several columns. A column that a batch lacks is null there. It is good until the next is asked for. */
export interface Batch {
  readonly rows: number;
  readonly columns: readonly (DeviceColumn | Unreadable)[];
  /** The rows of JSON that is read as records. Its columns then have no values. */
  readonly records?: readonly FileRecord[] | undefined;
  /** About how many rows the source has in all, from a reader that can only guess. */
  readonly expectedRows?: number | undefined;
  /** For a batch that several files share: how many of its rows each gave, in order. */
  readonly origins?: readonly { readonly file: string; readonly rows: number }[] | undefined;
}

export function sliceColumn<Column extends DeviceColumn>(column: Column, begin: number, end: number): Column {
  if (begin === 0 && end === column.rows) return column;
  if (!column.type) return { ...column, rows: end - begin };
  return {
    ...column,
    rows: end - begin,
    raw: column.raw.subarray(begin, end),
    valid: column.valid?.subarray(begin, end),
  };
}

export function sliceBatch({ columns }: Batch, begin: number, end: number): Batch {
  return {
    rows: end - begin,
    columns: columns.map((column) => (isReadable(column) ? sliceColumn(column, begin, end) : column)),
  };
}

/** How many rows are null, and the first of them or -1. */
export async function nullsOf(
  memory: Allocations,
  column: DeviceColumn,
): Promise<{ count: number; first: number }> {
  if (!column.type) return { count: column.rows, first: column.rows > 0 ? 0 : -1 };
  if (!column.valid) return { count: 0, first: -1 };
  const [count = 0, first = -1] = await memory.numbers(findNulls(column.valid, memory.on));
  return { count, first };
}
