// What happens to every format's batches on their way to one array.
import type { DType } from '@warpdock/core';
import { lengthOf, mismatch } from '@warpdock/core/extend';
import { badFile, quote } from '../errors.js';
import { type Batch, DEFAULT_TYPE, type HostColumn, isReadable, type TypedColumn } from './column.js';
import type { Contents, Request } from './contents.js';
import { checkStatedDtype, convertChecked, widen } from './convert.js';
import { fillMissing } from './missing.js';
import { adviseOnText } from './pick.js';
import { isFloat, numbersOf, valuesType } from './values.js';

/** Gives each batch as one column. Several columns are put side by side, as the rows of a matrix. */
export async function* asArray(contents: Contents, request: Request): AsyncGenerator<HostColumn> {
  const { name: file, options } = request;
  const isTyped = contents.format === 'parquet' || contents.format.startsWith('arrow');
  let firstNames: string | undefined;
  let firstRow = 0;
  for await (const batch of contents.batches()) {
    const columns = numericColumns(file, batch);
    const names = JSON.stringify(columns.map(({ name }) => name));
    firstNames ??= names;
    if (names !== firstNames)
      throw badFile(file, `new columns appear after row ${firstRow}. Name the ones to read, with --columns.`);
    if (options.missing === undefined)
      for (const column of columns) checkNoNulls(file, column, firstRow, isTyped);

    const [only] = columns;
    // The rows' length isn't known yet, so the nulls are filled in later.
    if (only && columns.length === 1 && !only.type) yield only;
    else {
      const dtype = commonDtype(columns, request);
      const converted = columns.map((column) =>
        convertChecked(file, widen(column, column.type ?? { dtype, rowShape: [] }), dtype, firstRow),
      );
      yield interleave(
        converted.map((column) => fillMissing(column, options)),
        batch.rows,
        dtype,
      );
    }
    firstRow += batch.rows;
  }
}

function numericColumns(file: string, { columns }: Batch): HostColumn[] {
  const numeric = columns.filter(isReadable).filter(({ type }) => !type?.labels);
  const other = columns.find((column) => !isReadable(column) || column.type?.labels);
  if (!other) return numeric;
  const lists = numeric.filter(({ type }) => type?.rowShape.length);
  const names = (lists.length > 0 ? lists.slice(0, 1) : numeric).map(({ name }) => name);
  const advice = isReadable(other) || names.length > 0 ? ` ${adviseOnText(names)}` : '';
  throw badFile(
    file,
    `the column ${quote(other.name)} ${isReadable(other) ? 'holds text' : other.reason}.${advice}`,
  );
}

/** pandas stores NaN as null, so in Parquet and Arrow a null float needs no value from the user. */
function checkNoNulls(
  file: string,
  { name, type, valid }: HostColumn,
  firstRow: number,
  isTyped: boolean,
): void {
  if (!valid || (isTyped && type && isFloat(type.dtype) && type.rowShape.length === 0)) return;
  throw badFile(
    file,
    `row ${firstRow + valid.indexOf(0) + 1} of ${quote(name)} has no value. Give such rows one with --missing.`,
  );
}

function commonDtype(columns: readonly HostColumn[], { name: file, options }: Request): DType {
  const typed = columns.filter((column): column is TypedColumn => column.type !== undefined);
  const [first] = typed;
  if (!first) return options.dtype ?? options.defaultDtype ?? DEFAULT_TYPE.dtype;
  const other = typed.find(({ type }) => type.dtype !== first.type.dtype);
  if (!other) checkStatedDtype(file, first.type.dtype, options);
  else if (!options.dtype) {
    const got = [first, other].map(({ name, type }) => `${type.dtype} in ${quote(name)}`).join(' and ');
    throw mismatch(
      'ERR_DTYPE',
      file,
      'columns of one dtype',
      got,
      'Pick some with --columns, or convert them all with --dtype.',
    );
  }
  return options.dtype ?? first.type.dtype;
}

function interleave(columns: readonly TypedColumn[], rows: number, common: DType): TypedColumn {
  if (columns.length === 1) return columns[0] as TypedColumn;
  // A missing value such as NaN has made some of them float64.
  const dtype = columns.some(({ type }) => type.dtype !== common) ? 'float64' : common;
  const width = columns.reduce((total, { type }) => total + lengthOf(type.rowShape), 0);
  const values = new (valuesType(dtype))(rows * width);
  let left = 0;
  for (const column of columns) {
    const own = lengthOf(column.type.rowShape);
    const from = numbersOf(dtype, widen(column, { ...column.type, dtype }).values);
    for (let row = 0; row < rows; row++) {
      for (let item = 0; item < own; item++)
        values[row * width + left + item] = from[row * own + item] as never;
    }
    left += own;
  }
  return { name: '', rows, type: { dtype, rowShape: width === 0 ? [] : [width] }, values };
}
