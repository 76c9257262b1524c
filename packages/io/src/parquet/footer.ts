import type { FileMetaData } from 'hyparquet';
import { parquetMetadata } from 'hyparquet/src/metadata.js';
import { pace } from '../bytes/pace.js';
import type { RandomAccessFile } from '../bytes/random-access.js';
import { badFile, cutShort } from '../errors.js';
import { MAX_METADATA_BYTES } from '../limits.js';
import { ThriftReader } from './thrift.js';

const SIGNATURE = 'PAR1';
/** The footer's length, and the signature. */
const TAIL_BYTES = 8;
/** Most footers come whole with a first read of this size. */
const FIRST_READ_BYTES = 8192;

/** One column of one row group. Types and codecs have Parquet's own numbers. */
export interface Chunk {
  type: number;
  codec: number;
  values: number;
  bytes: number;
  storedBytes: number;
  dataPosition: number;
  dictionaryPosition: number;
  /** Where its statistics are in the footer, or -1. */
  statisticsAt: number;
}

export interface RowGroup {
  readonly rows: number;
  readonly chunks: readonly Chunk[];
}

export interface Footer {
  readonly bytes: Buffer;
  readonly rows: number;
  readonly groups: readonly RowGroup[];
  /** A whole footer with the same schema and notes, and no rows. Files of one table often have equal ones. */
  readonly outline: Buffer;
}

export async function readFooter(file: RandomAccessFile): Promise<Footer> {
  const bytes = await footerBytes(file);
  const reader = new ThriftReader(bytes);
  const groups: RowGroup[] = [];
  const outline: Uint8Array[] = [];
  let [rows, copied] = [0, 0];
  const replace = (start: number, byte: number): void => {
    outline.push(bytes.subarray(copied, start), Uint8Array.of(byte));
    copied = reader.at;
  };
  // The numbers are the ids of the fields in parquet.thrift.
  for (let id = reader.nextField(0); id !== 0; id = reader.nextField(id)) {
    const start = reader.at;
    if (id === 3) {
      rows = reader.integer();
      replace(start, 0);
    } else if (id === 4) {
      for (let left = reader.list(); left > 0; left--) {
        groups.push(readRowGroup(reader));
        if (pace.isDue) await pace.pause();
      }
      // An empty list of structs.
      replace(start, 12);
    } else reader.skip();
  }
  return { bytes, rows, groups, outline: Buffer.concat([...outline, bytes.subarray(copied, reader.at)]) };
}

export function parseOutline(outline: Buffer): FileMetaData {
  const whole = new Uint8Array(outline.length + TAIL_BYTES);
  whole.set(outline);
  const tail = Buffer.from(whole.buffer, outline.length);
  tail.write(SIGNATURE, tail.writeUInt32LE(outline.length), 'latin1');
  return parquetMetadata(whole.buffer, { geoparquet: false });
}

async function footerBytes(file: RandomAccessFile): Promise<Buffer> {
  const { name, size } = file;
  const tail = await file.read(Math.max(0, size - FIRST_READ_BYTES), Math.min(size, FIRST_READ_BYTES));
  if (size <= TAIL_BYTES || tail.toString('latin1', tail.length - 4) !== SIGNATURE) {
    const start = (await file.read(0, Math.min(size, SIGNATURE.length))).toString('latin1');
    if (start === 'PARE') throw badFile(name, 'it is encrypted.');
    if (!SIGNATURE.startsWith(start))
      throw badFile(name, 'it is not a Parquet file: it lacks the signature.');
    throw cutShort(name, "it lacks Parquet's footer");
  }
  const length = tail.readUInt32LE(tail.length - TAIL_BYTES) + TAIL_BYTES;
  if (length > Math.min(size, MAX_METADATA_BYTES))
    throw badFile(
      name,
      `it is damaged: its footer promises ${length} bytes, in a file of ${size} and with a limit of ${MAX_METADATA_BYTES}.`,
    );
  return (length <= tail.length ? tail.subarray(-length) : await file.read(size - length, length)).subarray(
    0,
    -TAIL_BYTES,
  );
}

function readRowGroup(reader: ThriftReader): RowGroup {
  const chunks: Chunk[] = [];
  let rows = -1;
  for (let id = reader.nextField(0); id !== 0; id = reader.nextField(id)) {
    if (id === 1) for (let left = reader.list(); left > 0; left--) chunks.push(readChunk(reader));
    else if (id === 3) rows = reader.integer();
    else reader.skip();
  }
  if (!(Number.isSafeInteger(rows) && rows >= 0))
    throw new Error("a row group doesn't say how many rows it has");
  return { rows, chunks };
}

function readChunk(reader: ThriftReader): Chunk {
  const chunk = {
    type: -1,
    codec: -1,
    values: -1,
    bytes: -1,
    storedBytes: -1,
    dataPosition: 0,
    dictionaryPosition: 0,
    statisticsAt: -1,
  };
  for (let outer = reader.nextField(0); outer !== 0; outer = reader.nextField(outer)) {
    if (outer !== 3) {
      reader.skip();
      continue;
    }
    for (let id = reader.nextField(0); id !== 0; id = reader.nextField(id)) {
      if (id === 12) chunk.statisticsAt = reader.at;
      if (id === 1) chunk.type = reader.integer();
      else if (id === 4) chunk.codec = reader.integer();
      else if (id === 5) chunk.values = reader.integer();
      else if (id === 6) chunk.bytes = reader.integer();
      else if (id === 7) chunk.storedBytes = reader.integer();
      else if (id === 9) chunk.dataPosition = reader.integer();
      else if (id === 11) chunk.dictionaryPosition = reader.integer();
      else reader.skip();
    }
  }
  return chunk;
}

/** Where a chunk's first page starts. A position of 0 stands for none. */
export function startOf({ dictionaryPosition, dataPosition }: Chunk): number {
  return Math.min(dictionaryPosition || Infinity, dataPosition || Infinity);
}
