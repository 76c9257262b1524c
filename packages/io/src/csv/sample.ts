// The first lines of a table, from which its layout is decided. Every later line is held to that.
import { countLines } from '../text/count-lines.js';
import { isNumeric } from './numbers.js';
import { isMarked, type Row, Splitter } from './records.js';

/** Comments and empty lines don't count towards these. Of very long lines, two are enough. */
const WANTED = { characters: 32 * 1024, lines: 4, mostCharacters: 1024 * 1024 };
/** Comments beyond this many characters are let go of at the top, and end the sample further down. */
const MAX_COMMENTS = 512 * 1024;
/** Of each row, only these many cells are looked at. */
const MAX_CELLS = 16_384;

export interface Sample {
  readonly text: string;
  readonly firstLine: number;
  /** Whether comments above `text` have been let go of. */
  readonly lacksComments: boolean;
}

export interface SampleRow {
  readonly row: Row;
  readonly cells: readonly string[];
  readonly used: number;
}

/** `head` is all that was taken from `chunks`, and starts as the sample does. */
export async function takeSample(
  chunks: AsyncIterator<string>,
  firstLine: number,
): Promise<{ sample: Sample; head: string }> {
  let [head, line, lines, characters, quotes] = ['', firstLine, 0, 0, 0];
  const cutAt = (end: number) => ({
    head,
    sample: { text: head.slice(0, end), firstLine: line, lacksComments: line > firstLine },
  });
  for (let next = await chunks.next(); !next.done; next = await chunks.next()) {
    const chunk = next.value;
    if (lines === 0 && head.length > MAX_COMMENTS) [head, line] = ['', line + countLines(head)];
    const before = head.length;
    head += chunk;
    for (let start = 0, end = 0; start < chunk.length; start = end) {
      end = chunk.indexOf('\n', start) + 1;
      if (end - start === 1 || isMarked(chunk, start)) continue;
      characters += end - start;
      // A row goes on over a line's end while a quote is open.
      quotes += chunk.slice(start, end).split('"').length - 1;
      if (quotes % 2 === 0 || characters > WANTED.mostCharacters) lines++;
      const isEnough =
        lines >= WANTED.lines
          ? characters >= WANTED.characters
          : lines >= 2 && characters > WANTED.mostCharacters;
      if (isEnough) return cutAt(before + end);
    }
    if (lines > 0 && head.length - characters > 2 * MAX_COMMENTS) break;
  }
  return cutAt(head.length);
}

export type RowsWith = (delimiter: string) => readonly SampleRow[];

/** It splits the sample only once with each delimiter, since a line may have millions of cells. */
export function splitterOf(sample: Sample, comments: boolean | undefined): RowsWith {
  const known = new Map<string, SampleRow[]>();
  return (delimiter) => {
    if (!known.has(delimiter)) known.set(delimiter, sampleRows(sample, delimiter, comments));
    return known.get(delimiter) as SampleRow[];
  };
}

/** The rows that aren't empty, as far as they make sense with this delimiter. Lines that start as comments do are left out. */
function sampleRows(
  { text, firstLine }: Sample,
  delimiter: string,
  comments: boolean | undefined,
): SampleRow[] {
  const rowsOf = (isComment: (row: Row) => boolean): SampleRow[] => {
    const rows: SampleRow[] = [];
    new Splitter(delimiter).forEachRow(text, firstLine, isComment, (row) => {
      if (row.usedCount > 0) rows.push({ row, cells: row.cells(MAX_CELLS), used: row.usedCount });
    });
    return rows;
  };
  const rows = rowsOf(() => comments !== false);
  const [header] = rows;
  if (comments !== undefined || !header || rows.length > 1 || header.cells.some(isNumeric)) return rows;
  // Under a header, every row may start with a mark, as in a column of colours such as #ff8800.
  return rowsOf(
    (row) => row.line < header.row.line || hasSpaceAfterMark(row) || row.count !== header.row.count,
  );
}

export function hasSpaceAfterMark(row: Row): boolean {
  const start = row.startOf(0);
  return /^\s*(#+|\/\/+|%+)\s/.test(row.text.slice(start, start + 200));
}
