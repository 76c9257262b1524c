// What stands between the public functions that write and the writers of the formats.
import type { BufferOf, Context, DType, Shape } from '@warpdock/core';
import { lengthOf, sizeOf, viewBytes } from '@warpdock/core/extend';
import type { RawType } from '../columns/type.js';
import type { Texts } from './texts.js';

export interface ByteReader {
  /** Fills `into` with the bytes from `offset` on. */
  read(into: Uint8Array, offset: number): Promise<void>;
}

export function readerOf(buffer: BufferOf<DType>): ByteReader {
  return {
    async read(into, offset) {
      await viewBytes(buffer)
        .subarray(offset, offset + into.length)
        .read({ into });
    },
  };
}

/** A writer reads its bytes once, in order. */
export interface SourceArray {
  readonly dtype: DType;
  readonly shape: Shape;
  readonly raw: ByteReader;
  /** Of the device that has it, if one does. */
  readonly context?: Context | undefined;
}

export const byteLengthOf = ({ dtype, shape }: SourceArray): number => lengthOf(shape) * sizeOf(dtype);

export interface Field {
  readonly name: string;
  readonly type: RawType;
}

/** A row is null if its flag is false, if its code is -1, or if it is a time that is NaN. */
export interface SourceColumn extends Field, SourceArray {
  readonly valid?: ByteReader | undefined;
  readonly texts?: Texts | undefined;
}

export interface SourceTable {
  readonly fields: readonly Field[];
  /** All the rows, if they are at hand. A table that is being read from a file lacks this. */
  readonly whole?: readonly SourceColumn[] | undefined;
  /** Some rows at a time, from the start. There is a part even if there are no rows, and each is good until the next. */
  parts(): AsyncIterable<readonly SourceColumn[]> | Iterable<readonly SourceColumn[]>;
}

export function tableOf(columns: readonly SourceColumn[]): SourceTable {
  return { fields: columns, whole: columns, parts: () => [columns] };
}
