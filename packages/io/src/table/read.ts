import type { Context, DeviceBuffer } from '@warpdock/core';
import type { ReadArrayOptions } from '../options.js';
import { finalShape } from '../result.js';
import { countLines } from '../text/count-lines.js';
import { ValueSink } from '../text/values.js';
import { blankLines, wholeLines } from './lines.js';
import { checkTableOptions, planTable } from './plan.js';
import { forEachRow } from './records.js';
import { RowReader } from './rows.js';

/** The layout is decided from this much, so every later line is held to it. */
const SAMPLE = { characters: 32 * 1024, leastLines: 4 };

/** One column gives one axis, and several give two. */
export async function readTable(
  context: Context,
  name: string,
  text: AsyncIterable<string>,
  options: ReadArrayOptions,
): Promise<DeviceBuffer> {
  checkTableOptions(options);
  const chunks = skipping(wholeLines(name, text), options.skip ?? 0);
  let head = '';
  let sample: string | undefined;
  while (sample === undefined) {
    const { done, value } = await chunks.next();
    head += value ?? '';
    sample = done ? head : sampleOf(head);
  }
  const plan = planTable(name, sample, options);
  const sink = new ValueSink(context, options.dtype ?? options.defaultDtype ?? 'float64');
  try {
    const rows = new RowReader(name, plan, sink, options);
    await forEachRow(name, resume(blankLines(head, plan.skippedLines), chunks), plan.delimiter, rows.take);
    rows.finish();
    return sink.finish(
      finalShape(name, plan.columns.length === 1 ? [rows.count] : [rows.count, plan.columns.length], options),
    );
  } finally {
    sink.dispose();
  }
}

/** Undefined until there is enough. Empty lines and comments don't count. */
function sampleOf(head: string): string | undefined {
  const content = /^[^\n#][^\n]*\n/gm;
  for (
    let [lines, characters] = [0, 0];
    lines < SAMPLE.leastLines || characters < SAMPLE.characters;
    lines++
  ) {
    const line = content.exec(head)?.[0];
    if (line === undefined) return undefined;
    characters += line.length;
  }
  return head.slice(0, content.lastIndex);
}

async function* skipping(chunks: AsyncIterable<string>, count: number): AsyncGenerator<string, undefined> {
  let left = count;
  for await (const chunk of chunks) {
    yield left > 0 ? blankLines(chunk, left) : chunk;
    if (left > 0) left -= countLines(chunk);
  }
}

async function* resume(head: string, rest: AsyncIterable<string>): AsyncGenerator<string> {
  yield head;
  yield* rest;
}
