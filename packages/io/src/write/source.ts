// What stands between the public functions that write and the writers of the formats.
import { type BufferOf, type Context, type DType, type Shape, WarpdockError } from '@warpdock/core';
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

/** For bytes that are made as they are read. Nothing is made before the first read, and nothing is kept after the last. */
class ChunkReader implements ByteReader {
  #rest: Uint8Array | undefined;

  constructor(
    private readonly chunks: AsyncGenerator<Uint8Array>,
    private readonly length: number,
  ) {}

  async read(into: Uint8Array, offset: number): Promise<void> {
    for (let done = 0; done < into.length; ) {
      const chunk = (await this.#next()) ?? changed();
      const count = Math.min(chunk.length, into.length - done);
      into.set(chunk.subarray(0, count), done);
      this.#rest = count < chunk.length ? chunk.subarray(count) : undefined;
      done += count;
    }
    if (offset + into.length === this.length && (await this.#next())) changed();
  }

  async close(): Promise<void> {
    await this.chunks.return(undefined);
  }

  async #next(): Promise<Uint8Array | undefined> {
    let chunk = this.#rest;
    while (!chunk?.length) {
      const { done, value } = await this.chunks.next();
      if (done) return undefined;
      chunk = value;
    }
    return chunk;
  }
}

/** Makes arrays of chunks for `use`, and ends those that it hasn't read to their end. */
export async function withChunks<T>(use: (arrayOf: ArrayMaker) => Promise<T>): Promise<T> {
  const readers: ChunkReader[] = [];
  try {
    return await use((dtype, shape, chunks) => {
      const raw = new ChunkReader(chunks, byteLengthOf({ dtype, shape }));
      readers.push(raw);
      return { dtype, shape, raw };
    });
  } finally {
    for (const reader of readers) await reader.close();
  }
}

export type ArrayMaker = (dtype: DType, shape: Shape, chunks: AsyncGenerator<Uint8Array>) => SourceArray;

export function changed(): never {
  throw new WarpdockError('ERR_FILE', 'A file changed while it was being converted.');
}

/** A writer reads its bytes once, in order. */
export interface SourceArray {
  readonly dtype: DType;
  readonly shape: Shape;
  readonly raw: ByteReader;
  /** Of the device that has it, if one does. */
  readonly context?: Context | undefined;
}

export const byteLengthOf = ({ dtype, shape }: Pick<SourceArray, 'dtype' | 'shape'>): number =>
  lengthOf(shape) * sizeOf(dtype);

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
  /** Whether the user has accepted that times and decimals are rounded, in a format that holds only numbers. */
  readonly mayRound?: boolean | undefined;
  /** Some rows at a time. There is a part even if there are no rows, and each is good until the next. */
  parts(): AsyncIterable<readonly SourceColumn[]> | Iterable<readonly SourceColumn[]>;
}

export function tableOf(columns: readonly SourceColumn[]): SourceTable {
  return { fields: columns, whole: columns, parts: () => [columns] };
}
