import { numbersType } from '../columns/type.js';
import { BATCH_CHARACTERS, type Contents, dtypeOfText, type Request } from '../contents.js';
import { uploadBatches } from '../device/upload.js';
import { badFile } from '../errors.js';
import type { Format } from '../format.js';
import { batchOfArray, type HostBatch } from '../host/column.js';
import { MAX_LINE_LENGTH } from '../limits.js';
import { NumberBuilder } from '../text/number-builder.js';
import { ArrayRows } from './array-rows.js';
import { commentJudge } from './comments.js';
import { wholeLines, withoutLines } from './lines.js';
import { isList } from './numbers.js';
import { checkDelimitedOptions, type Plan, planTable } from './plan.js';
import { Scan, Splitter } from './records.js';
import { RowFilter } from './rows.js';
import { takeSample } from './sample.js';
import { TableRows } from './table-rows.js';

export async function openDelimited(
  format: Format,
  text: AsyncIterable<string>,
  request: Request,
): Promise<Contents> {
  const { name, purpose, options } = request;
  checkDelimitedOptions(options);
  const { skip = 0 } = options;
  const chunks = withoutLines(wholeLines(name, text), skip);
  const { sample, head } = await takeSample(chunks, skip + 1);
  const plan = planTable(sample, request);
  if (!plan) return { format, isArray: false, batches: (work) => uploadBatches(work, noBatches(request)) };

  async function* all(): AsyncGenerator<string> {
    yield head;
    yield* chunks;
  }
  const hasLists = plan.data.some(({ cells }) =>
    plan.columns.subarray(0, cells.length).some((column) => isList(cells[column] ?? '')),
  );
  const sink = purpose === 'array' && !hasLists ? new ArrayRows(plan, request) : new TableRows(plan, request);
  return {
    format,
    isArray: false,
    batches: (work) => uploadBatches(work, readRows(all(), sample.firstLine, plan, sink, request)),
  };
}

async function* noBatches(request: Request): AsyncGenerator<HostBatch> {
  const numbers = new NumberBuilder(dtypeOfText(request, true));
  yield request.purpose === 'array'
    ? batchOfArray(numbersType(numbers.dtype), 0, numbers.take())
    : { rows: 0, columns: [] };
}

async function* readRows(
  chunks: AsyncIterable<string>,
  firstLine: number,
  plan: Plan,
  sink: ArrayRows | TableRows,
  request: Request,
): AsyncGenerator<HostBatch> {
  const rows = new RowFilter(plan, sink, request);
  const scans = new Uint8Array(plan.width);
  const splitter = new Splitter(plan.delimiter, scans);
  const judge = commentJudge(plan, request);
  // Above the data, only the option can make such a line a row.
  const isComment: typeof judge = (row) =>
    (row.line <= plan.skippedLines && request.options.comments !== false) || judge(row);
  let [pending, openLength, line, characters] = ['', 0, firstLine, 0];
  const splitPending = (isLast: boolean): void => {
    splitter.keep(rows.heldRows);
    splitter.decimalMark = plan.style.markCode;
    plan.columns.forEach((column, index) => {
      scans[column] = sink.holdsFloats(index) ? Scan.decimals : Scan.integers;
    });
    const stop = splitter.forEachRow(pending, line, isComment, rows.take);
    [pending, line] = [pending.slice(stop.offset), stop.line];
    openLength = pending.length;
    if (openLength > (isLast ? 0 : MAX_LINE_LENGTH))
      throw badFile(
        request.name,
        `a quote ${line > 1 ? `after line ${line - 1}` : 'in the first row'} is never closed.`,
      );
  };
  for await (const chunk of chunks) {
    pending += chunk;
    // A row whose quote is still open is split again only when the text has doubled, which keeps the time linear.
    if (pending.length > Math.min(2 * openLength, MAX_LINE_LENGTH)) splitPending(false);
    characters += chunk.length;
    if (characters < BATCH_CHARACTERS) continue;
    characters = 0;
    yield sink.take();
  }
  if (pending) splitPending(true);
  rows.finish();
  yield sink.take();
}
