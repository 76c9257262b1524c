import { sizeOf } from '@warpdock/core/extend';
import { type Data, type Field, Type, Vector } from 'apache-arrow';
import type { RandomAccessFile } from '../bytes/random-access.js';
import { type Read, readAhead } from '../bytes/read-ahead.js';
import type { ByteSource } from '../bytes/source.js';
import { asDamage } from '../errors.js';
import { type Batch, isReadable, sliceColumn } from '../host/column.js';
import { type Contents, keepsBatches, type Request, trustedRows } from '../host/contents.js';
import { pickFields } from '../host/fields.js';
import { Assembler } from './buffers.js';
import { type ArrowField, columnOf, emptyBatch, fieldsOf } from './columns.js';
import { type Messages, openMessages } from './messages.js';
import { type Piece, piecesOf } from './pieces.js';

export async function openArrow(source: ByteSource, request: Request): Promise<Contents> {
  const file = await source.rest();
  try {
    const messages = await openMessages(file);
    const fields = pickFields(fieldsOf(messages.schema.fields, request), request);
    const isCollected = request.purpose === 'array' || request.purpose === 'table';
    const rows = isCollected ? await countRows(file, messages, fields) : undefined;
    return {
      format: messages.format,
      isArray: false,
      rows,
      batches: () => readBatches(file, messages, fields, request),
    };
  } catch (error) {
    throw asDamage(file.name, 'Arrow', error);
  }
}

/** There is no count if the schema doesn't say how large a row is, since the allocation couldn't be checked. */
async function countRows(
  file: RandomAccessFile,
  messages: Messages,
  fields: readonly ArrowField[],
): Promise<number | undefined> {
  let rowBytes = 0;
  for (const { type, width } of fields) {
    if (!type) continue;
    if (width === undefined || width < 0) return undefined;
    rowBytes += width * sizeOf(type.dtype);
  }
  const rows = await messages.countRows();
  return trustedRows(rows, rows * rowBytes, file.size);
}

async function* readBatches(
  file: RandomAccessFile,
  { schema, batches }: Messages,
  fields: readonly ArrowField[],
  request: Request,
): AsyncGenerator<Batch> {
  const picked = new Set(fields.map(({ path }) => path[0]));
  const wanted = new Set(fields.filter(({ type }) => type).map(({ path }) => path[0]));
  const wantedIds = new Set(schema.fields.filter((_, index) => wanted.has(index)).flatMap(dictionaryIds));
  async function* reads(): AsyncGenerator<Read<Piece>> {
    for await (const message of batches())
      if (!message.dictionary || wantedIds.has(message.dictionary.id))
        yield* piecesOf(file, message, schema, wanted);
  }
  const dictionaries = new Map<number, Vector>();
  // Of the batch that is being read, these are the columns that couldn't be cut.
  const whole: Batch['columns'][number][] = [];
  let isEmpty = true;
  try {
    for await (const { message, begin, end, columns } of readAhead(reads(), {
      isReused: !keepsBatches(request),
    })) {
      const { header, dictionary } = message;
      const arrays = columns.map((column, index) => {
        if (!column || !(dictionary || picked.has(index))) return undefined;
        const { stored, contents } = column;
        return new Assembler(stored, contents, dictionaries, schema.metadataVersion).visit(stored.type);
      });
      if (dictionary) {
        const earlier = dictionary.isDelta ? (dictionaries.get(dictionary.id)?.data ?? []) : [];
        dictionaries.set(dictionary.id, new Vector([...earlier, arrays[0] as Data]));
        continue;
      }
      isEmpty = false;
      const rows = end - begin;
      yield {
        rows,
        columns: fields.map((field, index) => {
          if (columns[field.path[0] as number]?.isCut) return columnOf(field, arrays, rows);
          if (begin === 0) whole[index] = columnOf(field, arrays, header.length);
          const column = whole[index] as Batch['columns'][number];
          return isReadable(column) && rows < header.length ? sliceColumn(column, begin, end) : column;
        }),
      };
    }
    if (isEmpty) yield emptyBatch(fields, schema);
  } catch (error) {
    throw asDamage(file.name, 'Arrow', error);
  }
}

function dictionaryIds({ type }: Field): number[] {
  return type.typeId === Type.Dictionary ? [type.id] : (type.children ?? []).flatMap(dictionaryIds);
}
