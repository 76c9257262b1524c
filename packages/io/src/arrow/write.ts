import type { DType } from '@warpdock/core';
import * as arrow from 'apache-arrow';
import type { Write } from '../bytes/sink.js';
import type { Labels, TypedColumn } from '../device/download.js';
import { numbersOf } from '../host/values.js';

/** Arrow has no bfloat16. A float32 holds one exactly. */
const TYPES: Record<DType, () => arrow.DataType> = {
  bool: () => new arrow.Bool(),
  int8: () => new arrow.Int8(),
  uint8: () => new arrow.Uint8(),
  int16: () => new arrow.Int16(),
  uint16: () => new arrow.Uint16(),
  int32: () => new arrow.Int32(),
  uint32: () => new arrow.Uint32(),
  int64: () => new arrow.Int64(),
  uint64: () => new arrow.Uint64(),
  float16: () => new arrow.Float16(),
  bfloat16: () => new arrow.Float32(),
  float32: () => new arrow.Float32(),
  float64: () => new arrow.Float64(),
};

/** Text is a dictionary column, and lists have a fixed size. */
async function* recordBatchesOf(
  batches: AsyncIterable<readonly TypedColumn[]>,
): AsyncGenerator<arrow.RecordBatch> {
  const dictionaries = new Map<Labels, arrow.Vector>();
  let schema: arrow.Schema | undefined;
  for await (const columns of batches) {
    schema ??= new arrow.Schema(
      columns.map((column, index) => new arrow.Field(column.name, typeOf(column, index), true)),
    );
    const { fields } = schema;
    const children = columns.map((column, index) => {
      const { labels } = column.type;
      if (labels && !dictionaries.has(labels))
        dictionaries.set(labels, arrow.vectorFromArray(labels.texts, new arrow.Utf8()));
      return dataOf(column, fields[index]?.type, labels && dictionaries.get(labels));
    });
    yield new arrow.RecordBatch(
      schema,
      arrow.makeData({ type: new arrow.Struct(fields), length: columns[0]?.rows ?? 0, children }),
    );
  }
}

export async function tableOf(batches: AsyncIterable<readonly TypedColumn[]>): Promise<arrow.Table> {
  const all: arrow.RecordBatch[] = [];
  for await (const batch of recordBatchesOf(batches)) all.push(batch);
  return new arrow.Table(all);
}

/** Keeps what the writer gives, so that each batch is written out before the next is made. */
class Pending extends arrow.AsyncByteQueue {
  readonly chunks: Uint8Array[] = [];

  override write(chunk: Uint8Array): undefined {
    this.chunks.push(chunk);
  }
}

export async function writeArrow(
  format: 'arrow' | 'arrows',
  batches: AsyncIterable<readonly TypedColumn[]>,
  write: Write,
): Promise<void> {
  const pending = new Pending();
  const writer = (
    format === 'arrow' ? new arrow.RecordBatchFileWriter() : new arrow.RecordBatchStreamWriter()
  ).reset(pending);
  for await (const batch of recordBatchesOf(batches)) {
    writer.write(batch);
    await write(Buffer.concat(pending.chunks.splice(0)));
  }
  writer.finish();
  await write(Buffer.concat(pending.chunks));
}

function typeOf({ type: { dtype, rowShape, labels, isTime } }: TypedColumn, id: number): arrow.DataType {
  if (labels) return new arrow.Dictionary(new arrow.Utf8(), new arrow.Int32(), id);
  const item = isTime ? new arrow.TimestampMillisecond('UTC') : TYPES[dtype]();
  return rowShape.length === 0
    ? item
    : new arrow.FixedSizeList(rowShape[0] as number, new arrow.Field('item', item, true));
}

function dataOf(column: TypedColumn, type: arrow.DataType, dictionary: arrow.Vector | undefined): arrow.Data {
  const { rows, values, valid } = column;
  const { dtype } = column.type;
  const nulls = valid
    ? { nullBitmap: packed(valid), nullCount: valid.filter((flag) => !flag).length }
    : { nullCount: 0 };
  const stored =
    dtype === 'bool'
      ? packed(values as Uint8Array)
      : dtype === 'bfloat16'
        ? new Float32Array(numbersOf(dtype, values) as Float64Array)
        : values;
  // A null's code of -1 would be an index outside the dictionary.
  const data = dictionary ? (values as Int32Array).map((code) => Math.max(code, 0)) : stored;
  if (!arrow.DataType.isFixedSizeList(type))
    return arrow.makeData({ type, length: rows, data, dictionary, ...nulls } as never);
  const child = arrow.makeData({ type: type.valueType, length: values.length, nullCount: 0, data });
  return arrow.makeData({ type, length: rows, child, ...nulls });
}

function packed(flags: Uint8Array): Uint8Array {
  const bits = new Uint8Array(Math.ceil(flags.length / 8));
  for (let index = 0; index < flags.length; index++)
    if (flags[index]) bits[index >>> 3] = (bits[index >>> 3] as number) | (1 << (index & 7));
  return bits;
}
