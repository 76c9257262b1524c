// From the columns that a user gives to batches on the host.
import { type BufferOf, type DType, WarpdockError } from '@warpdock/core';
import { describeShape, holdBuffer, lengthOf, mismatch } from '@warpdock/core/extend';
import { ColumnHandle } from '../collect/column.js';
import type { Table } from '../collect/table.js';
import { tickOf } from '../columns/type.js';
import { quote } from '../errors.js';
import { type Values, viewAs } from '../host/values.js';
import { badOption, type Progress } from '../options.js';

type Buffer = BufferOf<DType>;

export interface Labels {
  readonly texts: readonly string[];
}

/** Some rows of a column, on the host. */
export interface TypedColumn {
  readonly name: string;
  readonly rows: number;
  readonly type: {
    readonly dtype: DType;
    readonly rowShape: readonly number[];
    readonly labels?: Labels | undefined;
    readonly isTime?: boolean | undefined;
  };
  readonly values: Values;
  readonly valid?: Uint8Array | undefined;
}

/** As a table's own columns are. A row is also null if its code is -1. */
export interface ColumnLike {
  readonly values: Buffer;
  readonly valid?: BufferOf<'bool'> | undefined;
  readonly labels?: readonly string[] | undefined;
  readonly isTime?: boolean | undefined;
}

/** A table, or columns by name. A buffer is a column without nulls. */
export type TableLike = Table | Readonly<Record<string, Buffer | ColumnLike>>;

export type HeldColumns = ReadonlyMap<string, ColumnLike>;

/** Keeps the columns' memory until `use` has ended, even if the caller's scope ends first. */
export async function withColumns<T>(
  subject: string,
  table: TableLike,
  use: (columns: HeldColumns) => Promise<T>,
): Promise<T> {
  const held: Buffer[] = [];
  const hold = <B extends Buffer>(buffer: B, what: string): B =>
    held[held.push(holdBuffer(buffer, what)) - 1] as B;
  try {
    const columns = entriesOf(subject, table).map(([name, given]): [string, ColumnLike] => {
      const { values, valid, labels, isTime } =
        'values' in Object(given) && !ArrayBuffer.isView(given) && !Array.isArray(given)
          ? (given as ColumnLike)
          : ({ values: given } as ColumnLike);
      const what = `${subject} column ${quote(name)}`;
      refuseText(what, values);
      const stored = ColumnHandle.storedOf(Object(given));
      const exact =
        stored && (stored.type.meaning.kind === 'number' || (isTime && tickOf(stored.type.meaning) === 1e6))
          ? stored.raw
          : undefined;
      const column = {
        values: hold(exact ?? values, what),
        valid: valid && hold(valid, `${what} valid`),
        labels,
        isTime,
      };
      checkColumn(what, column);
      return [name, column];
    });
    return await use(new Map(columns));
  } finally {
    for (const buffer of held) buffer.dispose();
  }
}

function entriesOf(subject: string, table: TableLike): [string, unknown][] {
  const isObject =
    typeof table === 'object' &&
    table !== null &&
    !Array.isArray(table) &&
    String(Reflect.get(table, Symbol.toStringTag)) !== 'DeviceBuffer';
  const entries = isObject ? Object.entries(typeof table.rows === 'number' ? table.columns : table) : [];
  if (entries.length === 0) throw badOption(subject, 'a table, or an object of one or more columns', table);
  return entries;
}

function refuseText(subject: string, values: unknown): void {
  if (!Array.isArray(values) || !values.some((value) => typeof value === 'string')) return;
  const remedy =
    'Give text as { values, labels }: labels has the strings, and values is an int32 buffer of indices into it.';
  throw mismatch('ERR_ARGUMENT', subject, 'a DeviceBuffer', 'an array of strings', remedy);
}

function checkColumn(subject: string, { values, valid, labels, isTime }: ColumnLike): void {
  const described = (buffer: Buffer): string => `${buffer.dtype} ${describeShape(buffer.shape)}`;
  const flat = describeShape(values.shape.slice(0, 1));
  if (valid && valid.dtype !== 'bool') throw mismatch('ERR_DTYPE', subject, 'bool for valid', valid.dtype);
  if (valid && describeShape(valid.shape) !== flat)
    throw mismatch('ERR_SHAPE', subject, `${flat} for valid`, describeShape(valid.shape));
  if (labels && !(Array.isArray(labels) && labels.every((label) => typeof label === 'string')))
    throw badOption(subject, 'strings for labels', labels);
  if (labels && described(values) !== `int32 ${flat}`)
    throw mismatch('ERR_DTYPE', subject, 'one int32 code for each row', described(values));
  if (isTime && described(values) !== `int64 ${flat}`)
    throw mismatch('ERR_DTYPE', subject, 'one int64 time for each row', described(values));
}

function rowsOf(columns: HeldColumns): number {
  const [[firstName, first]] = columns as unknown as [[string, ColumnLike]];
  const rows = first.values.shape[0];
  for (const [name, { values }] of columns) {
    const shape = describeShape(values.shape);
    if (values.shape.length < 1 || values.shape.length > 2)
      throw new WarpdockError(
        'ERR_SHAPE',
        `A column has one or two axes, and ${quote(name)} has the shape ${shape}. Write it as .npy, .npz or .safetensors.`,
      );
    if (values.shape[0] !== rows)
      throw mismatch(
        'ERR_SHAPE',
        `The column ${quote(name)}`,
        `${rows} rows, as ${quote(firstName)} has`,
        shape,
      );
  }
  return rows as number;
}

/** Each batch has about `valuesPerBatch` values. There is one even if there are no rows. */
export async function* download(
  columns: HeldColumns,
  valuesPerBatch: number,
  onProgress?: Progress,
): AsyncGenerator<TypedColumn[]> {
  const total = rowsOf(columns);
  const all = [...columns.values()];
  const width = all.reduce((sum, { values }) => sum + lengthOf(values.shape.slice(1)), 0);
  const bytes = all.reduce((sum, { values }) => sum + values.byteLength, 0);
  const step = Math.max(1, Math.floor(valuesPerBatch / Math.max(width, 1)));
  const labels = all.map((column) => column.labels && { texts: column.labels });
  let done = 0;
  do {
    const [begin, end] = [done, Math.min(total, done + step)];
    yield await Promise.all(
      [...columns].map(([name, column], index) => readRows(name, column, labels[index], begin, end)),
    );
    done = end;
    onProgress?.(total ? (done * bytes) / total : 0, bytes);
  } while (done < total);
}

async function readRows(
  name: string,
  column: ColumnLike,
  labels: Labels | undefined,
  begin: number,
  end: number,
): Promise<TypedColumn> {
  const { dtype, shape } = column.values;
  const rows = end - begin;
  const values = viewAs(dtype, await column.values.subarray(begin, end).readBytes());
  let valid = (await column.valid?.subarray(begin, end).readBytes())?.map((flag) => (flag ? 1 : 0));
  for (let row = 0; labels && row < rows; row++) {
    const code = values[row] as number;
    if ((code >= 0 && code < labels.texts.length) || valid?.[row] === 0) continue;
    if (code !== -1)
      throw mismatch(
        'ERR_RANGE',
        `Row ${begin + row + 1} of ${quote(name)}`,
        `a code below ${labels.texts.length}, or -1`,
        String(code),
      );
    valid ??= new Uint8Array(rows).fill(1);
    valid[row] = 0;
  }
  return {
    name,
    rows,
    type: { dtype, rowShape: shape.slice(1), labels, isTime: column.isTime },
    values,
    valid: valid?.includes(0) ? valid : undefined,
  };
}
