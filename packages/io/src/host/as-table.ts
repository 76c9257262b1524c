// What happens to every format's batches on their way to a table.
import { badFile, listNames, quote } from '../errors.js';
import { MAX_COLUMNS } from '../limits.js';
import { warn } from '../options.js';
import { type Batch, isReadable } from './column.js';
import type { Request } from './contents.js';
import { convertAsRequested, requestedKind } from './convert.js';

export function checkColumnCount(file: string, count: number): void {
  if (count > MAX_COLUMNS)
    throw badFile(file, `it has more than the limit of ${MAX_COLUMNS} columns for a table.`);
}

function checkDistinct(file: string, { columns }: Batch): void {
  const names = new Set<string>();
  for (const { name } of columns) {
    if (names.has(name))
      throw badFile(
        file,
        `two columns are named ${quote(name)}. Pick one of them by its number, with --columns.`,
      );
    names.add(name);
  }
}

/** Converts the columns as requested. One that can't be held is an error if it was asked for, and a warning if not. */
export async function* asTable(
  batches: AsyncIterable<Batch>,
  { name: file, options }: Request,
): AsyncGenerator<Batch> {
  const seen = new Set<string>();
  const leftOut = new Set<string>();
  let firstRow = 0;
  for await (const batch of batches) {
    checkDistinct(file, batch);
    const columns = batch.columns.map((column) => {
      seen.add(column.name);
      if (isReadable(column)) return convertAsRequested(file, column, firstRow, options);
      const problem = `the column ${quote(column.name)} ${column.reason}`;
      const wasAskedFor = (options.columns ?? requestedKind(options, column.name)) !== undefined;
      if (wasAskedFor || batch.columns.length === 1) throw badFile(file, `${problem}.`);
      if (!leftOut.has(column.name)) warn(options, `${file}: ${problem}, so it is left out.`);
      leftOut.add(column.name);
      return column;
    });
    firstRow += batch.rows;
    yield { rows: batch.rows, columns };
  }
  const stray = Object.keys(options.dtypes ?? {}).find((name) => !seen.has(name));
  if (stray !== undefined)
    throw badFile(file, `a dtype is given for ${quote(stray)}, and the columns are ${listNames([...seen])}.`);
}
