// Finds the messages of an Arrow file or stream. apache-arrow's own readers would load and decompress every column, and believe
// every length.
import { DictionaryBatch } from 'apache-arrow/fb/dictionary-batch';
import { Footer } from 'apache-arrow/fb/footer';
import { Message } from 'apache-arrow/fb/message';
import { MessageHeader } from 'apache-arrow/fb/message-header';
import { MetadataVersion } from 'apache-arrow/fb/metadata-version';
import { RecordBatch } from 'apache-arrow/fb/record-batch';
import { Schema as StoredSchema } from 'apache-arrow/fb/schema';
import type { ByteBuffer } from 'flatbuffers';
import type { RandomAccessFile } from '../bytes/random-access.js';
import { badFile, cutShort } from '../errors.js';
import { MAX_BLOCK_BYTES, MAX_METADATA_BYTES } from '../limits.js';
import type { ArrowArray, ArrowBatch, Stored } from './arrays.js';
import {
  type ArrowField,
  type ArrowType,
  CheckedBytes,
  DICTIONARY,
  type Schema,
  schemaOf,
  Type,
} from './schema.js';

export interface Messages {
  readonly format: 'arrow' | 'arrows';
  readonly schema: Schema;
  batches(): AsyncIterable<ArrowBatch>;
}

type Found = { readonly message: Message; readonly bodyOffset: number; readonly bodyLength: number };

const SIGNATURE = 'ARROW1';
/** The footer's length, and the signature. */
const TAIL_BYTES = 4 + SIGNATURE.length;
/** In the order of Arrow's numbers. */
const CODECS = ['lz4Frame', 'zstd'] as const;

/** The buffers of each type that doesn't have two. */
const BUFFER_COUNTS = new Map<number, number>([
  ...[Type.Null, Type.RunEndEncoded].map((type) => [type, 0] as const),
  ...[Type.Struct_, Type.FixedSizeList].map((type) => [type, 1] as const),
  ...[Type.Binary, Type.Utf8, Type.LargeBinary, Type.LargeUtf8, Type.ListView, Type.LargeListView].map(
    (type) => [type, 3] as const,
  ),
]);

export async function openMessages(file: RandomAccessFile): Promise<Messages> {
  const start = (await file.read(0, Math.min(file.size, SIGNATURE.length))).toString('latin1');
  if (start.startsWith('FEA1'))
    throw badFile(file.name, 'it is version 1 of Feather. Save it again with a current library.');
  const isFile = SIGNATURE.startsWith(start);
  const { schema, all } = await (isFile ? openFile(file) : openStream(file));
  const dictionaries = new Map(dictionaryTypes(schema.fields));
  async function* batches(): AsyncGenerator<ArrowBatch> {
    for await (const found of all()) yield batchOf(file, found, schema, dictionaries);
  }
  return { format: isFile ? 'arrow' : 'arrows', schema, batches };
}

async function openFile(file: RandomAccessFile): Promise<{ schema: Schema; all(): AsyncIterable<Found> }> {
  const tail = file.size > TAIL_BYTES ? await file.read(file.size - TAIL_BYTES, TAIL_BYTES) : undefined;
  if (tail?.toString('latin1', 4) !== SIGNATURE) throw cutShort(file.name, "it lacks Arrow's footer");
  const length = tail.readInt32LE();
  const footer = Footer.getRootAsFooter(await readMetadata(file, file.size - TAIL_BYTES - length, length));
  const offsets = [
    ...Array.from({ length: footer.dictionariesLength() }, (_, index) =>
      Number(footer.dictionaries(index)?.offset()),
    ),
    ...Array.from({ length: footer.recordBatchesLength() }, (_, index) =>
      Number(footer.recordBatches(index)?.offset()),
    ),
  ];
  async function* all(): AsyncGenerator<Found> {
    for (const offset of offsets) {
      const found = await readMessage(file, offset);
      if (!found) throw new Error('its footer points to no message');
      yield found;
    }
  }
  return { schema: schemaOf(footer.schema()), all };
}

async function openStream(file: RandomAccessFile): Promise<{ schema: Schema; all(): AsyncIterable<Found> }> {
  const first = await readMessage(file, 0);
  if (first?.message.headerType() !== MessageHeader.Schema)
    throw badFile(file.name, 'it is not Arrow: it starts with no schema.');
  const after = ({ bodyOffset, bodyLength }: Found): Promise<Found | undefined> =>
    readMessage(file, bodyOffset + bodyLength);
  async function* all(): AsyncGenerator<Found> {
    for (let found = await after(first as Found); found; found = await after(found)) yield found;
  }
  return { schema: schemaOf(first.message.header(new StoredSchema())), all };
}

/** A stream ends with a length of zero, or just ends. */
async function readMessage(file: RandomAccessFile, offset: number): Promise<Found | undefined> {
  if (offset === file.size) return undefined;
  let [start, length] = [offset + 4, file.readInteger(offset, 4)];
  // Since Arrow 0.15, a -1 comes before the length.
  if (length === -1) [start, length] = [start + 4, file.readInteger(start, 4)];
  if (length === 0) return undefined;
  const message = Message.getRootAsMessage(await readMetadata(file, start, length));
  const found = { message, bodyOffset: start + length, bodyLength: Number(message.bodyLength()) };
  file.checkRange(found.bodyOffset, found.bodyLength);
  return found;
}

async function readMetadata(file: RandomAccessFile, offset: number, length: number): Promise<ByteBuffer> {
  if (length > MAX_METADATA_BYTES)
    throw badFile(
      file.name,
      `it is damaged, or not Arrow: it promises ${length} bytes of metadata, and the limit is ${MAX_METADATA_BYTES}.`,
    );
  return new CheckedBytes(await file.read(offset, length));
}

function dictionaryTypes(fields: readonly ArrowField[]): [number, ArrowType][] {
  return fields.flatMap(({ type: { id, dictionary, children } }): [number, ArrowType][] =>
    dictionary
      ? [[id as number, dictionary], ...dictionaryTypes(dictionary.children ?? [])]
      : dictionaryTypes(children ?? []),
  );
}

function batchOf(
  file: RandomAccessFile,
  found: Found,
  schema: Schema,
  dictionaries: ReadonlyMap<number, ArrowType>,
): ArrowBatch {
  const { message } = found;
  const kind = message.headerType();
  if (kind === MessageHeader.RecordBatch)
    return arraysOf(
      file,
      found,
      message.header(new RecordBatch()),
      schema.fields.map(({ type }) => type),
    );
  if (kind !== MessageHeader.DictionaryBatch)
    throw new Error(`it has a message of the type ${MessageHeader[kind]} among its batches`);
  const stored: DictionaryBatch = message.header(new DictionaryBatch());
  const dictionary = { id: Number(stored.id()), isDelta: stored.isDelta() };
  const type = dictionaries.get(dictionary.id);
  if (!type) throw new Error('it has a dictionary that no column uses');
  return { ...arraysOf(file, found, stored.data() as RecordBatch, [type]), dictionary };
}

/** Gives the next pair of int64 in one of a batch's lists. The generated accessors make bigints, which takes ten times as long. */
function pairsIn({ bb, bb_pos: table }: RecordBatch, field: number): () => [number, number] {
  const bytes = bb as ByteBuffer;
  const offset = bytes.__offset(table, field);
  let [at, left] = offset ? [bytes.__vector(table + offset), bytes.__vector_len(table + offset)] : [0, 0];
  const next = (): number => {
    at += 8;
    return bytes.readUint32(at - 8) + 2 ** 32 * bytes.readInt32(at - 4);
  };
  return () => {
    if (left-- <= 0) throw new Error('a column promises more buffers than its batch has');
    return [next(), next()];
  };
}

function arraysOf(
  file: RandomAccessFile,
  { message, bodyOffset, bodyLength }: Found,
  batch: RecordBatch,
  types: readonly ArrowType[],
): ArrowBatch {
  const rows = Number(batch.length());
  if (!(rows >= 0 && rows <= MAX_BLOCK_BYTES)) throw new Error(`a batch promises ${rows} rows`);
  const compression = batch.compression();
  const codec = compression ? CODECS[compression.codec()] : undefined;
  if (compression && !codec) throw new Error('its compression is unknown');
  const [nextNode, nextBuffer] = [pairsIn(batch, 6), pairsIn(batch, 8)];
  let views = 0;

  const countBuffers = ({ typeId, mode }: ArrowType): number => {
    if (typeId === Type.Utf8View || typeId === Type.BinaryView)
      return 2 + Number(batch.variadicBufferCounts(views++));
    if (typeId === Type.Union) return (mode ? 2 : 1) + +(message.version() < MetadataVersion.V5);
    if (typeId > Type.LargeListView) throw new Error('it has a type that is unknown');
    return BUFFER_COUNTS.get(typeId) ?? 2;
  };
  const arrayOf = (type: ArrowType): ArrowArray => {
    const [length, nulls] = nextNode();
    const buffers: Stored[] = [];
    for (let left = countBuffers(type); left > 0; left--) {
      const [offset, bytes] = nextBuffer();
      if (bytes !== 0 && !(offset >= 0 && bytes > 0 && offset + bytes <= bodyLength))
        throw new Error('a buffer lies outside its batch');
      buffers.push({ file, position: bodyOffset + (bytes && offset), length: bytes, codec });
    }
    if (length < 0) throw new Error('a column promises fewer than no rows');
    const children =
      type.typeId === DICTIONARY ? [] : (type.children ?? []).map((child) => arrayOf(child.type));
    return { length, hasNulls: nulls !== 0, firstBit: 0, buffers, children };
  };
  return { rows, arrays: types.map(arrayOf) };
}
