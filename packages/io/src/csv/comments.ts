// A line that starts with #, // or % is a comment, unless it could be a row whose label starts so.

import type { Request } from '../contents.js';
import { badFile } from '../errors.js';
import { warn } from '../options.js';
import { isMissing, isNumeric } from './numbers.js';
import type { Plan } from './plan.js';
import type { Row } from './records.js';
import { hasSpaceAfterMark } from './sample.js';

const hasNumbersFirst = ({ width, numeric }: Plan, { purpose }: Request): boolean =>
  numeric[0] === 0 || (width === 1 && purpose === 'array');

/** Tells the kernels which of those lines are rows beyond doubt. */
export function commentRule(
  plan: Plan,
  request: Request,
): { marked: 'all' | 'unfit' | 'none'; witness: number } {
  const { comments } = request.options;
  const marked = comments === false ? 'none' : comments || hasNumbersFirst(plan, request) ? 'all' : 'unfit';
  return { marked, witness: plan.numeric.find((column) => column > 0) ?? -1 };
}

export function commentJudge(plan: Plan, request: Request): (row: Row) => boolean {
  const { name, options } = request;
  const { comments } = options;
  if (comments !== undefined) return () => comments;
  const { width, numeric } = plan;
  const startsWithNumbers = hasNumbersFirst(plan, request);
  const others = numeric.filter((column) => column > 0);
  let hasWarned = false;
  return (row) => {
    // A row whose quote is open has more cells on later lines.
    const isOpen = row.end < 0;
    if (isOpen ? row.count >= width : row.count < width || row.usedCount > width) return true;
    const cells = others.map((column) => row.cell(column));
    const hasNumber = cells.some(isNumeric);
    if (!hasNumber && !cells.every(isMissing)) return true;
    if (startsWithNumbers) {
      if (hasNumber && !hasWarned)
        warn(
          options,
          `${name}: line ${row.line} is left out as a comment, and so are others like it. If it is a row, pass --no-comments.`,
        );
      hasWarned ||= hasNumber;
      return true;
    }
    if (!hasSpaceAfterMark(row)) return false;
    throw badFile(
      name,
      `line ${row.line} may be a comment or a row. Pass --comments to leave such lines out, or --no-comments to keep them.`,
    );
  };
}
