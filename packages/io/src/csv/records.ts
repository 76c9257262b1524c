// Text to rows of cells, for the sample and for the rows that the kernels aren't sure of. A CSV library can't do this job,
// because whether a line is a comment depends on its cells.
import { isUtf8 } from 'node:buffer';
import { decoded, encoded, nextLine } from './lines.js';

/** Stands for any run of spaces and tabs. */
export const SPACES = ' ';

const TAB = 9;
const NEWLINE = 10;
const RETURN = 13;
const SPACE = 32;
const QUOTE = 34;
const HASH = 35;
const PERCENT = 37;
const SLASH = 47;

/** A spreadsheet's errors, such as #N/A and #ÜBERLAUF!, are cells. So is the # that heads a column of row numbers. */
const COMMENT_MARK =
  /[ \t]*(?:#(?!(?:N\/A|NV|DIV\/0!|(?:[A-Z]|\xc3[\x84\x96\x9c])+[!?])(?:[,;|\s]|$)|#{3,}[,;\t]|[,;]\S)|\/\/|%+[ \r\n])/y;

/** Whether the line at `start` begins as a comment does. It may be a row all the same. */
export function isMarked(text: string, start: number): boolean {
  const code = text.charCodeAt(start);
  if (code > SPACE && code !== HASH && code !== PERCENT && code !== SLASH) return false;
  COMMENT_MARK.lastIndex = start;
  return COMMENT_MARK.test(text);
}

export class Row {
  /** Where each cell starts and ends: with its quotes, and without the blanks around it. */
  readonly bounds: number[] = [];
  /** Where the next row starts, or -1 if a quote was still open when the text ended. */
  end = -1;
  /** A quoted cell may hold line ends. */
  lastLine: number;
  /** Text follows a quote that closes on a later line. The opening quote was probably a stray one, and has swallowed rows. */
  hasStrayQuote = false;

  constructor(
    readonly line: number,
    readonly text = '',
    readonly start = 0,
  ) {
    this.lastLine = line;
  }

  get count(): number {
    return this.bounds.length >> 1;
  }

  /** The count without the empty cells at the end. */
  get usedCount(): number {
    let count = this.count;
    while (count > 0 && this.cell(count - 1) === '') count--;
    return count;
  }

  /** A line with nothing on it, not even a delimiter or quotes. */
  get isBlank(): boolean {
    return this.count === 1 && this.bounds[0] === this.bounds[1];
  }

  /** A cell's bytes, with its quotes. */
  written(column: number): string {
    return column < this.count ? this.text.slice(this.bounds[2 * column], this.bounds[2 * column + 1]) : '';
  }

  isQuoted(column: number): boolean {
    if (column >= this.count) return false;
    const first = this.bounds[2 * column] as number;
    const last = (this.bounds[2 * column + 1] as number) - 1;
    return last > first && this.text.charCodeAt(first) === QUOTE && this.text.charCodeAt(last) === QUOTE;
  }

  isUtf8(column: number): boolean {
    return isUtf8(Buffer.from(this.written(column), 'latin1'));
  }

  cell(column: number): string {
    const text = decoded(this.written(column));
    if (!this.isQuoted(column)) return text.trim();
    const inside = text.slice(1, -1);
    return inside.includes('"') ? inside.replaceAll('""', '"') : inside;
  }

  cells(most = Infinity): string[] {
    const cells: string[] = [];
    for (let column = 0; column < Math.min(this.count, most); column++) cells.push(this.cell(column));
    return cells;
  }
}

/** Splits a text of whole lines. A line that starts as a comment does is first split by itself, for `isComment` to judge. */
export class Splitter implements Iterable<Row> {
  /** Where it has stopped: at the end, or at a row whose quote is still open. */
  offset = 0;
  readonly #delimiter: string;

  constructor(
    private readonly text: string,
    delimiter: string,
    public line = 1,
    private readonly isComment: (row: Row) => boolean = () => false,
  ) {
    this.#delimiter = delimiter < '\x80' ? delimiter : encoded(delimiter);
  }

  *[Symbol.iterator](): Generator<Row> {
    const { text } = this;
    while (this.offset < text.length) {
      if (isMarked(text, this.offset)) {
        const end = nextLine(text, this.offset);
        if (this.isComment(this.#split(end))) {
          this.offset = end;
          this.line++;
          continue;
        }
      }
      const row = this.#split(text.length);
      if (row.end < 0) return;
      this.offset = row.end;
      this.line = row.lastLine + 1;
      yield row;
    }
  }

  /** A quote has to close before `limit`. */
  #split(limit: number): Row {
    const { text } = this;
    const delimiter = this.#delimiter;
    const row = new Row(this.line, text, this.offset);
    const mark = delimiter.charCodeAt(0);
    const isSpaces = mark === SPACE;
    for (let at = this.offset; ; at += delimiter.length) {
      let code = text.charCodeAt(at);
      while (code === SPACE || (code === TAB && mark !== TAB)) code = text.charCodeAt(++at);
      if (isSpaces && row.count > 0 && (isBreak(code) || text.startsWith('# ', at))) return ended(row, at);
      const first = at;
      const lineBefore = row.lastLine;
      if (code === QUOTE) at = closingQuote(row, at, limit);
      if (at < 0) return row;
      const stop = at;
      for (code = text.charCodeAt(at); !isBreak(code); code = text.charCodeAt(++at))
        if (
          code === mark ? delimiter.length === 1 || text.startsWith(delimiter, at) : isSpaces && code === TAB
        )
          break;
      let end = at;
      while (end > first && isBlank(text.charCodeAt(end - 1))) end--;
      if (row.lastLine > lineBefore && end > stop + 1) row.hasStrayQuote = true;
      row.bounds.push(first, end);
      if (isBreak(code)) return ended(row, at);
    }
  }
}

const isBreak = (code: number): boolean => code === NEWLINE || code === RETURN;
const isBlank = (code: number): boolean => code === SPACE || code === TAB;

function ended(row: Row, at: number): Row {
  row.end = nextLine(row.text, at);
  return row;
}

/** Two quotes in a row stand for one. It counts the lines that it passes. */
function closingQuote(row: Row, opening: number, limit: number): number {
  const { text } = row;
  for (let at = opening + 1; at < limit; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE && text.charCodeAt(++at) !== QUOTE) return at - 1;
    if (!isBreak(code)) continue;
    row.lastLine++;
    at = nextLine(text, at) - 1;
  }
  return -1;
}
