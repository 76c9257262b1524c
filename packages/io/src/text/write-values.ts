// Arrays as delimited text and JSON.
import { WarpdockError } from '@warpdock/core';
import { describeShape, lengthOf } from '@warpdock/core/extend';
import type { Write } from '../bytes/sink.js';
import { ARRAY_COLUMN, numbersType } from '../columns/type.js';
import type { Progress } from '../options.js';
import { type SourceArray, type SourceTable, tableOf } from '../write/source.js';
import { writeLines } from './write-lines.js';

/** Each value is a row, so that a line may have any length. */
function flat(array: SourceArray): SourceTable {
  return tableOf([
    { ...array, name: ARRAY_COLUMN, type: numbersType(array.dtype), shape: [lengthOf(array.shape)] },
  ]);
}

/** `{"dtype", "shape", "data"}` with flat data, on one line. */
export async function writeJson(
  array: SourceArray,
  write: Write,
  onProgress: Progress | undefined,
): Promise<void> {
  await write(`{"dtype":"${array.dtype}","shape":${JSON.stringify(array.shape)},"data":[`);
  const layout = { isArray: true, isJson: true, prefixes: [','], skip: 1, lineEnd: '' };
  await writeLines(flat(array), layout, write, onProgress);
  await write(']}\n');
}

/** One row to a line. A one-dimensional array is a column. */
export async function writeDelimited(
  array: SourceArray,
  delimiter: string,
  write: Write,
  onProgress: Progress | undefined,
): Promise<void> {
  if (array.shape.length > 2) {
    throw new WarpdockError(
      'ERR_SHAPE',
      `A table has at most two axes, and this array has the shape ${describeShape(array.shape)}. ` +
        'Write it as .npy or .json.',
    );
  }
  const layout = {
    isArray: true,
    prefixes: [''],
    separator: delimiter,
    rowsPerLine: array.shape[1] || 1,
    lineEnd: '\n',
  };
  await writeLines(flat(array), layout, write, onProgress);
}
