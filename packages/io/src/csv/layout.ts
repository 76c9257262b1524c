// Where the data starts, and what stands above it.
import { badFile, quote } from '../errors.js';
import type { ReadOptions } from '../options.js';
import { isMissing, isNumeric } from './numbers.js';
import { SPACES } from './records.js';
import { findLabelledHeader } from './row-labels.js';
import { hasQuotes, type SampleRow } from './sample.js';

export interface Layout {
  readonly header: SampleRow | undefined;
  /** A row under the header, such as `,kg,m`. */
  readonly units?: SampleRow;
  /** The sample's rows of data. */
  readonly data: readonly SampleRow[];
}

/** Skips only what can't be data. A doubtful row is left in, to be refused with its line. */
export function findLayout(
  name: string,
  rows: readonly SampleRow[],
  delimiter: string,
  options: ReadOptions,
): Layout {
  if (options.header === false) return { header: undefined, data: rows };
  if (options.header || hasQuotedHeader(rows) || hasQuotedValues(rows) || findLabelledHeader(name, rows))
    return { header: rows[0], data: rows.slice(1) };

  const numeric = numericColumns(rows);
  const isSound = ({ cells }: SampleRow): boolean =>
    cells.every((cell) => cell === '' || isNumeric(cell)) ||
    numeric.every((column) => isNumeric(cells[column] ?? ''));
  /** Numbers or gaps wherever the other rows have numbers. */
  const couldBeRow = ({ cells }: SampleRow): boolean =>
    numeric.every((column) => column < cells.length && isNumberOrGap(cells[column] as string));
  const hasNumber = ({ cells }: SampleRow): boolean =>
    numeric.some((column) => isNumeric(cells[column] ?? ''));
  const firstOf = (test: (row: SampleRow) => boolean): number =>
    rows.findIndex((row, index) => hasNumber(row) && test(row) && !isNote(rows, index, numeric));
  const firstData = [firstOf(isSound), firstOf(couldBeRow)].find((index) => index >= 0);
  if (firstData === undefined) return layoutWithoutNumbers(rows, numeric);

  // Above the first sound row there may be rows with gaps, and rows with some numbers, which are damaged data.
  const belongs = (index: number): boolean => {
    const row = rows[index] as SampleRow;
    if (isNote(rows, index, numeric)) return false;
    if (couldBeRow(row) || (touches(rows, index) && !isWords(row, numeric))) return true;
    return hasNumber(row) && rows.slice(0, index).some((upper) => upper.used > 1 && isWords(upper, numeric));
  };
  let start = firstData;
  while (start > 0 && belongs(start - 1)) start--;
  const first = rows[start] as SampleRow;
  let above = start - 1;
  const width = Math.max(...rows.slice(start, start + 20).map(({ used }) => used));
  // Of several rows of words, the top one is the header, unless it reads like a title.
  while (
    above > 0 &&
    touches(rows, above - 1) &&
    isRival(rows[above - 1] as SampleRow, rows[above] as SampleRow)
  )
    above--;
  const candidate = rows[above];
  if (!candidate) return { header: undefined, data: rows };

  const isLone = candidate.used === 1 && width > 1;
  if (isLone && touches(rows, above) && !options.delimiter)
    checkNotOneColumn(name, candidate, rows.slice(start), delimiter);
  const fits = candidate.used === width || candidate.row.count === first.row.count;
  const isHeader =
    !isLone && isWords(candidate, numeric) && (fits || (touches(rows, above) && delimiter !== SPACES));
  const upper = above > 0 && touches(rows, above - 1) ? rows[above - 1] : undefined;
  const namesEveryColumn =
    upper?.used === width &&
    width > 2 &&
    isWords(upper, numeric) &&
    !upper.cells.slice(0, width).includes('');
  if (namesEveryColumn && isWords(candidate, numeric))
    return { header: upper, units: candidate, data: rows.slice(above + 1) };
  if (isHeader) return { header: candidate, data: rows.slice(above + 1) };
  const topRow = rows.findIndex(
    (row, index) => index >= start || (hasNumber(row) && couldBeRow(row) && !isNote(rows, index, numeric)),
  );
  return { header: undefined, data: rows.slice(topRow) };
}

/** R and `writeTable` quote names and not numbers, which tells a header such as "2023","2024" from a row. */
function hasQuotedHeader([top, ...data]: readonly SampleRow[]): boolean {
  if (!top || data.length === 0 || data.some(({ row }) => row.count !== top.row.count)) return false;
  const isNamedByNumber = (cell: string, column: number): boolean =>
    /^\d[^,\s]*$/.test(cell) && !data.some(({ row }) => row.isQuoted(column));
  return top.cells.every((_, column) => top.row.isQuoted(column)) && top.cells.some(isNamedByNumber);
}

/** Names over rows whose texts are all quoted are the header, even if only a later value looks like a number. */
function hasQuotedValues([top, ...data]: readonly SampleRow[]): boolean {
  const isName = (cell: string, column: number): boolean =>
    !top?.row.isQuoted(column) && /^[\p{L}_]/u.test(cell);
  const isValue = (cell: string): boolean => isNumberOrGap(cell) || /^\d{4}-\d\d-\d\d|^\d\d:\d\d/.test(cell);
  const isValueAt = ({ row, cells }: SampleRow, column: number): boolean =>
    !row.isQuoted(column) && !isMissing(cells[column] ?? '');
  // A quoted cell above bare values may be the real header, or a unit.
  const hasValues = top?.cells.map((_, column) => data.some((row) => isValueAt(row, column)));
  const isQuotedRow = ({ row, cells }: SampleRow): boolean =>
    row.count === top?.row.count &&
    cells.every((cell, column) => (row.isQuoted(column) ? !hasValues?.[column] : isValue(cell)));
  const areGaps = ({ cells }: SampleRow): boolean => cells.every(isMissing);
  return (
    isWords(top, []) &&
    Boolean(top?.cells.some(isName)) &&
    !top?.cells.includes('') &&
    (data.some(hasQuotes) || data.every(areGaps)) &&
    data.every(isQuotedRow)
  );
}

const isNumberOrGap = (cell: string): boolean => isMissing(cell) || isNumeric(cell);

/** The columns that have a number in most rows, not counting gaps and rows without any number. */
export function numericColumns(rows: readonly SampleRow[]): number[] {
  const withNumbers = rows.filter(({ hasNumber }) => hasNumber);
  const [numbers, gaps]: [number[], number[]] = [[], []];
  for (const { cells, areNumeric } of withNumbers) {
    for (let column = 0; column < cells.length; column++) {
      numbers[column] = (numbers[column] ?? 0) + Number(areNumeric[column]);
      gaps[column] = (gaps[column] ?? 0) + Number(!areNumeric[column] && isMissing(cells[column] as string));
    }
  }
  return [...numbers.keys()].filter(
    (column) => 2 * (numbers[column] as number) > withNumbers.length - (gaps[column] as number),
  );
}

/** Nothing shows where a table of text starts but its width. Its first row is taken as the header. */
function layoutWithoutNumbers(rows: readonly SampleRow[], numeric: readonly number[]): Layout {
  const width = rows.at(-1)?.row.count ?? 0;
  const isTitle = ({ row, used }: SampleRow): boolean => row.count < width || (used === 1 && width > 1);
  const below = Math.max(
    0,
    rows.findIndex((row) => !isTitle(row)),
  );
  const top = isWords(rows[below], numeric) ? below : 0;
  const header = isWords(rows[top], numeric) ? rows[top] : undefined;
  return { header, data: rows.slice(header ? top + 1 : 0) };
}

function touches(rows: readonly SampleRow[], index: number): boolean {
  return rows[index + 1]?.row.line === (rows[index] as SampleRow).row.lastLine + 1;
}

/** A line such as "Year,2024" that stands apart above the table's header or title. */
function isNote(rows: readonly SampleRow[], index: number, numeric: readonly number[]): boolean {
  if (index >= 10 || rows.length <= index + 2 || touches(rows, index)) return false;
  const next = rows[index + 1] as SampleRow;
  const hasText = (rows[index] as SampleRow).cells.some((cell) => cell !== '' && !isNumeric(cell));
  const isRowOfGaps = numeric.every(
    (column) => column < next.cells.length && isMissing(next.cells[column] as string),
  );
  return hasText && !next.cells.some(isNumeric) && !isRowOfGaps;
}

/** Whether a row has names where the others have numbers. 4.5abc and N/A are bad values, not names. */
function isWords(row: SampleRow | undefined, numeric: readonly number[]): boolean {
  if (!row) return false;
  const reachesNumbers = row.used > (numeric[0] ?? Infinity);
  const cells = reachesNumbers ? numeric.map((column) => row.cells[column] ?? '') : row.cells;
  const isName = (cell: string): boolean => !isMissing(cell) && !/^[^\p{L}]*\d|^#[A-Z]/u.test(cell);
  return !cells.some(isNumeric) && cells.some(isName);
}

function isRival(upper: SampleRow, lower: SampleRow): boolean {
  if (upper.used !== lower.used || upper.cells.some(isNumeric)) return false;
  return upper.used > 2 || !upper.cells.some((cell) => /[\s=:]/.test(cell));
}

/** Under one word, 1,5 may be two columns below a title or one number below its name. */
function checkNotOneColumn(
  name: string,
  top: SampleRow,
  data: readonly SampleRow[],
  delimiter: string,
): void {
  if (delimiter !== ',' && delimiter !== SPACES) return;
  if (!data.every(({ cells }) => isNumeric(cells.join(delimiter)))) return;
  const { cells, row } = data.find(({ used }) => used > 1) as SampleRow;
  const asOne = delimiter === ',' ? '--decimal , (or for thousands --delimiter none)' : '--delimiter none';
  throw badFile(
    name,
    `line ${row.line}: ${quote(cells.join(delimiter))} is ambiguous: it may be one number, with a decimal or thousands mark, or several. ` +
      `Pass ${asOne} for one, or --skip ${top.row.lastLine} for several.`,
  );
}
