// Where the buffers of Arrow's arrays lie: in a file, perhaps compressed, or in a program's memory.
import type { RandomAccessFile } from '../bytes/random-access.js';
import type { Codec } from '../device/unpack.js';

export type Stored =
  | Uint8Array
  | {
      readonly file: RandomAccessFile;
      readonly position: number;
      readonly length: number;
      readonly codec: Codec | undefined;
    };

export interface ArrowArray {
  readonly length: number;
  readonly hasNulls: boolean;
  /** The bit of its first element, in its bitmaps. */
  readonly firstBit: number;
  /** In the order of Arrow's format, with the validity bitmap first. */
  readonly buffers: readonly Stored[];
  readonly children: readonly ArrowArray[];
}

/** The arrays of a table's columns, or the one array of a dictionary. */
export interface ArrowBatch {
  readonly rows: number;
  readonly arrays: readonly ArrowArray[];
  readonly dictionary?: { readonly id: number; readonly isDelta: boolean } | undefined;
}
