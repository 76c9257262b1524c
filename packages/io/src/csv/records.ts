// Text to rows of cells. A CSV library can't do this job: whether a line is a comment depends on its cells, and numbers are
// parsed where they stand, several times faster than by way of a string for each cell.

import { scanDecimal, scanInteger } from '../text/plain-number.js';

/** Stands for any run of spaces and tabs. */
export const SPACES = ' ';

/** Which numbers the splitter reads in a column while it passes over the cells. */
export const Scan = { none: 0, integers: 1, decimals: 2 } as const;

const TAB = 9;
const NEWLINE = 10;
const SPACE = 32;
const QUOTE = 34;
const HASH = 35;
const PERCENT = 37;
const SLASH = 47;

/** A spreadsheet's errors, such as #N/A, are cells. So is the # that heads a column of row numbers. */
const COMMENT_MARK =
  /[ \t]*(?:#(?!(?:N\/A|NV|DIV\/0!|[A-ZÄÖÜ]+[!?])(?:[,;|\s]|$)|#{3,}[,;\t]|[,;]\S)|\/\/|%+[ \n])/y;

/** Whether the line at `start`, whose first character has this code, begins as a comment does. It may be a row all the same. */
export function isMarked(text: string, start: number, code = text.charCodeAt(start)): boolean {
  if (code > SPACE && code !== HASH && code !== PERCENT && code !== SLASH) return false;
  COMMENT_MARK.lastIndex = start;
  return COMMENT_MARK.test(text);
}

export class Row {
  count = 0;
  /** Where its \n is, or -1 if a quote was still open when the text ended. */
  end = -1;
  /** A quoted cell may hold line ends. */
  lastLine: number;
  /** Text follows a quote that closes on a later line. The opening quote was probably a stray one, and has swallowed rows. */
  hasStrayQuote = false;

  constructor(
    readonly line: number,
    public text = '',
    /** The text's character codes, which are much quicker to scan. */
    public codes: Uint16Array = new Uint16Array(0),
    /** From `first` on, where each cell starts and ends: with its quotes, and without the blanks around it. */
    public bounds: Int32Array = new Int32Array(0),
    public first = 0,
    /** From half of `first` on, the number in each cell of a scanned column, or NaN. */
    public numbers: Float64Array = new Float64Array(0),
  ) {
    this.lastLine = line;
  }

  /** The count without the empty cells at the end. */
  get usedCount(): number {
    let count = this.count;
    while (count > 0 && this.cell(count - 1) === '') count--;
    return count;
  }

  /** A line with nothing on it, not even a delimiter or quotes. */
  get isBlank(): boolean {
    return this.count === 1 && this.startOf(0) === this.endOf(0);
  }

  startOf(column: number): number {
    return this.bounds[this.first + 2 * column] as number;
  }

  endOf(column: number): number {
    return this.bounds[this.first + 2 * column + 1] as number;
  }

  isQuoted(column: number): boolean {
    const start = this.startOf(column);
    const end = this.endOf(column);
    return (
      column < this.count && this.codes[start] === QUOTE && end - start > 1 && this.codes[end - 1] === QUOTE
    );
  }

  cell(column: number): string {
    if (column >= this.count) return '';
    const raw = this.text.slice(this.startOf(column), this.endOf(column));
    return this.isQuoted(column) ? raw.slice(1, -1).replaceAll('""', '"') : raw.trim();
  }

  /** Gives it a copy of its own part of the splitter's memory. */
  detach(): void {
    const start = this.startOf(0);
    this.text = this.text.slice(start, this.end + 1);
    this.codes = this.codes.slice(start, this.end + 1);
    this.bounds = this.bounds.slice(this.first, this.first + 2 * this.count);
    for (let index = 0; index < this.bounds.length; index++)
      this.bounds[index] = (this.bounds[index] as number) - start;
    this.numbers = this.numbers.slice(this.first >> 1, (this.first >> 1) + this.count);
    this.first = 0;
  }

  cells(most = Infinity): string[] {
    return Array.from({ length: Math.min(this.count, most) }, (_, column) => this.cell(column));
  }
}

/** Splits texts of whole lines. Its rows share its memory, until `keep` gives that to them. */
export class Splitter {
  #codes = new Uint16Array(0);
  #bounds = new Int32Array(0);
  #numbers = new Float64Array(0);
  #text = '';
  /** Where the next row's bounds go. */
  #next = 0;

  /** The character code of the decimal mark, once it is known. */
  decimalMark = -1;

  /** `scans` has a `Scan` for each column, and may change between texts. Reading a number takes little longer than passing over it. */
  constructor(
    private readonly delimiter: string,
    private readonly scans: Uint8Array = new Uint8Array(0),
  ) {}

  /**
   * Gives each row of `text` to `take`, and returns where it stopped: at the end, or at a row whose quote is still open.
   * A line that starts as a comment does is first split by itself, for `isComment` to judge.
   */
  forEachRow(
    text: string,
    firstLine: number,
    isComment: (row: Row) => boolean,
    take: (row: Row) => void,
  ): { offset: number; line: number } {
    this.#load(text);
    let [offset, line] = [0, firstLine];
    while (offset < text.length) {
      if (isMarked(text, offset, this.#codes[offset])) {
        const end = text.indexOf('\n', offset);
        if (isComment(this.#split(offset, end, line))) {
          offset = end + 1;
          line++;
          continue;
        }
      }
      const row = this.#split(offset, text.length, line);
      if (row.end < 0) break;
      this.#next += 2 * row.count;
      take(row);
      offset = row.end + 1;
      line = row.lastLine + 1;
    }
    return { offset, line };
  }

  /** Lets rows of the last text outlive the next one. Call it before that is split. */
  keep(rows: readonly Row[]): void {
    for (const row of rows) if (row.codes === this.#codes) row.detach();
  }

  #load(text: string): void {
    if (this.#codes.length < text.length) {
      this.#codes = new Uint16Array(2 * text.length);
      // Each cell takes at least one character, its delimiter. Pages that are never touched cost nothing.
      this.#bounds = new Int32Array(2 * this.#codes.length);
      this.#numbers = new Float64Array(this.#codes.length);
    }
    Buffer.from(this.#codes.buffer).write(text, 'utf16le');
    this.#text = text;
    this.#next = 0;
  }

  /** A quote has to close before `limit`. */
  #split(start: number, limit: number, line: number): Row {
    const codes = this.#codes;
    const bounds = this.#bounds;
    const numbers = this.#numbers;
    const { scans } = this;
    const row = new Row(line, this.#text, codes, bounds, this.#next, numbers);
    const mark = this.delimiter.charCodeAt(0);
    const markLength = this.delimiter.length;
    const isSpaces = mark === SPACE;
    const otherMark = isSpaces ? TAB : mark;
    const decimalMark = this.decimalMark === mark ? -1 : this.decimalMark;
    let next = this.#next;
    for (let at = start; ; at += markLength) {
      let code = codes[at] as number;
      while (code === SPACE || (code === TAB && mark !== TAB)) code = codes[++at] as number;
      if (isSpaces && next > row.first && (code === NEWLINE || (code === HASH && codes[at + 1] === SPACE))) {
        row.end = codes.indexOf(NEWLINE, at);
        break;
      }
      const first = at;
      const lineBefore = row.lastLine;
      const column = (next - row.first) >> 1;
      const scan = code !== QUOTE && column < scans.length ? scans[column] : Scan.none;
      if (scan === Scan.decimals) at = scanDecimal(codes, at, decimalMark, numbers, next >> 1);
      else if (scan === Scan.integers) at = scanInteger(codes, at, numbers, next >> 1);
      else if (code === QUOTE) at = closingQuote(row, at, limit);
      if (at < 0) break;
      const stop = at;
      code = codes[at] as number;
      while (code !== mark && code !== NEWLINE && code !== otherMark) code = codes[++at] as number;
      let end = at;
      while (end > first && (codes[end - 1] === SPACE || codes[end - 1] === TAB)) end--;
      if (row.lastLine > lineBefore && end > stop + 1) row.hasStrayQuote = true;
      if (column < scans.length && (scan === Scan.none || end > stop)) numbers[next >> 1] = Number.NaN;
      bounds[next++] = first;
      bounds[next++] = end;
      if (code === NEWLINE) {
        row.end = at;
        break;
      }
    }
    row.count = (next - row.first) >> 1;
    return row;
  }
}

/** Two quotes in a row stand for one. It counts the lines that it passes. */
function closingQuote(row: Row, opening: number, limit: number): number {
  const { codes } = row;
  for (let at = opening + 1; at < limit; at++) {
    if (codes[at] === NEWLINE) row.lastLine++;
    else if (codes[at] === QUOTE && codes[++at] !== QUOTE) return at - 1;
  }
  return -1;
}

/** The cells of one line. */
export function cellsOfLine(line: string, delimiter: string): string[] {
  let cells: string[] = [];
  new Splitter(delimiter).forEachRow(
    `${line}\n`,
    1,
    () => false,
    (row) => {
      cells = row.cells();
    },
  );
  return cells;
}
