// What stands between the readers of the formats and the public functions.
import type { DeviceBuffer, DType, Shape } from '@warpdock/core';
import type { Unreadable } from './columns/fault.js';
import type { RawType } from './columns/type.js';
import type { Batch } from './device/column.js';
import type { Workspace } from './device/workspace.js';
import type { Format } from './format.js';
import type { ReadOptions } from './options.js';

export interface Request {
  /** The file's name, for messages. */
  readonly name: string;
  readonly purpose: 'array' | 'table' | 'chunks' | 'summary';
  readonly options: ReadOptions;
  /** For one of several files: the names to pick, once the first file has settled them. It may lack some of them. */
  readonly among?: { names?: readonly string[] | undefined } | undefined;
}

export interface Contents {
  readonly format: Format;
  /** An array has one column, whose rows are those of its first axis. */
  readonly isArray: boolean;
  /** The number of rows, if it is known and can be trusted with an allocation. */
  readonly rows?: number | undefined;
  /** About how much memory the whole result takes, where the reader can tell. */
  readonly bytes?: number | undefined;
  /** The same for the largest batch, if the file has batches that can't be cut. */
  readonly batchBytes?: number | undefined;
  /** For a recording: the samples in a second. */
  readonly sampleRate?: number | undefined;
  /** The columns that were picked. There is always a batch, even if there are no rows. */
  batches(work: Workspace): AsyncIterable<Batch>;
  /** For an array whose batches are flat: its shape, once they have been read. */
  shape?(): Shape;
  /** For an array that can go to the device as it is stored, which is quicker than its batches. */
  readonly stored?: StoredWhole | undefined;
  /** For an archive: the arrays that were picked, which may have any shapes. */
  readonly members?: readonly (ArchivedArray | Unreadable)[] | undefined;
  /** For a file that says most of what it holds without being read through. */
  summary?(work: Workspace): Promise<Summary>;
}

export interface ArchivedArray {
  readonly name: string;
  readonly dtype: DType;
  readonly shape: Shape;
  /** To be read as an array. */
  contents(): Promise<Contents>;
}

export interface StoredWhole {
  readonly dtype: DType;
  readonly shape: Shape;
  fill(buffer: DeviceBuffer): Promise<void>;
}

export interface Summary {
  /** Undefined for arrays of different lengths. */
  readonly rows: number | undefined;
  readonly columns: readonly ColumnSummary[];
}

export type ColumnSummary =
  | { readonly name: string; readonly type: RawType; readonly shape: Shape; readonly nulls: number }
  | Unreadable;

/** The dtype of numbers that are written as text. Undefined lets each column's values decide. */
export function dtypeOfText({ purpose, options }: Request, isArray: boolean): DType | undefined {
  const givesBuffers = purpose === 'array' || (isArray && purpose === 'chunks');
  return options.dtype ?? (givesBuffers ? (options.defaultDtype ?? 'float64') : undefined);
}

/** A file's metadata is trusted with an allocation of this many times the file's size. More is allocated as it is decoded. */
const TRUSTED_RATIO = 64;

/** `bytes` is the size of the rows once they are decoded. */
export function trustedRows(rows: number, bytes: number, fileSize: number): number | undefined {
  return bytes <= TRUSTED_RATIO * fileSize ? rows : undefined;
}

/** Arrays of this many bytes are quick to move, and small beside the host's memory. */
const BATCH_BYTES = 8 * 1024 * 1024;

export function rowsPerBatch(rowBytes: number, bytes = BATCH_BYTES): number {
  return Math.max(1, Math.floor(bytes / Math.max(rowBytes, 1)));
}
