// Where the data starts, and what stands above it.
import { badFile, quote } from '../errors.js';
import type { ReadArrayOptions } from '../options.js';
import { isMissing, isNumeric } from './numbers.js';
import { firstLineOf, type Row, SPACES, usedWidth } from './records.js';

export interface Layout {
  readonly header: Row | undefined;
  /** The sample's rows of data. */
  readonly data: readonly Row[];
}

/** Skips only what can't be data. A doubtful row is left in, to be refused with its line. */
export function findLayout(
  name: string,
  rows: readonly Row[],
  delimiter: string,
  options: ReadArrayOptions,
): Layout {
  if (options.header === false) return { header: undefined, data: rows };
  if (options.header) return { header: rows[0], data: rows.slice(1) };

  const numeric = numericColumns(rows);
  const isData = ({ cells }: Row): boolean =>
    cells.every((cell) => cell === '' || isNumeric(cell)) ||
    numeric.every((column) => isNumeric(cells[column] ?? ''));
  const firstData =
    numeric.length > 0 ? rows.findIndex((row, index) => isData(row) && !isNote(rows, index)) : -1;
  if (firstData < 0) {
    const header = isWords(rows[0], numeric) ? rows[0] : undefined;
    return { header, data: rows.slice(header ? 1 : 0) };
  }

  // Rows with some numbers, right above the first sound one, are damaged data.
  let start = firstData;
  while (start > 0 && touches(rows, start - 1) && !isWords(rows[start - 1], numeric)) start--;
  const first = rows[start] as Row;
  let above = start - 1;
  const width = Math.max(...rows.slice(start, start + 20).map(usedWidth));
  // Of several rows of words, the top one is the header, unless it reads like a title.
  while (above > 0 && touches(rows, above - 1) && isRival(rows[above - 1] as Row, rows[above] as Row))
    above--;
  const candidate = rows[above];
  if (!candidate) return { header: undefined, data: rows };

  const isLone = usedWidth(candidate) === 1 && width > 1;
  if (isLone && touches(rows, above) && !options.delimiter) {
    checkNotOneColumn(name, candidate, rows.slice(start), delimiter);
  }
  const fits = usedWidth(candidate) === width || candidate.cells.length === first.cells.length;
  const isHeader =
    !isLone && isWords(candidate, numeric) && (fits || (touches(rows, above) && delimiter !== SPACES));
  return isHeader
    ? { header: candidate, data: rows.slice(above + 1) }
    : { header: undefined, data: rows.slice(start) };
}

function numericColumns(rows: readonly Row[]): number[] {
  const counts: number[] = [];
  const withNumbers = rows.filter(({ cells }) => cells.some(isNumeric));
  for (const { cells } of withNumbers) {
    for (let column = 0; column < cells.length; column++)
      counts[column] = (counts[column] ?? 0) + Number(isNumeric(cells[column] as string));
  }
  return [...counts.keys()].filter((column) => (counts[column] as number) > withNumbers.length / 2);
}

function touches(rows: readonly Row[], index: number): boolean {
  const [row, next] = [rows[index] as Row, rows[index + 1]];
  return next !== undefined && firstLineOf(next) === row.line + 1;
}

/** A line such as "Year,2024" that stands apart above the table. */
function isNote(rows: readonly Row[], index: number): boolean {
  const [row, next] = [rows[index] as Row, rows[index + 1]];
  const hasText = row.cells.some((cell) => cell !== '' && !isNumeric(cell));
  return (
    hasText &&
    next !== undefined &&
    !next.cells.some(isNumeric) &&
    rows.length > index + 2 &&
    index < 10 &&
    !touches(rows, index)
  );
}

/** Whether a row has names where the others have numbers. 4.5abc and N/A are bad values, not names. */
function isWords(row: Row | undefined, numeric: readonly number[]): boolean {
  if (!row) return false;
  const reachesNumbers = usedWidth(row) > (numeric[0] ?? Infinity);
  const cells = reachesNumbers ? numeric.map((column) => row.cells[column] ?? '') : row.cells;
  const isName = (cell: string): boolean => !isMissing(cell) && !/^[^\p{L}]*\d|^#[A-Z]/u.test(cell);
  return !cells.some(isNumeric) && cells.some(isName);
}

function isRival(upper: Row, lower: Row): boolean {
  if (usedWidth(upper) !== usedWidth(lower) || upper.cells.some(isNumeric)) return false;
  return usedWidth(upper) > 2 || !upper.cells.some((cell) => /[\s=:]/.test(cell));
}

/** Under one word, 1,5 may be two columns below a title or one number below its name. */
function checkNotOneColumn(name: string, top: Row, data: readonly Row[], delimiter: string): void {
  if (delimiter !== ',' && delimiter !== SPACES) return;
  const isOneNumber = ({ cells }: Row): boolean => isNumeric(cells.join(delimiter));
  if (!data.every(isOneNumber)) return;
  const { cells, line } = data.find((row) => usedWidth(row) > 1) as Row;
  const asOne = delimiter === ',' ? '--decimal , (or for thousands --delimiter none)' : '--delimiter none';
  throw badFile(
    name,
    `line ${line}: ${quote(cells.join(delimiter))} is ambiguous: it may be one number, with a decimal or thousands mark, or several. ` +
      `Pass ${asOne} for one, or --skip ${top.line} for several.`,
  );
}
