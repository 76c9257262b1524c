// Finds the messages of an Arrow file or stream. apache-arrow decodes them. Its own readers would load and decompress every
// column, and believe every length.
import { Schema } from 'apache-arrow';
import { DictionaryBatch as StoredDictionary } from 'apache-arrow/fb/dictionary-batch';
import { Footer } from 'apache-arrow/fb/footer';
import { Message } from 'apache-arrow/fb/message';
import { MessageHeader } from 'apache-arrow/fb/message-header';
import { RecordBatch as StoredBatch } from 'apache-arrow/fb/record-batch';
import { Schema as StoredSchema } from 'apache-arrow/fb/schema';
import { DictionaryBatch, RecordBatch } from 'apache-arrow/ipc/metadata/message';
import { ByteBuffer } from 'flatbuffers';
import type { RandomAccessFile } from '../bytes/random-access.js';
import { badFile, cutShort } from '../errors.js';
import { MAX_BLOCK_BYTES, MAX_METADATA_BYTES } from '../limits.js';

export interface BatchMessage {
  readonly header: RecordBatch;
  readonly bodyOffset: number;
  readonly bodyLength: number;
  /** Only for a batch that holds a dictionary. */
  readonly dictionary?: DictionaryBatch;
}

export interface Messages {
  readonly format: 'arrow' | 'arrows';
  readonly schema: Schema;
  batches(): AsyncIterable<BatchMessage>;
  /** Adds up the rows that the batches promise, without reading their bodies. */
  countRows(): Promise<number>;
}

const SIGNATURE = 'ARROW1';
/** The footer's length, and the signature. */
const TAIL_BYTES = 4 + SIGNATURE.length;

/** Stops the decoding of damaged metadata, whose lists may seem to be endless or to contain themselves. */
class CheckedBytes extends ByteBuffer {
  #lookups = 0;

  override __vector_len(offset: number): number {
    const length = super.__vector_len(offset);
    if (length < 0 || length > this.capacity() || ++this.#lookups > this.capacity())
      throw new Error('a list in its metadata is too long');
    return length;
  }
}

export async function openMessages(file: RandomAccessFile): Promise<Messages> {
  const start = (await file.read(0, Math.min(file.size, SIGNATURE.length))).toString('latin1');
  if (start.startsWith('FEA1'))
    throw badFile(file.name, 'it is version 1 of Feather. Save it again with a current library.');
  return SIGNATURE.startsWith(start) ? openFile(file) : openStream(file);
}

async function openFile(file: RandomAccessFile): Promise<Messages> {
  const tail = file.size > TAIL_BYTES ? await file.read(file.size - TAIL_BYTES, TAIL_BYTES) : undefined;
  if (tail?.toString('latin1', 4) !== SIGNATURE) throw cutShort(file.name, "it lacks Arrow's footer");
  const length = tail.readInt32LE();
  const footer = Footer.getRootAsFooter(await readMetadata(file, file.size - TAIL_BYTES - length, length));
  const blocks = [
    ...Array.from({ length: footer.dictionariesLength() }, (_, index) => footer.dictionaries(index)),
    ...Array.from({ length: footer.recordBatchesLength() }, (_, index) => footer.recordBatches(index)),
  ];
  async function* all(): AsyncGenerator<Found> {
    for (const block of blocks) {
      const found = await readMessage(file, Number(block?.offset()));
      if (!found) throw new Error('its footer points to no message');
      yield found;
    }
  }
  return messagesOf('arrow', schemaOf(footer.schema(), footer.version()), all);
}

async function openStream(file: RandomAccessFile): Promise<Messages> {
  const first = await readMessage(file, 0);
  if (first?.message.headerType() !== MessageHeader.Schema)
    throw badFile(file.name, 'it is not Arrow: it starts with no schema.');
  async function* from(offset: number): AsyncGenerator<Found> {
    for (
      let found = await readMessage(file, offset);
      found;
      found = await readMessage(file, found.bodyOffset + found.bodyLength)
    )
      yield found;
  }
  const schema = schemaOf(first.message.header(new StoredSchema()), first.message.version());
  return messagesOf('arrows', schema, () => from(first.bodyOffset + first.bodyLength));
}

function messagesOf(format: Messages['format'], schema: Schema, all: () => AsyncIterable<Found>): Messages {
  return {
    format,
    schema,
    async *batches() {
      for await (const found of all()) {
        const batch = batchOf(found);
        checkedRows(batch.header.length);
        yield batch;
      }
    },
    async countRows() {
      let rows = 0;
      for await (const { message } of all())
        if (message.headerType() === MessageHeader.RecordBatch)
          rows += checkedRows(Number(message.header(new StoredBatch()).length()));
      return rows;
    },
  };
}

function checkedRows(rows: number): number {
  if (rows >= 0 && rows <= MAX_BLOCK_BYTES) return rows;
  throw new Error(`a batch promises ${rows} rows`);
}

function schemaOf(stored: StoredSchema | null, version: number): Schema {
  if (stored?.endianness() !== 0) throw new Error('it has no little-endian schema');
  return Schema.decode(stored, new Map(), version);
}

type Found = { readonly message: Message; readonly bodyOffset: number; readonly bodyLength: number };

/** A stream ends with a length of zero, or just ends. */
async function readMessage(file: RandomAccessFile, offset: number): Promise<Found | undefined> {
  if (offset === file.size) return undefined;
  let start = offset + 4;
  let length = (await file.readSoon(offset, 4)).readInt32LE();
  // Since Arrow 0.15, a -1 comes before the length.
  if (length === -1) [start, length] = [start + 4, (await file.readSoon(start, 4)).readInt32LE()];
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
  return new CheckedBytes(await file.readSoon(offset, length));
}

function batchOf({ message, ...body }: Found): BatchMessage {
  const [kind, version] = [message.headerType(), message.version()];
  if (kind === MessageHeader.RecordBatch)
    return { ...body, header: RecordBatch.decode(message.header(new StoredBatch()), version) };
  if (kind !== MessageHeader.DictionaryBatch)
    throw new Error(`it has a message of the type ${MessageHeader[kind]} among its batches`);
  const dictionary = DictionaryBatch.decode(message.header(new StoredDictionary()), version);
  return { ...body, header: dictionary.data, dictionary };
}
