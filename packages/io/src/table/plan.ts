// All that is decided from the first lines of a table.
import { badFile } from '../errors.js';
import { badOption, type ReadArrayOptions } from '../options.js';
import { pickColumns } from './columns.js';
import { findDelimiter, NO_DELIMITER } from './delimiter.js';
import { findLayout } from './layout.js';
import { isNumeric, NumberStyle } from './numbers.js';
import { COMMENT, firstLineOf, type Row, SPACES, sampleRows, usedWidth } from './records.js';

export interface Plan {
  readonly delimiter: string;
  /** The lines above the data. */
  readonly skippedLines: number;
  readonly names: readonly string[];
  /** The cells that each row must have, and the line that shows it. */
  readonly width: number;
  readonly widthLine: number;
  readonly columns: readonly number[];
  /** Columns that are left out because the sample has nothing in them. */
  readonly emptyColumns: readonly number[];
  readonly textColumns: readonly number[];
  readonly style: NumberStyle;
}

const NAMED_DELIMITERS = new Map([
  ['tab', '\t'],
  ['\\t', '\t'],
  ['space', SPACES],
  ['none', NO_DELIMITER],
]);

export function checkTableOptions({ delimiter, decimal, header, skip, footer }: ReadArrayOptions): void {
  if (delimiter !== undefined && !NAMED_DELIMITERS.has(delimiter) && !/^[^\w"\r\n.+-]$/u.test(delimiter)) {
    throw badOption('delimiter', 'one mark, tab, space or none', delimiter);
  }
  if (decimal !== undefined && decimal !== '.' && decimal !== ',')
    throw badOption('decimal', '"." or ","', decimal);
  if (header !== undefined && typeof header !== 'boolean') throw badOption('header', 'true or false', header);
  for (const [name, count = 0] of Object.entries({ skip, footer })) {
    if (!Number.isSafeInteger(count) || count < 0) throw badOption(name, 'a whole number', count);
  }
}

export function planTable(name: string, sample: string, options: ReadArrayOptions): Plan {
  const given = options.delimiter && (NAMED_DELIMITERS.get(options.delimiter) ?? options.delimiter);
  const delimiter = given ?? findDelimiter(sample, options.decimal);
  const rows = sampleRows(sample.replace(/^sep=.\n/, '\n'), delimiter);
  const { header, data } = findLayout(name, rows, delimiter, options);
  const model = header ?? data[0];
  if (!model)
    throw badFile(
      name,
      sample.includes('"') ? 'it has no rows, or a quote is never closed.' : 'it has no rows.',
    );

  // Spreadsheets pad a table with empty columns, on either side.
  const all = header ? [header, ...data] : data;
  const width = Math.min(
    model.cells.length,
    all.reduce((most, row) => Math.max(most, usedWidth(row)), 0),
  );
  const positions = [...Array(width).keys()];
  const firstUsed = positions.findIndex((column) => all.some(({ cells }) => cells[column]));
  const names = header?.cells ?? namesInComment(sample, delimiter, model, width);
  const isPicked = options.columns !== undefined;
  const columns = isPicked ? pickColumns(name, options.columns, names, width) : positions.slice(firstUsed);
  const cells = data.flatMap((row) => columns.map((column) => row.cells[column] ?? ''));
  return {
    delimiter,
    skippedLines: header?.line ?? firstLineOf(model) - 1,
    names,
    width,
    widthLine: model.line,
    columns,
    emptyColumns: isPicked ? [] : positions.slice(0, firstUsed),
    textColumns: columns.filter((column) => !data.some((row) => isNumeric(row.cells[column] ?? ''))),
    style: new NumberStyle(options.decimal, cells, delimiter),
  };
}

/** NumPy's savetxt writes its header as a comment. */
function namesInComment(sample: string, delimiter: string, firstRow: Row, width: number): readonly string[] {
  const comment =
    sample
      .split('\n', firstRow.line - 1)
      .join('\n')
      .match(COMMENT)
      ?.at(-1) ?? '';
  const cells = sampleRows(`${comment.replace(/^[\s#/%]+/, '')}\n`, delimiter)[0]?.cells ?? [];
  return cells.length === width ? cells : [];
}
