import { lengthOf, sizeOf } from '@warpdock/core/extend';
import { badFile, quote } from '../errors.js';
import {
  type Batch,
  type ColumnType,
  DEFAULT_TYPE,
  type HostColumn,
  isReadable,
  nullColumn,
} from './column.js';
import { type Request, rowsPerBatch } from './contents.js';
import { describeType, isSameType, widen } from './convert.js';
import type { Unreadable } from './fault.js';
import { RowQueue } from './join.js';
import { fillMissing } from './missing.js';

const CHUNK_BYTES = 64 * 1024 * 1024;

/** Cuts batches into chunks of equally many rows. Every chunk has the columns and the types of the first. */
export async function* chunksOf(
  batches: AsyncIterable<Batch>,
  { name: file, options }: Request,
): AsyncGenerator<Batch> {
  const queue = new RowQueue(batches);
  try {
    const rows = options.rows ?? rowsPerBatch(rowBytesOf(await queue.peek()), CHUNK_BYTES);
    let types: Map<string, ColumnType> | undefined;
    let done = 0;
    for (let chunk = await queue.take(rows); chunk.rows > 0; chunk = await queue.take(rows)) {
      const filled = chunk.columns.map((column) =>
        isReadable(column) && column.type ? fillMissing({ ...column, type: column.type }, options) : column,
      );
      types ??= new Map(filled.filter(isReadable).map(({ name, type }) => [name, type ?? DEFAULT_TYPE]));
      const late = filled.find((column) => isReadable(column) && !types?.has(column.name));
      if (late)
        throw badFile(
          file,
          `the column ${quote(late.name)} first appears after row ${done}. Name the columns to read.`,
        );
      const byName = new Map(filled.map((column) => [column.name, column]));
      const columns = [...types].map(([name, type]) =>
        conform(file, byName.get(name) ?? nullColumn(name, chunk.rows), type, done),
      );
      done += chunk.rows;
      yield { rows: chunk.rows, columns };
    }
  } finally {
    await queue.close();
  }
}

function rowBytesOf(batch: Batch | undefined): number {
  const types = batch?.columns.filter(isReadable).map(({ type }) => type ?? DEFAULT_TYPE) ?? [];
  return types.reduce((bytes, { dtype, rowShape }) => bytes + sizeOf(dtype) * lengthOf(rowShape), 0);
}

function conform(
  file: string,
  column: HostColumn | Unreadable,
  type: ColumnType,
  rowsBefore: number,
): HostColumn {
  const name = quote(column.name);
  if (!isReadable(column))
    throw badFile(file, `the column ${name} ${column.reason}. Name the columns to read.`);
  const own = column.type ?? type;
  const widens =
    type.dtype === 'float64' && !own.labels && !own.isTime && own.rowShape.join() === type.rowShape.join();
  if (isSameType(own, type) || widens) return widen(column, type);
  const change = `${describeType(type)} in the first ${rowsBefore} rows, and ${describeType(own)} later`;
  throw badFile(file, `the column ${name} is ${change}. Give it a dtype with the option dtypes.`);
}
