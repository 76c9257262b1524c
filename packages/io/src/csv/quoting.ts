// What a file means by its quotes. Some programs quote every cell, some only the cells that need it, and some every text.
import { readTime } from '../text/time.js';
import { isMissing, isNumber } from './numbers.js';
import type { Plan } from './plan.js';
import { type Row, SPACES } from './records.js';

export interface ColumnQuoting {
  /** Its cells are quoted where the file's numbers aren't, so they are text even if they look like numbers. */
  readonly marksText: boolean;
  /** Even if they look like times, or like nulls. Programs that quote their header, as pandas and R do, quote those too. */
  readonly marksAnyText: boolean;
  /** It has quotes around all its values, so NA without them is null. */
  readonly quotesAll: boolean;
  /** "" is the empty text, and no null. */
  readonly keepsEmpty: boolean;
}

const isBareValue = (row: Row, column: number): boolean =>
  !row.isQuoted(column) && !isMissing(row.written(column));

/** The function that it gives judges a column by some of its rows. */
export function quotingOf({
  header,
  data,
  delimiter,
  width,
}: Plan): (rows: readonly Row[], column: number) => ColumnQuoting {
  const isHeaderBare =
    header?.cells().some((name, column) => name !== '' && !header.isQuoted(column)) ?? false;
  const hasBareValue = data.some(({ row, cells }) => cells.some((_, column) => isBareValue(row, column)));
  const leavesNumbersBare = hasBareValue
    ? data.some(({ row, cells, areNumeric }) =>
        cells.some((cell, column) => !row.isQuoted(column) && (areNumeric[column] || readTime(cell))),
      )
    : isHeaderBare;
  // There a null can't be written as nothing, so pandas writes it as "".
  const hasQuotedNulls = width === 1 || delimiter === SPACES;
  const needsQuotes = (cell: string): boolean =>
    cell === '' || cell.includes(delimiter) || /["\r\n]/.test(cell);

  return (rows, column) => {
    const quotesAll =
      !rows.some((row) => isBareValue(row, column)) && rows.some((row) => row.isQuoted(column));
    const isByChoice =
      quotesAll && rows.some((row) => row.isQuoted(column) && !needsQuotes(row.cell(column)));
    const keepsEmpty = (isHeaderBare || hasBareValue) && (isByChoice || !hasQuotedNulls);
    const isAllEmpty = quotesAll && keepsEmpty && rows.every((row) => row.cell(column) === '');
    // A program may quote a whole column of numbers because most of them have a comma.
    const hasMarks = (row: Row): boolean =>
      row.written(column).includes(delimiter) && isNumber(row.cell(column));
    const marksText =
      leavesNumbersBare && (isByChoice || isAllEmpty) && 2 * rows.filter(hasMarks).length < rows.length;
    return { marksText, marksAnyText: marksText && isHeaderBare, quotesAll, keepsEmpty };
  };
}
