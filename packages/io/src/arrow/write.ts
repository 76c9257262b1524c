import type { DType } from '@warpdock/core';
import * as arrow from 'apache-arrow';
import { inSteps } from '../bytes/pace.js';
import { type Write, writeAll } from '../bytes/sink.js';
import type { PackedTexts } from '../columns/labels.js';
import { type RawType, tickOf } from '../columns/type.js';
import { viewAs } from '../host/values.js';
import type { Progress } from '../options.js';
import { timeType, widthOf } from '../write/retype.js';
import { type SliceColumn, slicesOf } from '../write/slices.js';
import type { Field, SourceTable } from '../write/source.js';
import { gatherTexts, type Texts } from '../write/texts.js';

const BATCH_BYTES = 2 ** 25;

const NUMBERS: Record<DType, () => arrow.DataType> = {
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

const UNITS = {
  s: arrow.TimeUnit.SECOND,
  ms: arrow.TimeUnit.MILLISECOND,
  us: arrow.TimeUnit.MICROSECOND,
  ns: arrow.TimeUnit.NANOSECOND,
};

/** Arrow has no bfloat16, and a float32 holds one exactly. Few readers know decimals of less than 128 bits. */
function storedType(type: RawType): RawType {
  const { dtype, meaning, words = 1 } = type;
  if (meaning.kind === 'decimal') return { ...type, words: Math.max(words, meaning.precision > 38 ? 4 : 2) };
  if (tickOf(meaning)) return timeType(type, meaning);
  return dtype === 'bfloat16' ? { ...type, dtype: 'float32' } : type;
}

function valueTypeOf(type: RawType): arrow.DataType {
  const { dtype, meaning } = type;
  switch (meaning.kind) {
    case 'text':
      return new arrow.Utf8();
    case 'decimal':
      return new arrow.Decimal(meaning.scale, meaning.precision, 8 * widthOf(type));
    case 'date':
      return meaning.unit ? new arrow.DateMillisecond() : new arrow.DateDay();
    case 'time':
      return new arrow.Time(UNITS[meaning.unit], dtype === 'int32' ? 32 : 64);
    case 'timestamp':
      return new arrow.Timestamp(UNITS[meaning.unit], meaning.zone);
    case 'duration':
      return new arrow.Duration(UNITS[meaning.unit]);
    default:
      return NUMBERS[dtype]();
  }
}

/** Text is a dictionary column if all its labels are known from the start. Lists have a fixed size. */
async function* recordBatchesOf(
  table: SourceTable,
  onProgress?: Progress,
): AsyncGenerator<arrow.RecordBatch> {
  const types = table.fields.map(({ type }) => storedType(type));
  const dictionaries: (arrow.Vector | undefined)[] = [];
  for (const { texts } of table.whole ?? []) dictionaries.push(texts && (await dictionaryOf(texts)));
  const fields = table.fields.map(({ name }, index) => {
    const type = types[index] as RawType;
    const [item, [size]] = [valueTypeOf(type), type.rowShape];
    if (dictionaries[index])
      return new arrow.Field(name, new arrow.Dictionary(item, new arrow.Int32(), index), true);
    const whole =
      size === undefined ? item : new arrow.FixedSizeList(size, new arrow.Field('item', item, true));
    return new arrow.Field(name, whole, true);
  });
  const [schema, struct] = [new arrow.Schema(fields), new arrow.Struct(fields)];
  for await (const { rows, columns } of slicesOf(table, { types, bytes: BATCH_BYTES, onProgress })) {
    const children: arrow.Data[] = [];
    for (const [index, column] of columns.entries())
      children.push(await dataOf(column, rows, (fields[index] as arrow.Field).type, dictionaries[index]));
    yield new arrow.RecordBatch(schema, arrow.makeData({ type: struct, length: rows, children }));
  }
}

export async function tableOf(table: SourceTable): Promise<arrow.Table> {
  const all: arrow.RecordBatch[] = [];
  for await (const batch of recordBatchesOf(table)) all.push(batch);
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
  table: SourceTable,
  write: Write,
  onProgress: Progress | undefined,
): Promise<void> {
  const pending = new Pending();
  const writer = (
    format === 'arrow' ? new arrow.RecordBatchFileWriter() : new arrow.RecordBatchStreamWriter()
  ).reset(pending);
  for await (const batch of recordBatchesOf(table, onProgress)) {
    writer.write(batch);
    await writeAll(write, pending.chunks.splice(0));
  }
  writer.finish();
  await writeAll(write, pending.chunks);
}

/** The message that describes a Parquet file's columns. Its lists have no fixed size, since pyarrow can't read a null one that has. */
export function schemaForParquet(fields: readonly Field[]): Buffer {
  const described = fields.map(({ name, type }) => {
    const item = valueTypeOf(storedType(type));
    return new arrow.Field(
      name,
      type.rowShape.length > 0 ? new arrow.List(new arrow.Field('element', item, true)) : item,
      true,
    );
  });
  const pending = new Pending();
  new arrow.RecordBatchStreamWriter().reset(pending, new arrow.Schema(described));
  return Buffer.concat(pending.chunks);
}

async function dictionaryOf(texts: Texts): Promise<arrow.Vector> {
  const codes = new Int32Array(texts.count);
  for (let code = 0; code < codes.length; code++) codes[code] = code;
  return new arrow.Vector([textData(await gatherTexts(texts, codes), { nullCount: 0 })]);
}

interface Nulls {
  readonly nullCount: number;
  readonly nullBitmap?: Uint8Array;
}

function textData({ bytes, ends }: PackedTexts, nulls: Nulls): arrow.Data {
  const valueOffsets = new Int32Array(ends.length + 1);
  valueOffsets.set(ends, 1);
  return arrow.makeData({ type: new arrow.Utf8(), length: ends.length, valueOffsets, data: bytes, ...nulls });
}

async function dataOf(
  { type: own, values, valid, texts }: SliceColumn,
  rows: number,
  type: arrow.DataType,
  dictionary: arrow.Vector | undefined,
): Promise<arrow.Data> {
  const flags = valid && (await packBits(valid));
  const nulls = flags ? { nullBitmap: flags.bits, nullCount: rows - flags.count } : { nullCount: 0 };
  if (texts) {
    const codes = viewAs('int32', values) as Int32Array;
    if (!dictionary) return textData(await gatherTexts(texts, codes), nulls);
    // A null's code of -1 would be an index outside the dictionary.
    for (let row = 0; valid && row < rows; row++) if (codes[row] === -1) codes[row] = 0;
    return arrow.makeData({ type, length: rows, data: codes, dictionary, ...nulls } as never);
  }
  const data =
    own.dtype === 'bool' ? (await packBits(values)).bits : viewAs(own.words ? 'uint32' : own.dtype, values);
  if (!arrow.DataType.isFixedSizeList(type))
    return arrow.makeData({ type, length: rows, data, ...nulls } as never);
  const child = arrow.makeData({ type: type.valueType, length: rows * type.listSize, nullCount: 0, data });
  return arrow.makeData({ type, length: rows, child, ...nulls });
}

/** Also counts those that are set. */
async function packBits(flags: Uint8Array): Promise<{ bits: Uint8Array; count: number }> {
  const bits = new Uint8Array(Math.ceil(flags.length / 8));
  let count = 0;
  await inSteps(flags.length, (begin, end) => {
    for (let index = begin; index < end; index++) {
      const bit = +(flags[index] !== 0);
      bits[index >>> 3] = (bits[index >>> 3] as number) | (bit << (index & 7));
      count += bit;
    }
  });
  return { bits, count };
}
