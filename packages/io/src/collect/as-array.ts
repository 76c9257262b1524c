// What happens to every format's batches on their way to one array.
import type { DType } from '@warpdock/core';
import { lengthOf, mismatch } from '@warpdock/core/extend';
import { placeColumns } from '@warpdock/kernels-decode';
import { isReadable } from '../columns/fault.js';
import { adviseOnText } from '../columns/pick.js';
import { DEFAULT_TYPE, isFloat, isText, numbersType, plainDtypeOf, shapeOf } from '../columns/type.js';
import type { Contents, Request } from '../contents.js';
import { Allocations } from '../device/allocations.js';
import { type Batch, type DeviceColumn, nullsOf, type TypedColumn } from '../device/column.js';
import { asNumbers, type Place, typedNulls } from '../device/convert.js';
import type { Workspace } from '../device/workspace.js';
import { badFile, quote } from '../errors.js';
import { checkStatedDtype } from '../options.js';
import { fillMissing } from './missing.js';

/** Gives each batch one column. Several columns are put side by side, as the rows of a matrix. */
export async function* asArray(work: Workspace, contents: Contents, request: Request): AsyncGenerator<Batch> {
  const { name: file, options } = request;
  const isTyped = contents.format === 'parquet' || contents.format.startsWith('arrow');
  let firstNames: string[] | undefined;
  let rowsBefore = 0;
  for await (const batch of contents.batches(work)) {
    using memory = new Allocations(work.context);
    const place = { file, rowsBefore };
    firstNames ??= batch.columns.map(({ name }) => name);
    const columns = inOrderOf(firstNames, numericColumns(file, batch), place);
    if (options.missing === undefined)
      for (const column of columns) await checkNoNulls(memory, column, place, isTyped);

    const [only] = columns;
    // The rows' length isn't known yet, so the nulls are filled in later.
    const isUnknown = only && columns.length === 1 && !only.type;
    yield {
      ...batch,
      columns: [isUnknown ? only : await sideBySide(memory, columns, batch.rows, request, place)],
    };
    rowsBefore += batch.rows;
  }
}

/** Another file may have the same columns in another order. */
function inOrderOf(
  names: readonly string[],
  columns: readonly DeviceColumn[],
  { file, rowsBefore }: Place,
): readonly DeviceColumn[] {
  if (names.length === columns.length && columns.every(({ name }, index) => name === names[index]))
    return columns;
  const byName = new Map(columns.map((column) => [column.name, column]));
  if (names.length === columns.length && names.every((name) => byName.has(name)))
    return names.map((name) => byName.get(name) as DeviceColumn);
  const change = columns.length < names.length ? 'some columns are missing' : 'new columns appear';
  throw badFile(file, `${change} after row ${rowsBefore}. Name the ones to read, with --columns.`);
}

function numericColumns(file: string, { columns }: Batch): DeviceColumn[] {
  const numeric = columns.filter(isReadable).filter(({ type }) => !isText(type));
  const other = columns.find((column) => !isReadable(column) || isText(column.type));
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
async function checkNoNulls(
  memory: Allocations,
  column: DeviceColumn,
  { file, rowsBefore }: Place,
  isTyped: boolean,
): Promise<void> {
  const { name, type } = column;
  if (isTyped && type && isFloat(plainDtypeOf(type)) && type.rowShape.length === 0) return;
  const { first } = await nullsOf(memory, column);
  if (first >= 0)
    throw badFile(
      file,
      `row ${rowsBefore + first + 1} of ${quote(name)} has no value. Give such rows one with --missing.`,
    );
}

function commonDtype(columns: readonly DeviceColumn[], { name: file, options }: Request): DType {
  const typed = columns.filter((column): column is TypedColumn => column.type !== undefined);
  const [first] = typed;
  if (!first) return options.dtype ?? options.defaultDtype ?? DEFAULT_TYPE.dtype;
  const dtype = plainDtypeOf(first.type);
  const other = typed.find(({ type }) => plainDtypeOf(type) !== dtype);
  // A decimal has no dtype of its own.
  if (!other && first.type.meaning.kind !== 'decimal') checkStatedDtype(file, dtype, options);
  else if (other && !options.dtype) {
    const got = [first, other]
      .map(({ name, type }) => `${plainDtypeOf(type)} in ${quote(name)}`)
      .join(' and ');
    throw mismatch(
      'ERR_DTYPE',
      file,
      'columns of one dtype',
      got,
      'Pick some with --columns, or convert them all with --dtype.',
    );
  }
  return options.dtype ?? dtype;
}

async function sideBySide(
  memory: Allocations,
  columns: readonly DeviceColumn[],
  rows: number,
  request: Request,
  place: Place,
): Promise<TypedColumn> {
  const common = commonDtype(columns, request);
  const filled = await settleAll(
    columns.map(async (column) => {
      const typed = column.type ? column : typedNulls(memory, column, numbersType(common));
      const numbers = await asNumbers(memory, typed, common, place, request.options.dtype === undefined);
      const hasNulls = request.options.missing !== undefined && (await nullsOf(memory, numbers)).count > 0;
      return hasNulls ? fillMissing(memory, numbers, request, place.rowsBefore) : numbers;
    }),
  );
  if (filled.length === 1) return { ...(filled[0] as TypedColumn), valid: undefined };

  // A missing value such as NaN has made some of them float64.
  const dtype = filled.some(({ type }) => type.dtype !== common) ? 'float64' : common;
  const width = filled.reduce((total, { type }) => total + lengthOf(type.rowShape), 0);
  const matrix = memory.empty(dtype, [rows, width]);
  let first = 0;
  for (const column of filled) {
    placeColumns(matrix, (await asNumbers(memory, column, dtype, place, true)).raw, { first });
    first += lengthOf(column.type.rowShape);
  }
  const type = numbersType(dtype, width === 0 ? [] : [width]);
  return {
    name: '',
    rows: width === 0 ? 0 : rows,
    type,
    raw: matrix.reshape(shapeOf(type, width === 0 ? 0 : rows)),
  };
}

/** As Promise.all, but none is still using memory when it fails, and the failure is the first in order. */
async function settleAll<T>(promises: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}
