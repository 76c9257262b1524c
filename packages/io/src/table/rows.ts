import { badFile, quote } from '../errors.js';
import { badOption, type ReadArrayOptions } from '../options.js';
import { NOT_A_NUMBER, Refusal } from '../text/cell.js';
import type { ValueSink } from '../text/values.js';
import { describeColumn } from './columns.js';
import { isMissing } from './numbers.js';
import type { Plan } from './plan.js';
import { type Row, usedWidth } from './records.js';

const TOTAL = /^((grand|sub)[ -]?)?(totals?|totale|sum|summe|gesamt):?$/i;

/** Turns rows of cells into values, or into an error with its line and column. */
export class RowReader {
  count = 0;
  /** The latest rows, which may turn out to be the footer. */
  readonly #held: Row[] = [];
  readonly #footer: number | undefined;
  readonly #missing: number | bigint | undefined;

  constructor(
    private readonly name: string,
    private readonly plan: Plan,
    private readonly sink: ValueSink,
    { missing, footer }: ReadArrayOptions,
  ) {
    const value = missing === undefined ? undefined : sink.parse(String(missing));
    if (value instanceof Refusal) throw badOption('missing', `a value of ${sink.dtype}`, missing);
    this.#missing = value;
    this.#footer = footer;
  }

  readonly take = (cells: readonly string[], line: number): void => {
    // A lone "" is how one column's missing value is written.
    if (cells[0] === '' && (cells.length > 1 || this.plan.width > 1) && !cells.some(Boolean)) return;
    if (this.#held.push({ cells, line }) > (this.#footer ?? 1)) this.#read(this.#held.shift() as Row);
  };

  finish(): void {
    const [last] = this.#held;
    if (!last || this.#footer !== undefined) return;
    const label = last.cells.find((cell) => TOTAL.test(cell));
    if (label) {
      const remedy = 'Pass --footer 1 to leave it out, or --footer 0 to keep it.';
      throw badFile(
        this.name,
        `line ${last.line} is labelled ${quote(label)}, and may not be data. ${remedy}`,
      );
    }
    this.#read(last);
  }

  #read({ cells, line }: Row): void {
    const { width, columns, emptyColumns, style } = this.plan;
    if (cells.length !== width || emptyColumns.length > 0) this.#checkWidth(cells, line);
    for (const column of columns) {
      const cell = cells[column] as string;
      const value = style.hasDecimalPoint ? this.sink.parse(cell) : NOT_A_NUMBER;
      this.sink.push(value instanceof Refusal ? this.#readCarefully(cell, line, column) : value);
    }
    this.count++;
  }

  #checkWidth(cells: readonly string[], line: number): void {
    const { width, widthLine, emptyColumns } = this.plan;
    const used = usedWidth({ cells, line });
    const hasStray = emptyColumns.some((column) => cells[column]);
    if (cells.length >= width && used <= width && !hasStray) return;
    const count = (cellCount: number): string => `${cellCount} ${cellCount === 1 ? 'cell' : 'cells'}`;
    const [found, expected] = hasStray ? [used, width - emptyColumns.length] : [cells.length, width];
    const hint =
      this.count === 0 ? ' --skip passes over a title, and --delimiter and --decimal settle the marks.' : '';
    throw badFile(
      this.name,
      `line ${line} has ${count(found)}, and line ${widthLine} has ${expected}.${hint}`,
    );
  }

  #readCarefully(cell: string, line: number, column: number): number | bigint {
    const { style, names, width, textColumns } = this.plan;
    const text = (column === width - 1 ? cell.replace(/\s#.*/, '') : cell).trim();
    const plain = style.toPlain(text);
    const value = plain instanceof Refusal ? plain : this.sink.parse(plain);
    if (!(value instanceof Refusal)) return value;
    if (this.#missing !== undefined && isMissing(text)) return this.#missing;

    let problem = `${quote(text)} ${value.reason}${value.reason.endsWith('.') ? '' : '.'}`;
    if (isMissing(text)) {
      problem = `${text === '' ? 'the cell is empty' : `${quote(text)} is no value`}. Give such cells one with --missing.`;
    } else if (value === NOT_A_NUMBER && textColumns.includes(column) && width > 1) {
      problem += ' Pick the numeric columns with --columns.';
    } else if (value === NOT_A_NUMBER && this.count === 0) {
      problem += ' If this line is not data, pass --header or --skip.';
    }
    throw badFile(this.name, `line ${line}, ${describeColumn(column, names)}: ${problem}`);
  }
}
