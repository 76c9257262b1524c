// pandas and R write each row's label in front of it, in a column that has no name.
import type { Request } from '../contents.js';
import { badFile } from '../errors.js';
import { isMissing, isNumeric, isWhole } from './numbers.js';
import type { SampleRow } from './sample.js';

/** R's write.table leaves out even the empty name, so its header is a cell short. It quotes the names and the labels. */
export function lacksCornerCell(header: SampleRow, data: readonly SampleRow[]): boolean {
  const isLabelled = ({ row }: SampleRow): boolean => row.count === header.row.count + 1 && row.isQuoted(0);
  return (
    data.length > 0 &&
    data.every(isLabelled) &&
    header.cells.every((_, column) => header.row.isQuoted(column))
  );
}

/** Whether the first row is a header over a column of row labels. Such a header may be hard to tell from a row with a gap. */
export function findLabelledHeader(name: string, rows: readonly SampleRow[]): boolean {
  const [top, ...data] = rows;
  if (!top) return false;
  if (lacksCornerCell(top, data)) return true;
  const [corner, ...names] = top.cells;
  const labels = data.map(({ cells }) => cells[0] as string);
  if (corner !== '' || labels.length === 0 || labels.includes('') || names.some(isMissing)) return false;
  if (!names.some(isNumeric)) return labels.every((label) => /^\d+$/.test(label));
  if (isCounting(names, 0)) return true;
  if (!isCounting(labels, 0) && !isCounting(labels, 1) && labels.some(isNumeric)) return false;
  throw badFile(
    name,
    `line ${top.row.line} may be a header of numbers, or a row without its label. Pass --header or --no-header.`,
  );
}

/** Years, or numbers that count, over other numbers: `country,2023,2024` may well be a header, and may be a row. */
export function checkNotNumberedHeader(file: string, [top, ...rows]: readonly SampleRow[]): void {
  if (!top || rows.length === 0) return;
  const columns = [...top.cells.keys()].filter((column) => top.areNumeric[column]);
  const names = columns.map((column) => top.cells[column] as string);
  const hasLabel = top.cells.some((cell, column) => !top.areNumeric[column] && !isMissing(cell));
  const isBelow = (test: (cell: string) => boolean): boolean =>
    rows.some(({ cells }) => columns.every((column) => test(cells[column] ?? '')));
  const isYear = (cell: string): boolean => /^(19|20)\d\d$/.test(cell);
  const areYears =
    names.length > (hasLabel ? 0 : 1) && names.every(isYear) && new Set(names).size === names.length;
  const counts = hasLabel && names.length > 2 && (isCounting(names, 0) || isCounting(names, 1));
  if (areYears ? !isBelow(isYear) : counts && !isBelow(isWhole))
    throw badFile(
      file,
      `line ${top.row.line} may be a header of numbers, or a row. Pass --header or --no-header.`,
    );
}

/** pandas numbers the columns that have no names in this way. */
export function isCounting(cells: readonly string[], first: number): boolean {
  return cells.every((cell, index) => cell === String(first + index));
}

/** The columns at the left that hold data under no name. */
export function labelColumns(names: readonly string[], firstUsed: number): number[] {
  const firstNamed = names.findIndex((name) => name !== '');
  return Array.from({ length: Math.max(0, firstNamed - firstUsed) }, (_, step) => firstUsed + step);
}

/**
 * The label columns that aren't read unless they are picked. A table leaves out only a single one of numbers, which counts the
 * rows. Several that all hold numbers may as well be data that has lost its names.
 */
export function labelsLeftOut(
  labels: readonly number[],
  numeric: readonly number[],
  { name, purpose }: Request,
): readonly number[] {
  const areNumbers = labels.every((column) => numeric.includes(column));
  if (purpose !== 'array') return labels.length === 1 && areNumbers ? labels : [];
  if (labels.length < 2 || !areNumbers) return labels;
  const [first, last] = [(labels[0] as number) + 1, (labels.at(-1) as number) + 1];
  throw badFile(
    name,
    `columns ${first} to ${last} have no names, and may be row labels or data. Pass --columns ${first}- to keep them, or --columns ${last + 1}- to leave them out.`,
  );
}
