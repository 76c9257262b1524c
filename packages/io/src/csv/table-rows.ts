import type { DType } from '@warpdock/core';
import { checkColumnCount } from '../columns/pick.js';
import type { Request } from '../contents.js';
import { quote } from '../errors.js';
import { Refusal } from '../host/cell.js';
import type { HostBatch } from '../host/column.js';
import { requestedKind, warn } from '../options.js';
import { ColumnBuilder, type Kind } from '../text/column-builder.js';
import { unguard } from '../text/formulas.js';
import { WHOLE_NUMBER } from '../text/number-builder.js';
import { parseTime } from '../text/time.js';
import { addPlainCell, addScannedCells, addWritten, badCell, sentence, textOfNumber } from './cells.js';
import { isBool, isList, isMissing, isNumber, itemsOfList } from './numbers.js';
import type { Plan } from './plan.js';
import type { Row } from './records.js';
import type { RowSink } from './rows.js';

const NOT_A_LIST = new Refusal('is not a list of numbers');
const ABBREVIATED = new Refusal('lacks the values that NumPy left out at "...". Save the table as Parquet');
const IF_LABELS =
  "If it holds labels, give it the dtype 'text', as `warpdock convert --dtype NAME=text` does.";
const LEADING_ZERO = /^0\d+$/;

/** Reads each picked column with a type of its own, which its cells in the sample decide. */
export class TableRows implements RowSink {
  readonly #builders: ColumnBuilder[];
  readonly #warned = new Set<ColumnBuilder>();
  #rows = 0;

  constructor(
    private readonly plan: Plan,
    private readonly request: Request,
  ) {
    checkColumnCount(request.name, plan.columns.length);
    this.#builders = Array.from(plan.columns, (column) => {
      const unnamed = column === plan.labelColumns[0] ? 'index' : `column${column + 1}`;
      const builder = new ColumnBuilder(unguard(plan.names[column] ?? '') || unnamed, request);
      if (!builder.kind)
        this.#decide(
          builder,
          plan.data.map(({ row }) => textOfNumber(plan, row, column)),
        );
      return builder;
    });
  }

  holdsFloats(index: number): boolean {
    const builder = this.#builders[index] as ColumnBuilder;
    return builder.kind === 'number' && builder.numbers.isFloat;
  }

  add(row: Row): void {
    const { columns, style } = this.plan;
    const mark = style.markCode;
    for (let index = 0; index < columns.length; index++) {
      const builder = this.#builders[index] as ColumnBuilder;
      const column = columns[index] as number;
      const { numbers } = builder;
      const isAdded =
        builder.kind === 'number' &&
        (addScannedCells(numbers, row, columns, index, index + 1) > index ||
          addPlainCell(numbers, row, column, mark));
      if (isAdded) builder.rows++;
      else if (!builder.fault) this.#addCarefully(builder, row, column);
    }
    this.#rows++;
  }

  take(): HostBatch {
    const rows = this.#rows;
    this.#rows = 0;
    return { rows, columns: this.#builders.map((builder) => builder.take()) };
  }

  /** A column of nothing but gaps stays undecided until a later row has a value. */
  #decide(builder: ColumnBuilder, cells: readonly string[]): void {
    const present = cells.filter((cell) => !isMissing(cell));
    if (present.length === 0) return;
    const [kind, dtype] = inferKind(present);
    const isNumbers = requestedKind(this.request.options, builder.name) !== undefined && kind === 'text';
    builder.begin(isNumbers ? 'number' : kind, dtype);
    const odd =
      builder.kind === 'text' && isMostlyNumbers(present) && present.find((cell) => !isNumber(cell));
    if (odd)
      warn(
        this.request.options,
        `${this.request.name}: the column ${quote(builder.name)} is read as text, because it has ${quote(odd)}.`,
      );
  }

  #addCarefully(builder: ColumnBuilder, row: Row, column: number): void {
    const { plan, request } = this;
    if (!builder.kind) this.#decide(builder, [textOfNumber(plan, row, column)]);
    // Only an empty cell is null in text, where NA may be a country and None a choice.
    const text = builder.kind === 'text' ? row.cell(column) : textOfNumber(plan, row, column);
    const isNull = builder.kind === 'text' ? text === '' : isMissing(text);
    if (isNull) builder.addNull();
    const refusal = isNull ? undefined : this.#addValue(builder, text);
    if (!refusal) return;
    const mayBeLabel =
      refusal.kind === 'wrongType' || (refusal.kind === 'unfitInteger' && builder.numbers.dtype === 'int64');
    const isInferred =
      request.purpose !== 'array' && requestedKind(request.options, builder.name) === undefined;
    const remedy = mayBeLabel && isInferred ? ` ${IF_LABELS}` : '';
    throw badCell(request.name, plan, row, column, `${quote(text)} ${sentence(refusal)}${remedy}`);
  }

  /** The rows before it are numbers already, so all that can be done is to say so. */
  #noteLeadingZero(builder: ColumnBuilder, text: string): void {
    const { name, options } = this.request;
    if (
      this.#warned.has(builder) ||
      builder.numbers.dtype !== 'int64' ||
      (requestedKind(options, builder.name) ?? options.dtype)
    )
      return;
    this.#warned.add(builder);
    warn(
      options,
      `${name}: the column ${quote(builder.name)} is read as numbers, although it has ${quote(text)}. ${IF_LABELS}`,
    );
  }

  #addValue(builder: ColumnBuilder, text: string): Refusal | undefined {
    if (builder.kind === 'list') return addList(builder, text);
    if (builder.kind !== 'number') return builder.add(builder.kind === 'text' ? unguard(text) : text);
    if (LEADING_ZERO.test(text)) this.#noteLeadingZero(builder, text);
    const refusal = addWritten(builder.numbers, this.plan, text);
    if (!refusal) builder.rows++;
    return refusal;
  }
}

/** Numbers that would lose something as numbers, such as 00501 and ids of 30 digits, are text. */
function inferKind(cells: readonly string[]): [Kind, DType?] {
  if (cells.every(isBool)) return ['bool'];
  if (cells.every(isList)) return ['list'];
  if (cells.every((cell) => parseTime(cell) !== undefined)) return ['time'];
  // Labels seldom have fractions, so text among those is a bad cell, and will be refused.
  if (isMostlyNumbers(cells) && cells.some((cell) => isNumber(cell) && !WHOLE_NUMBER.test(cell)))
    return ['number'];
  if (!cells.every(isNumber) || cells.some((cell) => LEADING_ZERO.test(cell))) return ['text'];
  const integers = cells.map(BigInt);
  if (integers.every((value) => BigInt.asIntN(64, value) === value)) return ['number'];
  return integers.every((value) => BigInt.asUintN(64, value) === value) ? ['number', 'uint64'] : ['text'];
}

function isMostlyNumbers(cells: readonly string[]): boolean {
  return cells.filter(isNumber).length > cells.length / 2;
}

function addList(builder: ColumnBuilder, text: string): Refusal | undefined {
  if (!isList(text)) return NOT_A_LIST;
  const items = itemsOfList(text);
  for (const item of items) {
    const refusal =
      item === '...' ? ABBREVIATED : builder.numbers.add(item !== '' && isMissing(item) ? 'nan' : item);
    if (refusal)
      return refusal === ABBREVIATED ? refusal : new Refusal(`has ${quote(item)}, which ${refusal.reason}`);
  }
  builder.endList(items.length);
  return undefined;
}
