import {
  CompressionType,
  type Data,
  type DataType,
  type Field,
  type Schema,
  Type,
  Vector,
} from 'apache-arrow';
import type { BufferRegion } from 'apache-arrow/ipc/metadata/message';
import { VectorLoader } from 'apache-arrow/visitor/vectorloader';
import { decompressZstd } from 'hyparquet-compressors';
import type { RandomAccessFile } from '../bytes/random-access.js';
import type { ByteSource } from '../bytes/source.js';
import { loadLz4 } from '../dependencies.js';
import { asDamage, badFile } from '../errors.js';
import type { Batch } from '../host/column.js';
import type { Contents, Request } from '../host/contents.js';
import { pickFields } from '../host/fields.js';
import { MAX_BLOCK_BYTES } from '../limits.js';
import { type ArrowField, batchOf, emptyBatch, fieldsOf } from './columns.js';
import { type BatchMessage, type Messages, openMessages } from './messages.js';

/** A compressed buffer starts with its whole length, or with -1 if compressing didn't help. */
const PREFIX_BYTES = 8;

export async function openArrow(source: ByteSource, request: Request): Promise<Contents> {
  const file = await source.rest();
  try {
    const messages = await openMessages(file);
    const fields = pickFields(fieldsOf(messages.schema.fields, request), request);
    return { format: messages.format, isArray: false, batches: () => readBatches(file, messages, fields) };
  } catch (error) {
    throw asDamage(file.name, 'Arrow', error);
  }
}

async function* readBatches(
  file: RandomAccessFile,
  { schema, batches }: Messages,
  fields: readonly ArrowField[],
): AsyncGenerator<Batch> {
  const wanted = new Set(fields.filter(({ type }) => type).map(({ path }) => path[0]));
  const wantedIds = new Set(schema.fields.filter((_, index) => wanted.has(index)).flatMap(dictionaryIds));
  const dictionaries = new Map<number, Vector>();
  let isEmpty = true;
  try {
    for await (const message of batches) {
      const loader = new BufferLoader(file, message, dictionaries, schema);
      const { header, dictionary } = message;
      if (!(header.length >= 0 && header.length <= MAX_BLOCK_BYTES))
        throw new Error(`a batch promises ${header.length} rows`);
      if (!dictionary) {
        isEmpty = false;
        yield batchOf(
          fields,
          schema.fields.map(({ type }, index) => loader.load(type, wanted.has(index))),
          header.length,
        );
      } else if (wantedIds.has(dictionary.id)) {
        const earlier = dictionary.isDelta ? (dictionaries.get(dictionary.id)?.data ?? []) : [];
        dictionaries.set(
          dictionary.id,
          new Vector([...earlier, loader.load(schema.dictionaries.get(dictionary.id) as DataType, true)]),
        );
      }
    }
    if (isEmpty) yield emptyBatch(fields, schema);
  } catch (error) {
    throw asDamage(file.name, 'Arrow', error);
  }
}

function dictionaryIds({ type }: Field): number[] {
  return type.typeId === Type.Dictionary ? [type.id] : (type.children ?? []).flatMap(dictionaryIds);
}

/** Reads each buffer straight from the file, and only for the columns that are wanted. */
class BufferLoader extends VectorLoader {
  #isWanted = false;

  constructor(
    private readonly file: RandomAccessFile,
    private readonly message: BatchMessage,
    dictionaries: Map<number, Vector>,
    schema: Schema,
  ) {
    const { nodes, buffers, variadicBufferCounts } = message.header;
    if (variadicBufferCounts.some((count) => count > buffers.length))
      throw new Error('a column promises more buffers than its batch has');
    super(new Uint8Array(0), nodes, buffers, dictionaries, schema.metadataVersion, variadicBufferCounts);
  }

  load(type: DataType, isWanted: boolean): Data {
    this.#isWanted = isWanted;
    return this.visit(type);
  }

  protected override readData(
    _type: DataType,
    { offset, length }: BufferRegion = this.nextBufferRange(),
  ): Uint8Array {
    const { bodyOffset, bodyLength, header } = this.message;
    if (!this.#isWanted || length === 0) return new Uint8Array(0);
    if (offset < 0 || offset + length > bodyLength) throw new Error('a buffer lies outside its batch');
    const stored = this.file.readSync(bodyOffset + offset, this.#limited(length));
    if (!header.compression) return stored;
    const size = this.#limited(Number(stored.readBigInt64LE()));
    const packed = stored.subarray(PREFIX_BYTES);
    if (size === -1 || size === 0) return packed.subarray(0, size === 0 ? 0 : undefined);
    const bytes =
      header.compression.type === CompressionType.ZSTD
        ? decompressZstd(packed)
        : loadLz4().decompressFrameSync(packed);
    if (bytes.length !== size) throw new Error("a buffer doesn't have the length that it promises");
    // A typed array can't start at an odd place, where zstd's result may.
    return bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
  }

  #limited(bytes: number): number {
    if (bytes <= MAX_BLOCK_BYTES) return bytes;
    throw badFile(
      this.file.name,
      `a buffer has ${bytes} bytes, and the limit is ${MAX_BLOCK_BYTES}. Save it in smaller batches.`,
    );
  }
}
