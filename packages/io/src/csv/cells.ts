// The picked cells of a row, as the columns of a table or as the rows of one matrix.
import type { DType, WarpdockError } from '@warpdock/core';
import { adviseOnText, checkColumnCount, describeColumn } from '../columns/pick.js';
import { dtypeOfText, type Request } from '../contents.js';
import { badFile, quote } from '../errors.js';
import { NOT_A_NUMBER, Refusal } from '../host/cell.js';
import { requestedKind, warn } from '../options.js';
import { notInEncoding } from '../text/decode.js';
import { readTime } from '../text/time.js';
import { Column, type Kind, LEADING_ZERO } from './column.js';
import { isBool, isList, isMissing, isNumber, isWhole, withoutRemark } from './numbers.js';
import { nameOfColumn, type Plan } from './plan.js';
import { type ColumnQuoting, quotingOf } from './quoting.js';
import { columnsForRecords } from './record-cells.js';
import type { Row } from './records.js';

const IF_LABELS =
  "If it holds labels, give it the dtype 'text', as `warpdock convert --dtype NAME=text` does.";

export interface Cells {
  /** One for each picked cell, or one for them all in a matrix. */
  readonly columns: readonly Column[];
  readonly isMatrix: boolean;
  /** Writes a picked cell so that the kernels take it, or throws. `count` is the number of the rows before this one. */
  respell(row: Row, pick: number, count: number): string;
}

export function cellsOf(plan: Plan, request: Request): Cells {
  const hasLists = (): boolean =>
    plan.data.some(({ cells }) =>
      plan.columns.subarray(0, cells.length).some((column) => isList(cells[column] ?? '')),
    );
  return request.purpose === 'array' && !hasLists()
    ? new MatrixCells(plan, request)
    : new TableCells(plan, request);
}

class MatrixCells implements Cells {
  readonly columns: [Column];
  readonly isMatrix = true;

  constructor(
    private readonly plan: Plan,
    private readonly request: Request,
  ) {
    const column = new Column('', plan.style);
    column.begin('number', dtypeOfText(request, true));
    column.refusesNulls = request.options.missing === undefined;
    this.columns = [column];
  }

  respell(row: Row, pick: number, count: number): string {
    const { plan } = this;
    const [column] = this.columns;
    const position = plan.columns[pick] as number;
    const text = textOfNumber(plan, row, position);
    const isGap = isMissing(text);
    if (isGap && !column.refusesNulls) return '""';
    const spelt = column.respell(text, count + 1);
    if (!(spelt instanceof Refusal)) return `"${spelt}"`;

    let problem = `${quote(text)} ${sentence(spelt)}`;
    if (isGap) {
      problem = `${text === '' ? 'the cell is empty' : `${quote(text)} is no value`}. Give such cells one with --missing.`;
      if (count === 0 && !plan.header) problem += ' If this line is a title, pass --skip.';
    } else if (
      spelt === NOT_A_NUMBER &&
      plan.width > 1 &&
      !plan.data.some(({ areNumeric }) => areNumeric[position])
    ) {
      const others = plan.numeric.filter((other) => !plan.labelColumns.includes(other));
      problem += ` ${adviseOnText(others.map((other) => plan.names[other] || String(other + 1)))}`;
    } else if (spelt === NOT_A_NUMBER && count === 0) {
      problem += ' If this line is not data, pass --header or --skip.';
    }
    throw badCell(this.request.name, plan, row, position, problem);
  }
}

/** Each column has a type of its own, which its cells in the sample decide. */
class TableCells implements Cells {
  readonly columns: Column[];
  readonly isMatrix = false;
  readonly #quotingOf: ReturnType<typeof quotingOf>;

  constructor(
    private readonly plan: Plan,
    private readonly request: Request,
  ) {
    checkColumnCount(request.name, plan.columns.length);
    this.#quotingOf = quotingOf(plan);
    // The sample may end with the footer.
    const { length } = plan.data;
    const sample = plan.data.slice(0, Math.max(1, length - (request.options.footer ?? 0)));
    const rows = sample.map(({ row }) => row);
    const cellsAt = (index: number): string[] => {
      const position = plan.columns[index] as number;
      return sample.map(({ row, cells }) => textOfNumber(plan, row, position, cells[position]));
    };
    const columns = Array.from(plan.columns, (position, index) => {
      const column = new Column(nameOfColumn(position, plan.names, plan.labelColumns), plan.style);
      this.#decide(column, position, rows, cellsAt(index));
      return column;
    });
    this.columns = request.options.asRecords
      ? columnsForRecords(columns, cellsAt, plan.style, request)
      : columns;
  }

  respell(row: Row, pick: number, count: number): string {
    const { plan, request } = this;
    const [column, position] = [this.columns[pick] as Column, plan.columns[pick] as number];
    if (column.kind === 'text' || column.fault) return row.written(position);
    const text = textOfNumber(plan, row, position);
    if (isMissing(text)) return '""';
    if (!column.kind) {
      this.#decide(column, position, [row], [text]);
      return this.respell(row, pick, count);
    }
    const spelt = column.respell(text, count + 1);
    if (!(spelt instanceof Refusal)) return `"${spelt}"`;
    const mayBeLabel =
      spelt.kind === 'wrongType' || (spelt.kind === 'unfitInteger' && column.dtype === 'int64');
    const isInferred =
      request.purpose !== 'array' && requestedKind(request.options, column.name) === undefined;
    const remedy = mayBeLabel && isInferred ? ` ${IF_LABELS}` : '';
    throw badCell(request.name, plan, row, position, `${quote(text)} ${sentence(spelt)}${remedy}`);
  }

  /** A column of nothing but gaps stays undecided until a later row has a value. */
  #decide(column: Column, position: number, rows: readonly Row[], cells: readonly string[]): void {
    const { name: file, purpose, options } = this.request;
    const wanted = requestedKind(options, column.name);
    const present = cells.filter((cell) => !isMissing(cell));
    const quoting = this.#quotingOf(rows, position);
    const [inferred, integers] = wanted === 'text' || wanted === 'time' ? [wanted] : inferKind(present);
    const isQuotedText = wanted === undefined && purpose !== 'array' && isMarkedAsText(quoting, inferred);
    const kind = isQuotedText
      ? 'text'
      : inferred === 'text' && wanted && wanted !== 'text'
        ? 'number'
        : inferred;
    column.quoting = quoting;
    if (!kind) return;

    const dtype = kind === 'text' || kind === 'time' ? undefined : (wanted as DType | undefined);
    column.begin(kind, dtype ?? dtypeOfText(this.request, false), integers);
    if (kind === 'time') {
      if (wanted) column.limitTimes(purpose === 'chunks');
      // A date is no longer than this, and says nothing of the unit.
      column.expectTimes(present.filter((cell) => cell.length > 10).flatMap((cell) => readTime(cell) ?? []));
    } else if (kind !== 'text') {
      // One cell settles the length of lists, or makes a column floats. If it is a bad one, it is refused in its turn.
      const telling = present.find((cell) => !isWhole(cell));
      if (telling !== undefined) column.respell(telling, 1);
    } else if (!wanted && !isQuotedText && isMostlyNumbers(present)) {
      const odd = present.find((cell) => !isNumber(cell));
      if (odd)
        warn(
          options,
          `${file}: the column ${quote(column.name)} is read as text, because it has ${quote(odd)}.`,
        );
    }
  }
}

/** Most dates need no calendar to be known as dates. */
const isTime = (cell: string): boolean =>
  /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])$/.test(cell) || readTime(cell) !== undefined;

/** A list is in quotes because of its commas. */
function isMarkedAsText(
  { marksText, marksAnyText, marksLists }: ColumnQuoting,
  looks: Kind | undefined,
): boolean {
  return looks === undefined || looks === 'time' ? marksAnyText : looks === 'list' ? marksLists : marksText;
}

/** Numbers that would lose something as numbers, such as 00501 and ids of 30 digits, are text. */
function inferKind(cells: readonly string[]): [Kind?, DType?] {
  if (cells.length === 0) return [];
  if (cells.every(isBool)) return ['bool'];
  if (cells.every(isList)) return ['list'];
  if (cells.every(isTime)) return ['time'];
  if (!cells.every(isWhole)) {
    // Labels seldom have fractions, so text among those is a bad cell, and will be refused.
    const hasFractions = cells.some((cell) => !isWhole(cell) && isNumber(cell));
    return [hasFractions && isMostlyNumbers(cells) ? 'number' : 'text'];
  }
  if (cells.some((cell) => LEADING_ZERO.test(cell) || (cell.length > 18 && !isNumber(cell)))) return ['text'];
  const integers = cells.filter((cell) => cell.length > 18 || cell[0] === '-').map(BigInt);
  if (integers.every((value) => BigInt.asIntN(64, value) === value)) return ['number'];
  return integers.every((value) => BigInt.asUintN(64, value) === value) ? ['number', 'uint64'] : ['text'];
}

function isMostlyNumbers(cells: readonly string[]): boolean {
  return cells.filter(isNumber).length > cells.length / 2;
}

function textOfNumber({ width }: Plan, row: Row, position: number, cell = row.cell(position)): string {
  return position === width - 1 ? withoutRemark(cell) : cell.trim();
}

function badCell(file: string, { names }: Plan, row: Row, position: number, problem: string): WarpdockError {
  const place = `line ${row.line}, ${describeColumn(position, names)}`;
  // A number may have a space or an apostrophe of another encoding between its thousands.
  if (!row.isUtf8(position) && /\d/.test(row.cell(position)))
    return notInEncoding(file, `${place}: the cell`);
  return badFile(file, `${place}: ${problem}`);
}

function sentence({ reason }: Refusal): string {
  return reason.endsWith('.') ? reason : `${reason}.`;
}
