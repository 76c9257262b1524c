// pandas and R write each row's label in front of it, in a column that has no name.
import { badFile } from '../errors.js';
import { isMissing, isNumeric } from './numbers.js';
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

/** pandas numbers the columns that have no names in this way. */
export function isCounting(cells: readonly string[], first: number): boolean {
  return cells.every((cell, index) => cell === String(first + index));
}

/** The columns at the left that hold data under no name. */
export function labelColumns(names: readonly string[], firstUsed: number): number[] {
  const firstNamed = names.findIndex((name) => name !== '');
  return Array.from({ length: Math.max(0, firstNamed - firstUsed) }, (_, step) => firstUsed + step);
}
