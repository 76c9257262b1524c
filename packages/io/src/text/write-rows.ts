// Tables as delimited text, JSON Lines and JSON records.
import type { DType } from '@warpdock/core';
import type { Write } from '../bytes/sink.js';
import { isFloat } from '../columns/type.js';
import type { TypedColumn } from '../device/download.js';
import { cellFormatter } from '../host/cell.js';
import { numbersOf } from '../host/values.js';
import { guard } from './formulas.js';
import { formatTime } from './time.js';

type Batches = AsyncIterable<readonly TypedColumn[]>;

/** How one format writes each kind of value. */
interface Spelling {
  readonly null: string;
  text(text: string): string;
  time(text: string): string;
  list(items: string): string;
  /** For NaN and the infinities. */
  special(value: number): string;
}

/** Besides the delimiters, a first character that would make a reader take the line for a comment. */
const NEEDS_QUOTES = /["\n\r,;|\t]|^[\s#%/]|\s$|^$/;

export async function writeDelimitedRows(
  batches: Batches,
  delimiter: string,
  hasHeader: boolean,
  write: Write,
): Promise<void> {
  const quoted = (text: string): string => `"${text.replaceAll('"', '""')}"`;
  const text = (label: string): string =>
    NEEDS_QUOTES.test(label) || label.includes(delimiter) ? quoted(guard(label)) : guard(label);
  let isFirst = true;
  for await (const columns of batches) {
    // With quotes, a name such as 2024 isn't read back as a number.
    const spellName = columns.every(({ name }) => /^[\p{L}_]/u.test(name))
      ? text
      : (name: string) => quoted(guard(name));
    if (isFirst && hasHeader) await write(`${columns.map(({ name }) => spellName(name)).join(delimiter)}\n`);
    isFirst = false;
    // An empty cell would vanish between spaces, or alone on its line.
    const gap = delimiter === ' ' || columns.length === 1 ? '""' : '';
    const cells = columns.map((column) =>
      cellsOf(column, { null: gap, text, time: String, list: (items) => `"[${items}]"`, special: String }),
    );
    await write(linesOf(columns, (row) => `${cells.map((cellAt) => cellAt(row)).join(delimiter)}\n`));
  }
}

const JSON_SPELLING: Spelling = {
  null: 'null',
  text: JSON.stringify,
  time: JSON.stringify,
  list: (items) => `[${items}]`,
  special: (value) => `"${value}"`,
};

/** One record to a line. Unless `asLines`, they are the items of one array. */
export async function writeJsonRows(batches: Batches, asLines: boolean, write: Write): Promise<void> {
  let separator = '[\n';
  for await (const columns of batches) {
    const keys = columns.map(({ name }) => `${JSON.stringify(name)}:`);
    const cells = columns.map((column) => cellsOf(column, JSON_SPELLING));
    await write(
      linesOf(columns, (row) => {
        const record = `{${cells.map((cellAt, index) => keys[index] + cellAt(row)).join(',')}}`;
        const line = asLines ? `${record}\n` : separator + record;
        separator = ',\n';
        return line;
      }),
    );
  }
  if (!asLines) await write(separator === ',\n' ? '\n]\n' : '[]\n');
}

/** An array's rows, each as a number or a list on its own line. */
export async function writeJsonLists(batches: Batches, write: Write): Promise<void> {
  for await (const columns of batches) {
    const cellAt = cellsOf(columns[0] as TypedColumn, JSON_SPELLING);
    await write(linesOf(columns, (row) => `${cellAt(row)}\n`));
  }
}

function linesOf(columns: readonly TypedColumn[], lineAt: (row: number) => string): string {
  let text = '';
  for (let row = 0; row < (columns[0]?.rows ?? 0); row++) text += lineAt(row);
  return text;
}

function cellsOf(column: TypedColumn, spelling: Spelling): (row: number) => string {
  const { type, valid } = column;
  const values = numbersOf(type.dtype, column.values);
  const format = numberFormatter(type.dtype, spelling);
  const areDates = type.isTime && (values as BigInt64Array).every((time) => time % 86_400_000n === 0n);
  const [width] = type.rowShape;
  return (row) => {
    if (valid?.[row] === 0) return spelling.null;
    if (type.labels) return spelling.text(type.labels.texts[values[row] as number] as string);
    if (type.isTime) return spelling.time(formatTime(values[row] as bigint, Boolean(areDates)));
    if (width === undefined) return format(values[row] as number);
    return spelling.list(
      Array.from(values.subarray(row * width, (row + 1) * width) as Float64Array, format).join(','),
    );
  };
}

/** A whole float gets ".0", so that its column is read back as floats. */
function numberFormatter(dtype: DType, { special }: Spelling): (value: number) => string {
  const format = cellFormatter(dtype);
  if (!isFloat(dtype)) return format;
  return (value) => {
    if (!Number.isFinite(value)) return special(value);
    const text = format(value);
    return Number.isInteger(value) && !/[.e]/.test(text) ? `${text}.0` : text;
  };
}
