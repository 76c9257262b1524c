// For the examples and references of the kernels for delimited text. They know only commas.
import type { HostTensor } from '@warpdock/core/extend';
import { bytesOf, rowsOf } from '../tables.js';

const LINE_END = /\r{0,2}\n|\r(?!\r?$)/g;
const CELL = /[ \t]*(?:"(?:[^"]|"")*(?:"(?!")|$))?[^,\r\n]*(,|\r{0,2}\n|\r(?!\r?$))?/y;

export const latin1Of = (text: HostTensor): string => Buffer.from(bytesOf(text)).toString('latin1');

/** Rows of an integer, a float, a text and a date, with a few odd ones. */
export function exampleText(size: number): string {
  const odd = [',,,\n', '# a comment\n', '1,2\n', 'x,y,z,w\r\n', ',,"two\nlines",\n'];
  let text = '';
  for (let row = 0; text.length < size; row++) {
    const label = ['nail', '3" nail', '"a ""b"", c"'][row % 3];
    text += odd[row % 23] ?? `${row * 37 - 999},${row / 7},${label},${1900 + (row % 200)}-03-1${row % 10}\n`;
  }
  return text.slice(0, size);
}

export function split(text: string): { ends: number[]; starts: [number, number, number][]; lines: number } {
  const lineEnds = Array.from(text.matchAll(LINE_END), (match) => match.index + match[0].length);
  const ends: number[] = [];
  const starts: [number, number, number][] = [[0, 0, 0]];
  CELL.lastIndex = 0;
  for (let lines = 0, ending = CELL.exec(text)?.[1]; ending; ending = CELL.exec(text)?.[1]) {
    ends.push(CELL.lastIndex - 1);
    while ((lineEnds[lines] ?? Infinity) <= CELL.lastIndex) lines++;
    if (ending !== ',') starts.push([ends.length, CELL.lastIndex, lines]);
  }
  return { ends, starts, lines: lineEnds.length };
}

/** The inputs of a kernel that follows `splitCells`. */
export function splitExample(size: number) {
  const text = exampleText(size);
  const { ends, starts } = split(text);
  const flat = starts.flat();
  return {
    shapes: { text: [size], ends: [ends.length], starts: [starts.length, 3], totals: [6] },
    values: {
      text: (index: number) => text.charCodeAt(index),
      ends: (index: number) => ends[index] as number,
      starts: (index: number) => flat[index] as number,
      totals: () => starts.length - 1,
    },
  };
}

/** Each cell's text, without the quotes around it, and where that starts. */
export function splitRowsOf(
  inputs: Readonly<Record<'text' | 'ends' | 'starts', HostTensor>>,
): { text: string; from: number }[][] {
  const [text, ends] = [latin1Of(inputs.text), Array.from(inputs.ends.data, Number)];
  const firsts = rowsOf(inputs.starts).map(([cell = 0]) => cell);
  return firsts.slice(1).map((next, row) =>
    ends.slice(firsts[row], next).map((end, position) => {
      const from = (ends[(firsts[row] as number) + position - 1] ?? -1) + 1;
      const quotes = Number(text[from] === '"');
      return { text: text.slice(from + quotes, end - quotes).trimEnd(), from: from + quotes };
    }),
  );
}
