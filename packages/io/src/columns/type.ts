// What a column's raw values mean.
import type { DType, Shape } from '@warpdock/core';
import { lengthOf, sizeOf } from '@warpdock/core/extend';
import type { Labels } from './labels.js';

/** What a column is read as. */
export type ColumnDType = DType | 'text' | 'time';

export type TimeUnit = 's' | 'ms' | 'us' | 'ns';

export type ColumnType =
  | { readonly kind: 'number' | 'text' }
  /** Since 1970. With a zone they count from that moment in UTC, and without one from midnight on a clock of no known place. */
  | { readonly kind: 'timestamp'; readonly unit: TimeUnit; readonly zone?: string | undefined }
  /** Days since 1970, unless it has a unit. */
  | { readonly kind: 'date'; readonly unit?: 'ms' }
  /** A time counts from midnight. */
  | { readonly kind: 'time' | 'duration'; readonly unit: TimeUnit }
  /** The value times 10^scale. */
  | { readonly kind: 'decimal'; readonly precision: number; readonly scale: number };

/** All that is known of a column's values. */
export interface RawType {
  readonly dtype: DType;
  /** [] for single values, and [d] for lists. */
  readonly rowShape: Shape;
  readonly meaning: ColumnType;
  /** A value that is too wide for int64 has this many, on a last axis, with the lowest first. */
  readonly words?: number | undefined;
  /** For text on a device, whose values are codes into these. */
  readonly labels?: Labels | undefined;
  /** Whether `values` leaves a duration in its own unit, as it does for those that Parquet stores as plain integers. */
  readonly keepsUnit?: boolean | undefined;
}

export const NUMBER: ColumnType = { kind: 'number' };
export const TEXT_TYPE: RawType = { dtype: 'int32', rowShape: [], meaning: { kind: 'text' } };
export const MILLISECONDS_TYPE: RawType = {
  dtype: 'int64',
  rowShape: [],
  meaning: { kind: 'timestamp', unit: 'ms', zone: 'UTC' },
};

export const numbersType = (dtype: DType, rowShape: Shape = []): RawType => ({
  dtype,
  rowShape,
  meaning: NUMBER,
});

/** The type of a column that never shows one. */
export const DEFAULT_TYPE = numbersType('float64');

/** The name of an array's only column. */
export const ARRAY_COLUMN = 'values';

export const isFloat = (dtype: DType): boolean => dtype.includes('float');
export const isText = (type: RawType | undefined): boolean => type?.meaning.kind === 'text';
export const isTime = ({ kind }: ColumnType): boolean => kind === 'timestamp' || kind === 'date';

const NANOSECONDS = { day: 86_400e9, s: 1e9, ms: 1e6, us: 1e3, ns: 1 };

/** The nanoseconds in one step of a time of any kind. */
export function tickOf(meaning: ColumnType): number | undefined {
  if (meaning.kind === 'date') return NANOSECONDS[meaning.unit ?? 'day'];
  return 'unit' in meaning ? NANOSECONDS[meaning.unit] : undefined;
}

export function shapeOf({ rowShape, words }: RawType, rows: number): Shape {
  return words ? [rows, ...rowShape, words] : [rows, ...rowShape];
}

export const rowBytesOf = (type: RawType): number => lengthOf(shapeOf(type, 1)) * sizeOf(type.dtype);

/** The dtype of `values`, where there are no nulls. */
export function plainDtypeOf({ dtype, meaning }: RawType): DType {
  return meaning.kind === 'decimal' ? 'float64' : tickOf(meaning) ? 'int64' : dtype;
}

/** As the option `dtypes` names it. */
export function kindOf(type: RawType): ColumnDType {
  return isText(type) ? 'text' : isTime(type.meaning) ? 'time' : plainDtypeOf(type);
}

export function describeType({ dtype, rowShape, meaning }: RawType): string {
  const detail =
    meaning.kind === 'decimal'
      ? `(${meaning.precision}, ${meaning.scale})`
      : 'unit' in meaning
        ? `[${meaning.unit}]`
        : '';
  const value = meaning.kind === 'number' ? dtype : meaning.kind + detail;
  return rowShape.length > 0 ? `lists of ${rowShape.join(' × ')} ${value}` : value;
}

const scaleOf = (meaning: ColumnType): number => (meaning.kind === 'decimal' ? meaning.scale : 0);

/** Whether raw values of the one are already those of the other. */
export function isStoredAlike(a: RawType, b: RawType): boolean {
  return (
    a.dtype === b.dtype &&
    a.meaning.kind === b.meaning.kind &&
    tickOf(a.meaning) === tickOf(b.meaning) &&
    scaleOf(a.meaning) === scaleOf(b.meaning) &&
    a.words === b.words &&
    a.rowShape.length === b.rowShape.length &&
    a.rowShape.every((length, axis) => length === b.rowShape[axis])
  );
}

/** What a null row holds. -1 is no label's code, so nulls make a group of their own. */
export function nullValue(type: RawType): number {
  return isText(type) ? -1 : isFloat(type.dtype) ? Number.NaN : 0;
}
