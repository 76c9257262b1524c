// What both ways of reading rows do with a cell.
import type { WarpdockError } from '@warpdock/core';
import { describeColumn } from '../columns/pick.js';
import { badFile } from '../errors.js';
import { Refusal } from '../host/cell.js';
import type { NumberBuilder } from '../text/number-builder.js';
import { withoutRemark } from './numbers.js';
import type { Plan } from './plan.js';
import type { Row } from './records.js';

/** The quickest way, for the numbers that the splitter has scanned. It returns the first of these columns that needs more care. */
export function addScannedCells(
  numbers: NumberBuilder,
  row: Row,
  columns: Int32Array,
  begin: number,
  end: number,
): number {
  return row.count === 0 ? begin : numbers.addScanned(row.numbers, row.first >> 1, columns, begin, end);
}

/**
 * The next quickest way. It takes numbers in quotes, and fractions in a column that has just turned to floats, which the splitter
 * scans for integers until its next text. It gives false for a cell that needs more care.
 */
export function addPlainCell(numbers: NumberBuilder, row: Row, column: number, mark: number): boolean {
  if (column >= row.count) return false;
  const quotes = row.isQuoted(column) ? 1 : 0;
  return numbers.addPlain(row.codes, row.startOf(column) + quotes, row.endOf(column) - quotes, mark);
}

export function textOfNumber({ width }: Plan, row: Row, column: number): string {
  return column === width - 1 ? withoutRemark(row.cell(column)) : row.cell(column).trim();
}

/** For a number in any of the forms that people write. */
export function addWritten(numbers: NumberBuilder, { style }: Plan, text: string): Refusal | undefined {
  const plain = style.toPlain(text);
  return plain instanceof Refusal ? plain : numbers.add(plain);
}

export function badCell(
  file: string,
  { names }: Plan,
  row: Row,
  column: number,
  problem: string,
): WarpdockError {
  return badFile(file, `line ${row.line}, ${describeColumn(column, names)}: ${problem}`);
}

export function sentence({ reason }: Refusal): string {
  return reason.endsWith('.') ? reason : `${reason}.`;
}
