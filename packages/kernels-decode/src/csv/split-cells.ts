import { defineKernel, mismatch } from '@warpdock/core/extend';
import { expectShape } from '../checks.js';
import { rowsOf } from '../tables.js';
import { exampleText, latin1Of, split, splitExample, splitRowsOf } from './reference.js';

/** What `splitCells` counts, in the order of `SplitTotals` in delimited.hpp. */
const SPLIT_TOTALS = ['keptRows', 'keptBytes', 'keptLines', 'rows', 'cells', 'lines'] as const;

/** What `listOddRows` gives for a row: its number, and how many bytes and lines come before it and before the next. */
export const ODD_ROW = ['row', 'byte', 'line', 'nextByte', 'nextLine'] as const;

const MOST_BYTES = 2 ** 30 - 1;

export const DELIMITER = {
  type: 'integers',
  min: 0,
  max: 255,
  default: [44],
  summary: 'One character of UTF-8. A space stands for any run of spaces and tabs',
} as const;

export const DECIMAL_MARK = {
  type: 'integer',
  min: -1,
  max: 127,
  default: 46,
  summary: 'Its code, or -1 while it is unknown',
} as const;

/** A text, and what `splitCells` has made of it. */
export const SPLIT_INPUTS = [
  { name: 'text' },
  { name: 'ends', dtype: 'uint32' },
  { name: 'starts', dtype: 'uint32' },
  { name: 'totals', dtype: 'int64' },
] as const;

type Shapes = Readonly<Record<string, readonly number[]>>;

/** Gives the number of rows that `starts` has room for. */
export function checkSplit(subject: string, shapes: Shapes, delimiter: readonly number[]): number {
  const { text = [], ends = [], starts = [], totals = [SPLIT_TOTALS.length] } = shapes;
  const [length = 0, cells] = starts;
  expectShape(`${subject} text`, text, text.length === 1 && Number(text) <= MOST_BYTES, 'under 2^30 bytes');
  expectShape(`${subject} ends`, ends, ends.length === 1, 'one axis');
  expectShape(`${subject} starts`, starts, starts.length === 2 && length > 0 && cells === 3, '[rows + 1, 3]');
  expectShape(`${subject} totals`, totals, Number(totals) === SPLIT_TOTALS.length, 'what splitCells gives');
  if (delimiter.length < 1 || delimiter.length > 4)
    throw mismatch('ERR_ARGUMENT', `${subject} separator`, '1 to 4 bytes', String(delimiter.length));
  return length - 1;
}

/**
 * A quote opens only at the start of a cell. A line ends with LF, CR, CRLF or CRCRLF, and the text must start a row. The
 * tables get as much as they have room for, and the totals say how many whole rows that is.
 */
export const splitCells = defineKernel(import.meta.url, {
  name: 'splitCells',
  summary: 'Finds the rows and cells of delimited text.',
  dtypes: ['uint8'],
  inputs: [
    { name: 'text' },
    {
      name: 'ends',
      kind: 'inout',
      dtype: 'uint32',
      summary: 'The last byte of the delimiter after each cell',
    },
    { name: 'starts', kind: 'inout', dtype: 'uint32', summary: 'The cells, bytes and lines before each row' },
  ],
  options: {
    separator: DELIMITER,
    skipsEmptyLines: {
      type: 'boolean',
      default: false,
      summary: 'Whether one after a line feed is part of the next row, and no row itself',
    },
  },
  outputs: { totals: { dtype: 'int64' } },
  scratch: true,
  shape(shapes, { separator }) {
    checkSplit('splitCells', shapes, separator);
    return { totals: [SPLIT_TOTALS.length] };
  },
  examples(size) {
    const noise = (index: number): number => 'ab,,"""\n\r '.charCodeAt(((index * index) % 100_003) % 10);
    const text = exampleText(size);
    return [(index: number) => text.charCodeAt(index), noise].map((values, index) => ({
      shapes: { text: [size], ends: [size >> (1 + 3 * index)], starts: [1 + (size >> 4), 3] },
      values: { text: values },
    }));
  },
  reference: {
    all({ text, ends, starts }) {
      const found = split(latin1Of(text));
      const rows = found.starts.slice(0, starts.shape[0]);
      const kept = rows.findLastIndex(([cells]) => cells <= ends.data.length);
      const [, bytes = 0, lines = 0] = rows[kept] ?? [];
      const flat = rows.flat();
      return {
        ends: Array.from(ends.data, (old, index) => found.ends[index] ?? old),
        starts: Array.from(starts.data, (old, index) => flat[index] ?? old),
        totals: [kept, bytes, lines, found.starts.length - 1, found.ends.length, found.lines],
      };
    },
  },
});

/**
 * A row isn't sure if it has the wrong number of cells, has only empty ones, is too long, may be a comment, or has text after a
 * quote that spans lines. Flags past the last row are set.
 */
export const checkRows = defineKernel(import.meta.url, {
  name: 'checkRows',
  summary: 'Flags the rows of delimited text that are plainly rows of its table.',
  dtypes: ['uint8'],
  inputs: SPLIT_INPUTS,
  options: {
    separator: DELIMITER,
    decimalMark: DECIMAL_MARK,
    width: { type: 'integer', min: 1, max: MOST_BYTES, summary: 'Any cells after these many must be empty' },
    firstUsed: {
      type: 'integer',
      min: 0,
      max: MOST_BYTES,
      default: 0,
      summary: 'So must those before this one',
    },
    longest: { type: 'integer', min: 0, max: MOST_BYTES, default: MOST_BYTES, summary: 'The bytes of a row' },
    findsRemarks: { type: 'boolean', default: false, summary: 'Whether a cell "#" may start a comment' },
    marked: {
      type: 'enum',
      values: ['all', 'unfit', 'none'],
      default: 'all',
      summary: 'Which of the lines that start with #, // or % may be comments',
    },
    witness: {
      type: 'integer',
      min: -1,
      max: MOST_BYTES,
      default: -1,
      summary: 'Such a line fits if it has a number in this cell, and no space after its mark',
    },
  },
  outputs: { isSure: { dtype: 'uint32' } },
  shape: (shapes, { separator }) => ({ isSure: [checkSplit('checkRows', shapes, separator)] }),
  examples: (size) => [{ ...splitExample(size), options: { width: 4 } }],
  reference: {
    all: (inputs, { width }) =>
      splitRowsOf(inputs).map((cells) =>
        Number(cells.length === width && cells.some(({ text }) => text !== '') && cells[0]?.text[0] !== '#'),
      ),
  },
});

export const listOddRows = defineKernel(import.meta.url, {
  name: 'listOddRows',
  summary: "Says where the first rows that aren't sure are, and counts them all.",
  dtypes: ['uint32'],
  inputs: [{ name: 'isSure' }, { name: 'starts' }, { name: 'odd', kind: 'inout' }],
  outputs: { count: { dtype: 'int64' } },
  scratch: true,
  shape({ isSure, starts, odd }) {
    expectShape('listOddRows isSure', isSure, isSure.length === 1, 'one axis');
    const hasAll = starts.length === 2 && (starts[0] as number) > Number(isSure) && starts[1] === 3;
    expectShape('listOddRows starts', starts, hasAll, '[rows + 1, 3]');
    expectShape('listOddRows odd', odd, odd.length === 2 && odd[1] === ODD_ROW.length, '[n, 5]');
    return { count: [] };
  },
  examples: (size) => [
    {
      shapes: { isSure: [size >> 2], starts: [1 + (size >> 2), 3], odd: [size >> 5, ODD_ROW.length] },
      values: { isSure: (index: number) => index % 7 },
    },
  ],
  reference: {
    all({ isSure, starts, odd }) {
      const places = rowsOf(starts).map((start) => start.slice(1));
      const listed = Array.from(isSure.data).flatMap((flag, row) =>
        flag ? [] : [row, ...places.slice(row, row + 2).flat()],
      );
      return {
        odd: Array.from(odd.data, (old, index) => listed[index] ?? old),
        count: [listed.length / ODD_ROW.length],
      };
    },
  },
});
