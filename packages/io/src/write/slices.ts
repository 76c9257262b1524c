// From a table's parts to slices of its rows in host memory, of a size that suits a writer.
import { WarpdockError } from '@warpdock/core';
import { describeShape, lengthOf, mismatch } from '@warpdock/core/extend';
import { inSteps } from '../bytes/pace.js';
import { describeType, isFloat, type RawType, rowBytesOf } from '../columns/type.js';
import { quote } from '../errors.js';
import { viewAs } from '../host/values.js';
import type { Progress } from '../options.js';
import { retype } from './retype.js';
import type { ByteReader, Field, SourceColumn, SourceTable } from './source.js';
import type { Texts } from './texts.js';

/** Its arrays are the writer's to change. */
export interface SliceColumn extends Field {
  readonly values: Uint8Array;
  /** 0 for each null row, which in text also has the code -1. It may be absent if no row is null. */
  readonly valid?: Uint8Array | undefined;
  readonly texts?: Texts | undefined;
}

export interface Slice {
  readonly rows: number;
  readonly columns: readonly SliceColumn[];
}

export interface SliceOptions {
  /** The types that the format stores. By default the columns keep their own. */
  readonly types?: readonly RawType[] | undefined;
  /** About the most that a slice's values take, and also the most that its rows' texts take. */
  readonly bytes: number;
  readonly rows?: number;
  /** What each row adds to that, such as the keys of a JSON record. */
  readonly extraRowBytes?: number;
  readonly onProgress?: Progress | undefined;
}

/** Core stages only so many reads of one stream at once. */
const COLUMNS_AT_ONCE = 6;

/** There is a slice even if there are no rows. */
export async function* slicesOf(table: SourceTable, options: SliceOptions): AsyncGenerator<Slice> {
  const { types, bytes, extraRowBytes = 0, onProgress } = options;
  const rowBytes = table.fields.reduce((sum, { type }) => sum + rowBytesOf(type), 0);
  const most = Math.max(
    1,
    Math.min(options.rows ?? Infinity, Math.floor(bytes / (rowBytes + extraRowBytes || 1))),
  );
  let rowsBefore = 0;
  for await (const part of table.parts()) {
    const total = rowsOf(part);
    const step = Math.ceil(total / Math.max(1, Math.ceil(total / most)));
    let done = 0;
    do {
      const range = { first: done, rows: Math.min(step, total - done), rowsBefore };
      const columns: SliceColumn[] = [];
      while (columns.length < part.length) {
        const first = columns.length;
        const reads = part
          .slice(first, first + COLUMNS_AT_ONCE)
          .map((column, index) => readRows(column, range, types?.[first + index]));
        // None may still be reading when the write fails.
        await Promise.allSettled(reads);
        columns.push(...(await Promise.all(reads)));
      }
      yield* cutByText({ rows: range.rows, columns }, bytes);
      done += range.rows;
      rowsBefore += range.rows;
      onProgress?.(done * rowBytes, total * rowBytes);
    } while (done < total);
  }
}

export function checkAxes({ fields, whole }: SourceTable): void {
  for (const [index, { name, type }] of fields.entries()) {
    const shape = whole?.[index]?.shape;
    if (type.rowShape.length < 2 && shape?.length !== 0) continue;
    const found = shape ? `the shape ${describeShape(shape)}` : describeType(type);
    throw new WarpdockError(
      'ERR_SHAPE',
      `A column has one or two axes, and ${quote(name)} has ${found}. Write it as .npy, .npz or .safetensors.`,
    );
  }
}

function rowsOf(columns: readonly SourceColumn[]): number {
  const [
    {
      name: firstName,
      shape: [rows = 1],
    },
  ] = columns as [SourceColumn];
  for (const { name, shape } of columns)
    if ((shape[0] ?? 1) !== rows)
      throw mismatch(
        'ERR_SHAPE',
        `The column ${quote(name)}`,
        `${rows} rows, as ${quote(firstName)} has`,
        describeShape(shape),
      );
  return rows;
}

interface Range {
  readonly first: number;
  readonly rows: number;
  /** In the whole table, for messages. */
  readonly rowsBefore: number;
}

async function readRows(column: SourceColumn, range: Range, to = column.type): Promise<SliceColumn> {
  const { name, type, texts } = column;
  const { first, rows, rowsBefore } = range;
  const read = async (reader: ByteReader, rowBytes: number): Promise<Uint8Array> => {
    const bytes = Buffer.allocUnsafeSlow(rows * rowBytes);
    await reader.read(bytes, first * rowBytes);
    return bytes;
  };
  const raw = await read(column.raw, rowBytesOf(type));
  const items = lengthOf(type.rowShape);
  let valid = column.valid && (await read(column.valid, 1));
  if (texts) {
    valid = await markNullTexts(name, viewAs('int32', raw) as Int32Array, valid, texts.count, rowsBefore);
    return { name, type, values: raw, valid, texts };
  }
  if (type.meaning.kind !== 'number' && isFloat(type.dtype) && items === 1) {
    const times = viewAs('float64', raw) as Float64Array;
    const flags = valid ?? new Uint8Array(rows).fill(1);
    for (let row = 0; row < rows; row++) if (Number.isNaN(times[row])) flags[row] = 0;
    valid = flags;
  }
  const values = await retype(raw, type, to, (index) => valid?.[Math.floor(index / items)] === 0);
  if (typeof values !== 'number') return { name, type: to, values, valid };
  const [row, wanted] = [rowsBefore + Math.floor(values / items) + 1, describeType({ ...to, rowShape: [] })];
  const problem = `Row ${row} of ${quote(name)} has a value that ${wanted} can't hold exactly.`;
  throw new WarpdockError(
    'ERR_RANGE',
    `${problem} Give the column another type, or write it as plain numbers.`,
  );
}

async function markNullTexts(
  name: string,
  codes: Int32Array,
  given: Uint8Array | undefined,
  count: number,
  rowsBefore: number,
): Promise<Uint8Array | undefined> {
  let valid = given;
  await inSteps(codes.length, (begin, end) => {
    for (let row = begin; row < end; row++) {
      const code = codes[row] as number;
      if (given && given[row] === 0) codes[row] = -1;
      else if (code === -1) {
        valid ??= new Uint8Array(codes.length).fill(1);
        valid[row] = 0;
      } else if (code < 0 || code >= count) {
        const subject = `Row ${rowsBefore + row + 1} of ${quote(name)}`;
        throw mismatch('ERR_RANGE', subject, `a code of its ${count} labels, or -1`, String(code));
      }
    }
  });
  return valid;
}

/** Cuts a slice into equal parts, if its rows' texts take more than `bytes`. */
async function* cutByText(slice: Slice, bytes: number): AsyncGenerator<Slice> {
  const { rows, columns } = slice;
  let sizes: Float64Array | undefined;
  let total = 0;
  for (const { values, texts } of columns) {
    if (!texts || hasOnlyShorter(texts, bytes / (rows * columns.length), rows)) continue;
    sizes ??= new Float64Array(rows);
    total += await addLengths(sizes, viewAs('int32', values) as Int32Array, texts);
  }
  const share = total / Math.ceil(total / bytes);
  let first = 0;
  for (let row = 0, size = 0; sizes && total > bytes && row < rows - 1; row++) {
    size += sizes[row] as number;
    if (size < share) continue;
    yield cut(slice, first, row + 1);
    [first, size] = [row + 1, 0];
  }
  yield cut(slice, first, rows);
}

/** It spares a look at each row where the labels are few. */
function hasOnlyShorter(texts: Texts, length: number, rows: number): boolean {
  if (texts.count > rows / 16) return false;
  for (let code = 0; code < texts.count; code++) if (texts.roughLengthOf(code) > length) return false;
  return true;
}

async function addLengths(sizes: Float64Array, codes: Int32Array, texts: Texts): Promise<number> {
  let total = 0;
  await inSteps(codes.length, (begin, end) => {
    let sum = 0;
    for (let row = begin; row < end; row++) {
      const length = codes[row] === -1 ? 0 : texts.roughLengthOf(codes[row] as number);
      sizes[row] = (sizes[row] as number) + length;
      sum += length;
    }
    total += sum;
  });
  return total;
}

function cut({ columns }: Slice, begin: number, end: number): Slice {
  return {
    rows: end - begin,
    columns: columns.map((column) => {
      const rowBytes = rowBytesOf(column.type);
      const values = column.values.subarray(begin * rowBytes, end * rowBytes);
      return { ...column, values, valid: column.valid?.subarray(begin, end) };
    }),
  };
}
