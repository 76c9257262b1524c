import { badFile } from '../errors.js';
import { MAX_LINE_LENGTH } from '../limits.js';
import { countLines } from '../text/count-lines.js';

/** Cuts text at line ends, of any kind, into chunks of whole lines that each end in \n. */
export async function* wholeLines(name: string, chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let partial = '';
  let heldReturn = '';
  let line = 1;
  for await (const chunk of chunks) {
    const raw = heldReturn + chunk;
    // Its \n may be in the next chunk. Python's csv module on Windows ends a line with two \r and a \n.
    heldReturn = /\r*$/.exec(raw.slice(-2))?.[0] ?? '';
    const text = raw.includes('\r')
      ? raw.slice(0, raw.length - heldReturn.length).replace(/\r(?:\r?\n)?/g, '\n')
      : raw;
    const end = text.lastIndexOf('\n') + 1;
    if (partial.length + (end > 0 ? text.indexOf('\n') : text.length) > MAX_LINE_LENGTH) {
      throw badFile(name, `line ${line} is longer than the limit of ${MAX_LINE_LENGTH} characters.`);
    }
    if (end > 0) yield partial + text.slice(0, end);
    partial = (end > 0 ? '' : partial) + text.slice(end);
    line += countLines(text);
  }
  // DOS programs end a file with Ctrl-Z.
  const last = partial.endsWith('\x1a') ? partial.slice(0, -1) : partial;
  if (last !== '') yield `${last}\n`;
}

/** Leaves out the first `count` lines. */
export async function* withoutLines(chunks: AsyncIterable<string>, count: number): AsyncGenerator<string> {
  let left = count;
  for await (const chunk of chunks) {
    let start = 0;
    for (; left > 0 && start < chunk.length; left--) start = chunk.indexOf('\n', start) + 1;
    if (start < chunk.length) yield chunk.slice(start);
  }
}
