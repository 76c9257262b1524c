// What both ways of reading rows do with a cell.
import type { WarpdockError } from '@warpdock/core';
import { badFile } from '../errors.js';
import { Refusal } from '../host/cell.js';
import { describeColumn } from '../host/pick.js';
import type { NumberBuilder } from '../text/number-builder.js';
import { withoutRemark } from './numbers.js';
import type { Plan } from './plan.js';
import type { Row } from './records.js';

/** The quick way for a number. It gives false for any cell that needs more care. */
export function addPlainCell(numbers: NumberBuilder, row: Row, column: number, mark: number): boolean {
  if (column >= row.count) return false;
  if (numbers.addScanned(row.numberOf(column))) return true;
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
