import type { DType } from '@warpdock/core';
import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import type { Write } from '../bytes/sink.js';
import type { TypedColumn } from '../device/download.js';
import { numbersOf } from '../host/values.js';

type ElementType = Omit<SchemaElement, 'name'>;

/** Parquet has no bfloat16. A float32 holds one exactly. */
const TYPES: Record<DType, ElementType> = {
  bool: { type: 'BOOLEAN' },
  int8: { type: 'INT32', converted_type: 'INT_8' },
  uint8: { type: 'INT32', converted_type: 'UINT_8' },
  int16: { type: 'INT32', converted_type: 'INT_16' },
  uint16: { type: 'INT32', converted_type: 'UINT_16' },
  int32: { type: 'INT32' },
  uint32: { type: 'INT32', converted_type: 'UINT_32' },
  int64: { type: 'INT64' },
  uint64: { type: 'INT64', converted_type: 'UINT_64' },
  float16: { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 2, logical_type: { type: 'FLOAT16' } },
  bfloat16: { type: 'FLOAT' },
  float32: { type: 'FLOAT' },
  float64: { type: 'DOUBLE' },
};
const TEXT: ElementType = { type: 'BYTE_ARRAY', converted_type: 'UTF8' };
const TIME: ElementType = { type: 'INT64', converted_type: 'TIMESTAMP_MILLIS' };

/** Each batch is a row group, compressed with Snappy. */
export async function writeParquet(
  batches: AsyncIterable<readonly TypedColumn[]>,
  write: Write,
): Promise<void> {
  const bytes = new ByteWriter();
  const flush = async (): Promise<void> => {
    await write(bytes.getBytes());
    bytes.index = 0;
  };
  let writer: ParquetWriter | undefined;
  for await (const columns of batches) {
    writer ??= new ParquetWriter({
      writer: bytes,
      schema: [{ name: 'root', num_children: columns.length }, ...columns.flatMap(elementsOf)],
    });
    const columnData = columns.map((column) => ({
      name: column.name,
      data: rowsOf(column),
      // Floats seldom repeat, and looking for a dictionary takes most of the time.
      encoding: column.type.dtype.includes('float') ? ('PLAIN' as const) : undefined,
    }));
    await writer.write({ columnData, rowGroupSize: columns[0]?.rows || 1 });
    await flush();
  }
  await writer?.finish();
  await flush();
}

function elementsOf({ name, type: { dtype, rowShape, labels, isTime } }: TypedColumn): SchemaElement[] {
  const type = labels ? TEXT : isTime ? TIME : TYPES[dtype];
  if (rowShape.length === 0) return [{ name, repetition_type: 'OPTIONAL', ...type }];
  return [
    { name, repetition_type: 'OPTIONAL', converted_type: 'LIST', num_children: 1 },
    { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
    { name: 'element', repetition_type: 'REQUIRED', ...type },
  ];
}

function rowsOf({ rows, type: { dtype, rowShape, labels }, values, valid }: TypedColumn): unknown[] {
  const numbers = numbersOf(dtype, values);
  const valueAt = (index: number): unknown =>
    labels
      ? labels.texts[numbers[index] as number]
      : dtype === 'bool'
        ? numbers[index] !== 0
        : numbers[index];
  const [width] = rowShape;
  const result = new Array(rows);
  for (let row = 0; row < rows; row++) {
    if (valid?.[row] === 0) result[row] = null;
    else
      result[row] =
        width === undefined
          ? valueAt(row)
          : Array.from({ length: width }, (_, item) => valueAt(row * width + item));
  }
  return result;
}
