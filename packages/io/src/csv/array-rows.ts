import { adviseOnText } from '../columns/pick.js';
import { numbersType } from '../columns/type.js';
import { dtypeOfText, type Request } from '../contents.js';
import { quote } from '../errors.js';
import { missingValue, NOT_A_NUMBER } from '../host/cell.js';
import { batchOfArray, type HostBatch } from '../host/column.js';
import { NumberBuilder } from '../text/number-builder.js';
import { addPlainCell, addScannedCells, addWritten, badCell, sentence, textOfNumber } from './cells.js';
import { isMissing, isNumeric } from './numbers.js';
import type { Plan } from './plan.js';
import type { Row } from './records.js';
import type { RowSink } from './rows.js';

/** Reads the picked cells as one array, row after row. One column gives one axis, and several give two. */
export class ArrayRows implements RowSink {
  readonly #numbers: NumberBuilder;
  readonly #missing: number | bigint | undefined;
  #isFirst = true;

  constructor(
    private readonly plan: Plan,
    private readonly request: Request,
  ) {
    const { missing } = request.options;
    this.#numbers = new NumberBuilder(dtypeOfText(request, true));
    this.#missing = missing === undefined ? undefined : missingValue(this.#numbers.dtype, missing);
  }

  holdsFloats(): boolean {
    return this.#numbers.isFloat;
  }

  add(row: Row): void {
    const mark = this.plan.style.markCode;
    const { columns } = this.plan;
    for (let index = 0; index < columns.length; index++) {
      // Most rows are taken whole by this call.
      index = addScannedCells(this.#numbers, row, columns, index, columns.length);
      if (index === columns.length) break;
      const column = columns[index] as number;
      if (!addPlainCell(this.#numbers, row, column, mark)) this.#addCarefully(row, column);
    }
    this.#isFirst = false;
  }

  take(): HostBatch {
    const { dtype, length } = this.#numbers;
    const width = this.plan.columns.length;
    return batchOfArray(numbersType(dtype, width === 1 ? [] : [width]), length / width, this.#numbers.take());
  }

  #addCarefully(row: Row, column: number): void {
    const { plan } = this;
    const text = textOfNumber(plan, row, column);
    const isGap = isMissing(text);
    if (isGap && this.#missing !== undefined) {
      this.#numbers.push(this.#missing);
      return;
    }
    const refusal = addWritten(this.#numbers, plan, text);
    if (!refusal) return;

    let problem = `${quote(text)} ${sentence(refusal)}`;
    if (isGap) {
      problem = `${text === '' ? 'the cell is empty' : `${quote(text)} is no value`}. Give such cells one with --missing.`;
      if (this.#isFirst && !plan.hasHeader) problem += ' If this line is a title, pass --skip.';
    } else if (
      refusal === NOT_A_NUMBER &&
      plan.width > 1 &&
      !plan.data.some((sampled) => isNumeric(sampled.row.cell(column)))
    ) {
      const others = plan.numeric.filter((other) => !plan.labelColumns.includes(other));
      problem += ` ${adviseOnText(others.map((other) => plan.names[other] || String(other + 1)))}`;
    } else if (refusal === NOT_A_NUMBER && this.#isFirst) {
      problem += ' If this line is not data, pass --header or --skip.';
    }
    throw badCell(this.request.name, plan, row, column, problem);
  }
}
