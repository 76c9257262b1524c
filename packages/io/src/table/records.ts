// Text to rows of cells, through csv-parse.
import { finished } from 'node:stream/promises';
import { CsvError, type Options, parse } from 'csv-parse';
import { parse as parseAtOnce } from 'csv-parse/sync';
import { badFile } from '../errors.js';
import { MAX_LINE_LENGTH } from '../limits.js';
import { countLines } from '../text/count-lines.js';

export interface Row {
  readonly cells: readonly string[];
  readonly line: number;
}

/** Without the empty cells at its end. */
export function usedWidth({ cells }: Row): number {
  return cells.findLastIndex(Boolean) + 1;
}

/** A row's `line` is its last, since a quoted cell may hold line ends. */
export function firstLineOf({ cells, line }: Row): number {
  return line - countLines(cells.join(''));
}

type TakeRow = (cells: string[], line: number) => void;

/** Stands for any run of spaces and tabs. */
export const SPACES = ' ';

/** A spreadsheet's errors, such as #N/A, are cells. So is the # that heads a column of row numbers. */
export const COMMENT =
  /^[ \t]*(?:#(?!(?:N\/A|NV|DIV\/0!|[A-ZÄÖÜ]+[!?])(?:[,;|\s]|$)|#{3,}[,;\t]|[,;]\S)|\/\/|%+(?: |$)).*/gm;

function prepare(lines: string, delimiter: string): string {
  const text = lines.replace(COMMENT, '');
  return delimiter === SPACES ? text.replace(/[ \t]+/g, ' ').replace(/^ | # .*| $/gm, '') : text;
}

function settings(delimiter: string, take: TakeRow): Options {
  return {
    delimiter,
    record_delimiter: '\n',
    trim: delimiter !== SPACES,
    relax_quotes: true,
    relax_column_count: true,
    skip_empty_lines: true,
    max_record_size: MAX_LINE_LENGTH,
    on_record: (cells, { lines }) => void take(cells, lines),
  };
}

/** The rows of a sample that aren't empty, as far as it makes sense with this delimiter. */
export function sampleRows(lines: string, delimiter: string): Row[] {
  const rows: Row[] = [];
  const take: TakeRow = (cells, line) => void (cells.some(Boolean) && rows.push({ cells, line }));
  try {
    parseAtOnce(prepare(lines, delimiter), settings(delimiter, take));
  } catch (error) {
    // The sample may end inside quotes, and a real fault is reported when the file is read.
    if (!(error instanceof CsvError)) throw error;
  }
  return rows;
}

export async function forEachRow(
  name: string,
  chunks: AsyncIterable<string>,
  delimiter: string,
  take: TakeRow,
): Promise<void> {
  let lastLine = 0;
  let splitLines = 0;
  let hasMetQuote = false;
  const parser = parse(
    settings(delimiter, (cells, line) => {
      lastLine = splitLines + line;
      take(cells, lastLine);
    }),
  );
  const end = finished(parser.resume());
  end.catch(() => {});
  try {
    for await (const chunk of chunks) {
      const text = prepare(chunk, delimiter);
      // Without quotes, a plain split gives the same cells several times faster.
      hasMetQuote ||= text.includes('"');
      if (hasMetQuote) {
        await new Promise((done, fail) => parser.write(text, (error) => (error ? fail(error) : done(0))));
        continue;
      }
      const isPadded = delimiter !== SPACES && (delimiter === '\t' ? /[^\S\t\n]/ : /[^\S\n]/).test(text);
      for (const line of text.slice(0, -1).split('\n')) {
        const cells = isPadded ? line.split(delimiter).map((cell) => cell.trim()) : line.split(delimiter);
        splitLines++;
        if (cells.length === 1 && cells[0] === '') continue;
        lastLine = splitLines;
        take(cells, lastLine);
      }
    }
    parser.end();
    await end;
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const isOpenQuote = error.code === 'CSV_QUOTE_NOT_CLOSED' || error.code === 'CSV_MAX_RECORD_SIZE';
    const where = lastLine > 0 ? `after line ${lastLine}` : 'in the first row';
    throw badFile(
      name,
      isOpenQuote
        ? `a quote ${where} is never closed.`
        : `line ${splitLines + Number(error.lines)}: text follows a closing quote.`,
    );
  }
}
