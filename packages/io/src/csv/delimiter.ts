import type { Request } from '../contents.js';
import { SPACES } from './records.js';
import { hasQuotes, type RowsWith, type Sample, type SampleRow } from './sample.js';

/** In order of trust: commas also occur in numbers, and spaces in almost anything. */
const CANDIDATES = ['\t', ';', '|', ',', SPACES];

/** Stands in where there is one column. No text contains it. */
export const NO_DELIMITER = '\0';

interface Trial {
  readonly delimiter: string;
  readonly rows: readonly SampleRow[];
  /** The rows that it splits and that have a number, if they are most of those that have one. */
  readonly splitRows: number;
  /** Whether most of those have nothing but numbers. */
  readonly isPure: boolean;
}

const hasNumber = (row: SampleRow): boolean => row.hasNumber;

/** The first delimiter that makes every cell a number, else one that gives all rows one width, else the first that makes some numbers. */
export function findDelimiter(
  sample: Sample,
  rowsWith: RowsWith,
  { purpose, options: { decimal } }: Request,
): string {
  const trials = CANDIDATES.filter((delimiter) => sample.text.includes(delimiter))
    // Beside decimal commas, a comma can only part cells that are quoted.
    .filter((delimiter) => delimiter !== decimal || /",|,"/.test(sample.text))
    .map((delimiter) => trialOf(delimiter, rowsWith(delimiter)))
    // In a table, "Route 66" under a name of one word is a label.
    .filter(
      ({ delimiter, isPure, rows }) =>
        delimiter !== SPACES || purpose === 'array' || isPure || rows[0]?.used !== 1,
    );
  const unsplit = rowsWith(NO_DELIMITER).filter(hasNumber).length;
  // A delimiter that works on a title alone doesn't count.
  const most = Math.max(unsplit / 2, ...trials.map(({ splitRows }) => splitRows));
  const serious = trials.filter(({ splitRows }) => splitRows > most / 2);
  const marks = trials.filter(({ delimiter }) => delimiter !== SPACES && delimiter !== decimal);
  const regular = [...serious.filter((trial) => marks.includes(trial)), ...(unsplit > 0 ? [] : marks)].find(
    isRegular,
  );
  // Spreadsheets pad short rows, so even one column may have delimiters.
  const padding = marks.find(
    ({ rows }) =>
      rows.reduce((count, { areNumeric }) => count + areNumeric.filter(Boolean).length, 0) > unsplit,
  );
  const found = serious.find(({ isPure }) => isPure) ?? regular ?? serious[0] ?? padding;
  const trusted = marks.find(hasOneWidth);
  const quoted = trials.find(({ delimiter, rows }) => delimiter === SPACES && areQuotedTexts(rows));
  // Keeping the comma means that a stray 1,5 among whole numbers is a ragged row, not a silent 1.5.
  if (!found) return (trusted ?? quoted)?.delimiter ?? (decimal === ',' ? NO_DELIMITER : ',');
  // Gaps and lists can hide a delimiter from the counts above. But without a header, 1,5 2,5 has a space for its delimiter.
  const isSpaced = found.isPure && found.delimiter === SPACES && trusted?.rows.every(hasNumber);
  return (trusted && !isSpaced && trials.indexOf(trusted) < trials.indexOf(found) ? trusted : found)
    .delimiter;
}

function hasOneWidth({ rows }: Trial): boolean {
  const width = rows[0]?.row.count ?? 0;
  return (
    rows.length > 1 &&
    width > 1 &&
    rows.some((row) => row.hasNumber || hasQuotes(row)) &&
    rows.every(({ row }) => row.count === width)
  );
}

/** Spaces may be in any text, but not between quoted cells. */
function areQuotedTexts([header, ...data]: readonly SampleRow[]): boolean {
  const width = header?.row.count ?? 0;
  const isQuotedOrNull = (bytes: string): boolean =>
    bytes === 'NA' || /^"[^"]*"$/.test(bytes.replace(/(?!^)""(?!$)/g, ''));
  const fits = ({ row, cells }: SampleRow): boolean =>
    row.count === width && cells.every((_, column) => isQuotedOrNull(row.written(column)));
  return width > 1 && data.length > 0 && data.every(fits);
}

function trialOf(delimiter: string, rows: readonly SampleRow[]): Trial {
  const withNumbers = rows.filter(hasNumber);
  const split = withNumbers.filter(({ used }) => used > 1);
  if (split.length === 0 || split.length < withNumbers.length / 2)
    return { delimiter, rows, splitRows: 0, isPure: false };
  const pure = split.filter(({ cells, areNumeric }) =>
    cells.every((cell, column) => cell === '' || areNumeric[column]),
  );
  return { delimiter, rows, splitRows: split.length, isPure: pure.length > split.length / 2 };
}

/** Whether the rows have one width of several cells, apart from titles at the top. */
function isRegular({ rows, splitRows }: Trial): boolean {
  const width = rows.at(-1)?.row.count ?? 0;
  const alike = rows.length - 1 - rows.findLastIndex(({ row }) => row.count !== width);
  return width > 1 && (alike > rows.length / 2 || (alike === splitRows && alike > 0));
}
