// Reads the buffers of the wanted columns. A large batch comes in pieces of rows, as far as its columns can be cut.
import { CompressionType, type DataType, type Schema } from 'apache-arrow';
import type { BufferRegion } from 'apache-arrow/ipc/metadata/message';
import { decompressZstd } from 'hyparquet-compressors';
import type { RandomAccessFile } from '../bytes/random-access.js';
import { READ_BYTES, type Read } from '../bytes/read-ahead.js';
import type { Scratch } from '../bytes/scratch.js';
import { loadLz4 } from '../dependencies.js';
import { badFile } from '../errors.js';
import { rowsPerBatch } from '../host/contents.js';
import { bufferOf } from '../host/values.js';
import { MAX_BLOCK_BYTES } from '../limits.js';
import { cutColumn, rowBitsOf, type StoredColumn, Surveyor } from './buffers.js';
import type { BatchMessage } from './messages.js';

export interface LoadedColumn {
  readonly stored: StoredColumn;
  /** Of each buffer. There are none if the column isn't wanted. */
  readonly contents: readonly Uint8Array[];
  /** Whether it has the piece's rows only. Otherwise it has the whole batch's, and comes only with the first piece. */
  readonly isCut: boolean;
}

export interface Piece {
  readonly message: BatchMessage;
  readonly begin: number;
  readonly end: number;
  readonly columns: readonly (LoadedColumn | undefined)[];
}

/** A compressed buffer starts with its whole length, or with -1 if compressing didn't help. */
const PREFIX_BYTES = 8;
/** A piece of a wide table has about this much of each column, so that its reads aren't tiny. */
const COLUMN_BYTES = 256 * 1024;

/** `wanted` has the places of columns in the schema. A dictionary's batch has one column, which is always read whole. */
export function* piecesOf(
  file: RandomAccessFile,
  message: BatchMessage,
  schema: Schema,
  wanted: ReadonlySet<number | undefined>,
): Generator<Read<Piece>> {
  const { header, dictionary } = message;
  const rows = header.length;
  const surveyor = new Surveyor(header, schema.metadataVersion);
  const types = dictionary
    ? [schema.dictionaries.get(dictionary.id) as DataType]
    : schema.fields.map(({ type }) => type);
  const columns = types.map((type, index) => {
    const stored = surveyor.next(type);
    if (!dictionary && !wanted.has(index)) return { stored: { ...stored, buffers: [] } };
    for (const region of stored.buffers) checkRegion(file, message, region);
    return { stored, rowBits: dictionary || header.compression ? undefined : rowBitsOf(stored, rows) };
  });
  const cuttable = columns.flatMap(({ rowBits }) => (rowBits ? [sum(rowBits) / 8] : []));
  const pieceBytes = Math.max(Math.min(cuttable.length, 2) * READ_BYTES, cuttable.length * COLUMN_BYTES);
  const step = cuttable.length > 0 ? roundUp(rowsPerBatch(sum(cuttable), pieceBytes)) : rows;

  let done = 0;
  do {
    const [begin, end] = [done, Math.min(rows, done + step)];
    const parts = columns.map(({ stored, rowBits }): Part | undefined => {
      if (rowBits) return { stored: cutColumn(stored, rowBits, begin, end), isCut: true };
      return begin === 0 ? { stored, isCut: false } : undefined;
    });
    // The size of compressed values isn't known until they are read, so each one is taken to be 8 bytes.
    const values = header.compression ? sum(parts.map(valuesIn)) : 0;
    yield {
      bytes: Math.max(sum(parts.map(bytesIn)), 8 * values),
      start: async (scratch) => ({ message, begin, end, columns: await load(file, message, parts, scratch) }),
    };
    done = end;
  } while (done < rows);
}

type Part = Omit<LoadedColumn, 'contents'>;

const sum = (numbers: readonly number[]): number => numbers.reduce((total, number) => total + number, 0);
/** Bitmaps are cut at whole bytes, and typed arrays start at multiples of their element's size. */
const roundUp = (count: number): number => 8 * Math.ceil(count / 8);
const bytesIn = (part: Part | undefined): number =>
  sum(part?.stored.buffers.map(({ length }) => roundUp(length)) ?? []);
const valuesIn = (part: Part | undefined): number =>
  part?.stored.buffers.length ? sum(part.stored.nodes.map(({ length }) => length)) : 0;

function checkRegion(file: RandomAccessFile, message: BatchMessage, { offset, length }: BufferRegion): void {
  if (length === 0) return;
  if (offset < 0 || offset + length > message.bodyLength) throw new Error('a buffer lies outside its batch');
  file.checkRange(message.bodyOffset + offset, limited(file, length));
}

function limited(file: RandomAccessFile, bytes: number): number {
  if (bytes <= MAX_BLOCK_BYTES) return bytes;
  throw badFile(
    file.name,
    `a buffer has ${bytes} bytes, and the limit is ${MAX_BLOCK_BYTES}. Save it in smaller batches.`,
  );
}

/** Columns that aren't cut outlive their piece, so they get memory of their own. */
function load(
  file: RandomAccessFile,
  { bodyOffset, header: { compression } }: BatchMessage,
  parts: readonly (Part | undefined)[],
  scratch: Scratch,
): Promise<(LoadedColumn | undefined)[]> {
  const memory = scratch.bytes(sum(parts.filter((part) => part?.isCut).map(bytesIn)));
  let used = 0;
  const read = async ({ offset, length }: BufferRegion, isCut: boolean): Promise<Uint8Array> => {
    const bytes = isCut ? memory.subarray(used, used + length) : Buffer.allocUnsafeSlow(length);
    if (isCut) used += roundUp(length);
    if (length === 0) return bytes;
    await file.fillSoon(bytes, bodyOffset + offset);
    return compression ? decompress(file, bufferOf(bytes), compression.type) : bytes;
  };
  return Promise.all(
    parts.map(
      async (part) =>
        part && {
          ...part,
          contents: await Promise.all(part.stored.buffers.map((region) => read(region, part.isCut))),
        },
    ),
  );
}

async function decompress(
  file: RandomAccessFile,
  stored: Buffer,
  type: CompressionType,
): Promise<Uint8Array> {
  const size = limited(file, Number(stored.readBigInt64LE()));
  const packed = stored.subarray(PREFIX_BYTES);
  if (size === -1 || size === 0) return packed.subarray(0, size === 0 ? 0 : undefined);
  const bytes =
    type === CompressionType.ZSTD ? decompressZstd(packed) : await loadLz4().decompressFrame(packed);
  if (bytes.length !== size) throw new Error("a buffer doesn't have the length that it promises");
  // A typed array can't start at an odd place, where zstd's result may.
  return bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
}
