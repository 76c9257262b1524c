import type { Request } from '../contents.js';
import { badFile, quote } from '../errors.js';
import { warn } from '../options.js';
import type { Plan } from './plan.js';
import type { Row } from './records.js';

const TOTAL = /^((grand|sub)[ -]?)?(totals?|totale|sum|summe|gesamt):?$/i;

/** Takes the rows of data, in order. */
export interface RowSink {
  add(row: Row): void;
  /** Rows that the kernels were sure of. */
  addSure(first: number, count: number): void;
  addNulls(line: number, count: number): void;
  /** Whether a row of empty cells has the empty text in one of them. */
  hasText(row: Row): boolean;
}

/** Rows with nothing in them, one after another. */
interface EmptyRows {
  readonly line: number;
  count: number;
  /** Whether they are blank lines. In a table of one column, that is how a spreadsheet writes a gap. */
  areBlank: boolean;
}

/** Decides which rows are data, and holds them to the table's width. */
export class RowFilter {
  #count = 0;
  /** The latest rows, which may turn out to be the footer, each with the empty rows above it. */
  readonly #held: { row: Row; above: EmptyRows | undefined }[] = [];
  #empty: EmptyRows | undefined;
  #lastSure: Row | undefined;
  #hasWarned = false;
  readonly #mostHeld: number;

  constructor(
    private readonly plan: Plan,
    private readonly sink: RowSink,
    private readonly request: Request,
  ) {
    this.#mostHeld = request.options.footer ?? 1;
  }

  take(row: Row): void {
    const { width, header } = this.plan;
    if (row.isBlank) {
      if (width === 1 && (header || this.#count + this.#held.length > 0)) this.#noteEmpty(row);
    } else if ((row.count > 1 || width > 1) && row.usedCount === 0 && !this.sink.hasText(row)) {
      // A lone "" is how one column's missing value is written, and doesn't come here.
      if (row.count >= width) this.#noteEmpty(row);
    } else {
      const count = this.#held.push({ row, above: this.#empty });
      this.#empty = undefined;
      if (count > this.#mostHeld) this.#readOldest();
    }
  }

  /** The caller sees to it that they aren't in the footer, and gives `last` unless more such rows follow. */
  takeSure(first: number, count: number, last: Row | undefined): void {
    while (this.#held.length > 0) this.#readOldest();
    if (this.#empty) this.#readEmpty(this.#empty, false);
    this.#empty = undefined;
    this.sink.addSure(first, count);
    this.#count += count;
    this.#lastSure = last;
  }

  finish(): void {
    const { name, options } = this.request;
    if (options.footer) return;
    const last = this.#held[0]?.row ?? this.#lastSure;
    const label = last?.cells(1000).find((cell) => TOTAL.test(cell));
    if (label) {
      const remedy = 'Pass --footer 1 to leave it out, or --footer 0 to keep it.';
      throw badFile(name, `line ${last?.line} is labelled ${quote(label)}, and may not be data. ${remedy}`);
    }
    if (this.#held.length > 0) this.#readOldest();
    if (this.#empty && (!this.#empty.areBlank || options.emptyRows === 'keep'))
      this.#readEmpty(this.#empty, true);
  }

  #noteEmpty({ line, isBlank }: Row): void {
    this.#empty ??= { line, count: 0, areBlank: isBlank };
    if (isBlank === this.#empty.areBlank) this.#empty.count++;
  }

  #readOldest(): void {
    const { row, above } = this.#held.shift() as { row: Row; above: EmptyRows | undefined };
    if (above) this.#readEmpty(above, false);
    if (row.hasStrayQuote)
      throw badFile(
        this.request.name,
        `a quote on line ${row.line} closes on a later line, and text follows it.`,
      );
    if (row.count !== this.plan.width || this.plan.emptyColumns.length > 0) this.#checkWidth(row);
    this.sink.add(row);
    this.#count++;
  }

  /** Under a title or at the end, they are probably a spreadsheet's spacing. Elsewhere they are probably data. */
  #readEmpty({ line, count, areBlank }: EmptyRows, isAtEnd: boolean): void {
    const { name, purpose, options } = this.request;
    const { emptyRows } = options;
    const holdsGaps = purpose !== 'array' || options.missing !== undefined;
    if (emptyRows === 'skip') return;
    if (emptyRows === 'keep' || (holdsGaps && !areBlank)) {
      this.sink.addNulls(line, count);
      return;
    }
    const keep = [!holdsGaps && '--missing nan', areBlank && '--empty-rows keep'].filter(Boolean).join(' ');
    if (areBlank || (!isAtEnd && !this.plan.hasTitle)) {
      const problem = areBlank
        ? 'is empty, which in one column may be a missing value'
        : 'has only empty cells';
      throw badFile(
        name,
        `line ${line} ${problem}. Pass ${keep} to keep such rows, or --empty-rows skip to leave them out.`,
      );
    }
    if (!this.#hasWarned)
      warn(
        options,
        `${name}: line ${line} is empty, and such rows are left out. To keep them, pass ${keep}.`,
      );
    this.#hasWarned = true;
  }

  #checkWidth(row: Row): void {
    const { width, widthLine, emptyColumns } = this.plan;
    const used = row.usedCount;
    const hasStray = emptyColumns.some((column) => row.cell(column));
    if (row.count >= width && used <= width && !hasStray) return;
    const [found, expected] = hasStray ? [used, width - emptyColumns.length] : [row.count, width];
    const hint =
      this.#count === 0 ? ' --skip passes over a title, and --delimiter and --decimal settle the marks.' : '';
    const cells = `${found} ${found === 1 ? 'cell' : 'cells'}`;
    throw badFile(
      this.request.name,
      `line ${row.line} has ${cells}, and line ${widthLine} has ${expected}.${hint}`,
    );
  }
}
