// A slice of rows is a row group. Kernels make and compress its pages, and this adds their headers and the footer.
import { WarpdockError } from '@warpdock/core';
import {
  checksumRanges,
  compressSnappy,
  encodePages,
  LONGEST_BOUND,
  PAGE_CONTENTS,
} from '@warpdock/kernels-decode';
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { serializeTCompactProtocol } from 'hyparquet-writer/src/thrift.js';
import { inSteps } from '../bytes/pace.js';
import { type Write, writeAll } from '../bytes/sink.js';
import { quote } from '../errors.js';
import { MAX_METADATA_BYTES, MAX_PAGE_VALUES } from '../limits.js';
import type { Progress } from '../options.js';
import { encodeSlices, intoTarget, type Staged } from '../write/encoder.js';
import { slicesOf } from '../write/slices.js';
import type { SourceTable } from '../write/source.js';
import { arrowNoteOf, elementsOf, type StoredField, type Struct, storedField } from './write-schema.js';

const SIGNATURE = Buffer.from('PAR1');
const GROUP = { rows: 2 ** 20, leastBytes: 2 ** 24, mostBytes: 2 ** 26, columnBytes: 2 ** 16 };

// The numbers of parquet.thrift, here and in the names of fields.
const [PLAIN, RLE, RLE_DICTIONARY] = [0, 3, 8];
const [DATA_PAGE, DICTIONARY_PAGE] = [0, 2];
const SNAPPY = 1;

interface Page {
  readonly contents: number;
  readonly values: number;
  readonly bytes: number;
  readonly stored: Uint8Array;
  readonly checksum: number;
}

interface Chunk {
  readonly pages: readonly Page[];
  readonly nulls: number;
  readonly least: Uint8Array | undefined;
  readonly most: Uint8Array | undefined;
}

export async function writeParquet(
  table: SourceTable,
  write: Write,
  onProgress: Progress | undefined,
): Promise<void> {
  const fields = table.fields.map(storedField);
  const long = fields.find(({ type }) => (type.rowShape[0] ?? 0) > MAX_PAGE_VALUES / 2);
  if (long) {
    const problem = `The lists of ${quote(long.name)} have more than the limit of ${MAX_PAGE_VALUES / 2} values for Parquet.`;
    throw new WarpdockError('ERR_SHAPE', `${problem} Write them as Arrow or .npy.`);
  }
  const bytes = Math.min(GROUP.mostBytes, Math.max(GROUP.leastBytes, fields.length * GROUP.columnBytes));
  const groups: Uint8Array[] = [];
  let [position, total, footerBytes] = [SIGNATURE.length, 0, 0];
  await write(SIGNATURE);
  await encodeSlices(
    slicesOf(table, { types: fields.map(({ type }) => type), bytes, rows: GROUP.rows, onProgress }),
    {
      encode: async (staged) => ({ rows: staged.rows, chunks: await encodeChunks(staged) }),
      async use({ rows, chunks }) {
        if (rows === 0) return;
        const { pieces, group, end } = await layOut(fields, chunks, rows, position);
        groups.push(group);
        [position, total, footerBytes] = [end, total + rows, footerBytes + group.length];
        if (footerBytes > 0.9 * MAX_METADATA_BYTES) {
          const problem = `After ${total} rows of ${fields.length} columns, Parquet's footer would pass the limit of ${MAX_METADATA_BYTES} bytes.`;
          throw new WarpdockError('ERR_RANGE', `${problem} Write several files, or Arrow.`);
        }
        await writeAll(write, pieces);
      },
    },
  );
  const footer = await footerOf(fields, total, groups);
  const length = Buffer.alloc(4);
  length.writeUInt32LE(footer.reduce((sum, piece) => sum + piece.length, 0));
  await writeAll(write, [...footer, length, SIGNATURE]);
}

async function encodeChunks({ memory, rows, source, columns }: Staged): Promise<Chunk[]> {
  const { on } = memory;
  const count = columns.shape[0] as number;
  const encode = async (room: number) => {
    const table = memory.empty('float64', [room, 3]);
    const result = await intoTarget(memory, 1.25 * source.length + 64 * count, (target) =>
      encodePages(source, columns, target, table, { rows, ...on }),
    );
    const chunks = await result.chunks.read(on);
    const pages = chunks.reduce((sum, cell, index) => (index % 4 === 0 ? sum + cell : sum), 0);
    return { ...result, chunks, table, pages };
  };
  const first = await encode(20 * count + 256);
  const { bytes, chunks, bounds, table, pages } =
    first.pages > (first.table.shape[0] as number) ? await encode(first.pages) : first;
  memory.free(source);

  const cells = await table.subarray(0, pages).read(on);
  const ranges = new Float64Array(2 * pages);
  for (let page = 0, at = 0; page < pages; at += cells[3 * page++ + 2] as number)
    ranges.set([at, cells[3 * page + 2] as number], 2 * page);
  const rangesOnHost = memory.upload(ranges, 'float64', [pages, 2]);
  const packed = await intoTarget(memory, 1.02 * bytes.length + 16 * pages, (target) =>
    compressSnappy(bytes, rangesOnHost, target, on),
  );
  const checksums = await memory.hold(checksumRanges(packed.bytes, packed.blocks, on)).read(on);
  const [stored, blocks, allBounds] = [
    await packed.bytes.read(on),
    await packed.blocks.read(on),
    await bounds.read(on),
  ];

  const pageAt = (page: number): Page => {
    const [contents = 0, values = 0, bytes = 0] = cells.subarray(3 * page, 3 * page + 3);
    const [from = 0, length = 0] = blocks.subarray(2 * page, 2 * page + 2);
    return {
      contents,
      values,
      bytes,
      stored: stored.subarray(from, from + length),
      checksum: (checksums[page] as number) | 0,
    };
  };
  const boundAt = (index: number, length: number): Uint8Array | undefined =>
    length < 0 ? undefined : allBounds.subarray(index * LONGEST_BOUND, index * LONGEST_BOUND + length);
  let page = 0;
  return Array.from({ length: count }, (_, index) => {
    const [length = 0, nulls = 0, least = 0, most = 0] = chunks.subarray(4 * index, 4 * index + 4);
    return {
      pages: Array.from({ length }, () => pageAt(page++)),
      nulls,
      least: boundAt(2 * index, least),
      most: boundAt(2 * index + 1, most),
    };
  });
}

const scratch = new ByteWriter();

function serialize(struct: Struct): Buffer {
  scratch.index = 0;
  serializeTCompactProtocol(scratch, struct);
  return Buffer.from(scratch.getBytes());
}

/** The start of a field that is a list of structs, and whose id is one more than the last. The structs follow it. */
function listField(length: number): Buffer {
  scratch.index = 0;
  scratch.appendUint8(0x19);
  scratch.appendUint8((Math.min(length, 15) << 4) | 12);
  if (length >= 15) scratch.appendVarInt(length);
  return Buffer.from(scratch.getBytes());
}

function headerOf({ contents, values, bytes, stored, checksum }: Page): Buffer {
  const isDictionary = contents === PAGE_CONTENTS.dictionary;
  const encoding = contents === PAGE_CONTENTS.indices ? RLE_DICTIONARY : PLAIN;
  return serialize({
    field_1: isDictionary ? DICTIONARY_PAGE : DATA_PAGE,
    field_2: bytes,
    field_3: stored.length,
    field_4: checksum,
    field_5: isDictionary ? undefined : { field_1: values, field_2: encoding, field_3: RLE, field_4: RLE },
    field_7: isDictionary ? { field_1: values, field_2: encoding } : undefined,
  });
}

/** Gives what goes into the file from `start` on, and the row group's entry in the footer. */
async function layOut(
  fields: readonly StoredField[],
  chunks: readonly Chunk[],
  rows: number,
  start: number,
): Promise<{ pieces: Uint8Array[]; group: Uint8Array; end: number }> {
  const pieces: Uint8Array[] = [];
  const entries: Uint8Array[] = [];
  let [position, groupBytes] = [start, 0];
  const addChunk = (index: number): void => {
    const { pages, nulls, least, most } = chunks[index] as Chunk;
    const { path, element } = fields[index] as StoredField;
    const first = position;
    let [values, bytes, firstData] = [0, 0, first];
    for (const page of pages) {
      const header = headerOf(page);
      pieces.push(header, page.stored);
      position += header.length + page.stored.length;
      bytes += header.length + page.bytes;
      if (page.contents === PAGE_CONTENTS.dictionary) firstData = position;
      else values += page.values;
    }
    groupBytes += bytes;
    const hasDictionary = firstData > first;
    const metadata = {
      field_1: element.field_1,
      field_2: hasDictionary ? [PLAIN, RLE, RLE_DICTIONARY] : [PLAIN, RLE],
      field_3: path,
      field_4: SNAPPY,
      field_5: BigInt(values),
      field_6: BigInt(bytes),
      field_7: BigInt(position - first),
      field_9: BigInt(firstData),
      field_11: hasDictionary ? BigInt(first) : undefined,
      field_12: { field_3: BigInt(nulls), field_5: most, field_6: least },
    };
    entries.push(serialize({ field_2: 0n, field_3: metadata }));
  };
  await inSteps(chunks.length, addChunk, 1);
  const rest = serialize({ field_1: BigInt(groupBytes), field_2: BigInt(rows) });
  return { pieces, group: Buffer.concat([listField(entries.length), ...entries, rest]), end: position };
}

/**
 * A footer is made in pieces, since all of it at once would take much memory and hold up the event loop. Thrift stores each
 * field's id as a step from the one before, so the fields after a list are numbered from 1 again.
 */
async function footerOf(
  fields: readonly StoredField[],
  rows: number,
  groups: readonly Uint8Array[],
): Promise<Uint8Array[]> {
  const withoutEnd = (struct: Struct): Buffer => serialize(struct).subarray(0, -1);
  const elements = [serialize({ field_4: 'schema', field_5: fields.length })];
  await inSteps(
    fields.length,
    (index) => elements.push(...elementsOf(fields[index] as StoredField).map(serialize)),
    1,
  );
  const note = await arrowNoteOf(fields);
  const [notes, writer, orders] = [
    note && [{ field_1: 'ARROW:schema', field_2: note }],
    'warpdock',
    fields.map(() => ({ field_1: {} })),
  ];
  return [
    withoutEnd({ field_1: 2 }),
    listField(elements.length),
    ...elements,
    withoutEnd({ field_1: BigInt(rows) }),
    listField(groups.length),
    ...groups,
    serialize({ field_1: notes, field_2: writer, field_3: orders }),
  ];
}
