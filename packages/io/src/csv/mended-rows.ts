import type { Cells } from './cells.js';
import { encoded } from './lines.js';
import type { Plan } from './plan.js';
import { Row } from './records.js';
import type { RowSink } from './rows.js';

interface Run {
  readonly of: 'sure' | 'mended' | 'nulls';
  readonly first: number;
  count: number;
}

/** Which rows make up a batch. Those that were mended come after the others in the text that is parsed. */
export class RowOrder {
  readonly runs: Run[] = [];
  /** The mended rows, as lines of text. */
  readonly lines: string[] = [];
  count = 0;

  /** Whether they are the first rows of the text, as they stand. */
  get isUnchanged(): boolean {
    return this.runs.every(({ of, first }) => of === 'sure' && first === 0);
  }

  add(of: Run['of'], first: number, count: number): void {
    const last = this.runs.at(-1);
    if (last?.of === of && last.first + last.count === first) last.count += count;
    else this.runs.push({ of, first, count });
    this.count += count;
  }

  /** The numbers of the rows, at most `most` at a time, with -1 for a row of nulls. */
  *numbers(firstMended: number, most: number): Generator<Int32Array> {
    let [left, filled] = [this.count, 0];
    let numbers = new Int32Array(Math.min(left, most));
    for (const { of, first, count } of this.runs) {
      const [start, step] = of === 'nulls' ? [-1, 0] : [first + (of === 'mended' ? firstMended : 0), 1];
      for (let done = 0; done < count; ) {
        const end = Math.min(count, done + numbers.length - filled);
        filled = fillSteps(numbers, filled, start + step * done, step, end - done);
        done = end;
        if (filled < numbers.length) continue;
        yield numbers;
        left -= filled;
        [numbers, filled] = [new Int32Array(Math.min(left, most)), 0];
      }
    }
  }
}

/** Gives where it stopped. */
function fillSteps(numbers: Int32Array, at: number, first: number, step: number, count: number): number {
  for (let index = 0; index < count; index++) numbers[at + index] = first + step * index;
  return at + count;
}

/**
 * Writes the rows that the kernels weren't sure of again, in the plainest form. The kernels then parse those too, so values are
 * made in only one place.
 */
export class MendedRows implements RowSink {
  /** All the rows so far, taken or not. */
  count = 0;
  #order = new RowOrder();
  readonly #delimiter: string;

  constructor(
    private readonly plan: Plan,
    private readonly cells: Cells,
  ) {
    this.#delimiter = encoded(plan.delimiter);
  }

  add(row: Row): void {
    const { columns, width } = this.plan;
    const cells = new Array<string>(width).fill('""');
    for (let pick = 0; pick < columns.length; pick++)
      cells[columns[pick] as number] = this.cells.respell(row, pick, this.count);
    this.#add('mended', this.#order.lines.push(`${cells.join(this.#delimiter)}\n`) - 1, 1);
  }

  addSure(first: number, count: number): void {
    this.#add('sure', first, count);
  }

  addNulls(line: number, count: number): void {
    // This throws if nulls are refused.
    this.cells.respell(new Row(line), 0, this.count);
    this.#add('nulls', 0, count);
  }

  hasText(row: Row): boolean {
    return this.cells.columns.some(
      ({ kind, quoting }, pick) =>
        kind === 'text' && quoting?.keepsEmpty && row.isQuoted(this.plan.columns[pick] as number),
    );
  }

  /** The rows since the last call. */
  take(): RowOrder {
    const order = this.#order;
    this.#order = new RowOrder();
    return order;
  }

  #add(of: Run['of'], first: number, count: number): void {
    this.#order.add(of, first, count);
    this.count += count;
  }
}
