import type { ColumnType } from './type.js';

/** Bounds that a file states for a column's `raw` values. They say nothing about NaN, and needn't be values that occur. */
export interface ColumnRange {
  readonly type: ColumnType;
  /** Each is undefined if the file doesn't state it. Text is ordered by its UTF-8 bytes. */
  readonly min: number | bigint | string | undefined;
  readonly max: number | bigint | string | undefined;
  readonly nulls: number | undefined;
}

/** What is known of a file or of a row group before its values are read. */
export interface PartStatistics {
  readonly file: string;
  /** Undefined for a file that hasn't been opened yet. */
  readonly rows: number | undefined;
  /** Undefined for a column of which nothing is known. */
  rangeOf(column: string): ColumnRange | undefined;
}
