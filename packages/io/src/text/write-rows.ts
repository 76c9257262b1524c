// Tables as delimited text, JSON Lines and JSON records.
import type { Write } from '../bytes/sink.js';
import { isText } from '../columns/type.js';
import type { Progress, WriteTableOptions } from '../options.js';
import type { SourceTable } from '../write/source.js';
import { FormulaGuard } from './formulas.js';
import { writeLines } from './write-lines.js';

/** Any of these marks could be taken for the delimiter. */
const NEEDS_QUOTES = /["\n\r,;|\t]|\s$/;

export async function writeDelimitedRows(
  table: SourceTable,
  delimiter: string,
  write: Write,
  options: WriteTableOptions,
): Promise<void> {
  const { header = true, escapeFormulas = true, onProgress } = options;
  const { fields } = table;
  const guard = escapeFormulas ? new FormulaGuard(options) : undefined;
  if (header) {
    // With quotes, a name such as 2024 isn't read back as a number.
    const areWords = fields.every(
      ({ name }) => /^[\p{L}_]/u.test(name) && !/^(nan|inf|infinity|true|false)$/i.test(name),
    );
    // Quotes around every value and no name say nothing of which values are text. One quoted name shows that they do.
    const isAllQuoted =
      fields.length > 1 && fields.every(({ type }) => isText(type) || type.rowShape.length > 0);
    const names = fields.map(({ name }, index) => {
      const text = guard?.ofName(name) ?? name;
      return areWords &&
        !(isAllQuoted && index === 0) &&
        !NEEDS_QUOTES.test(name) &&
        !name.includes(delimiter)
        ? text
        : `"${text.replaceAll('"', '""')}"`;
    });
    await write(`${names.join(delimiter)}\n`);
  }
  // An empty cell would vanish between spaces, or alone on its line. Among text, "" is the empty text.
  const gap = fields.some(({ type }) => isText(type)) ? 'NA' : '""';
  const layout = {
    prefixes: fields.map((_, index) => (index > 0 ? delimiter : '')),
    nullCell: delimiter === ' ' || fields.length === 1 ? gap : '',
    lineEnd: '\n',
    ...(guard && { changeTexts: guard.ofTexts.bind(guard) }),
  };
  await writeLines(table, layout, write, onProgress);
}

const JSON_LAYOUT = { isJson: true, nullCell: 'null' };

/** One record to a line. Unless `asLines`, they are the items of one array. */
export async function writeJsonRows(
  table: SourceTable,
  asLines: boolean,
  write: Write,
  onProgress: Progress | undefined,
): Promise<void> {
  const start = asLines ? '{' : ',\n{';
  const prefixes = table.fields.map(
    ({ name }, index) => `${index > 0 ? ',' : start}${JSON.stringify(name)}:`,
  );
  if (!asLines) await write('[');
  const layout = { ...JSON_LAYOUT, prefixes, lineEnd: asLines ? '}\n' : '}', skip: asLines ? 0 : 1 };
  const rows = await writeLines(table, layout, write, onProgress);
  if (!asLines) await write(rows > 0 ? '\n]\n' : ']\n');
}

/** An array's rows, each as a number or a list on its own line. */
export async function writeJsonLists(
  table: SourceTable,
  write: Write,
  onProgress: Progress | undefined,
): Promise<void> {
  await writeLines(table, { ...JSON_LAYOUT, prefixes: [''], lineEnd: '\n' }, write, onProgress);
}
