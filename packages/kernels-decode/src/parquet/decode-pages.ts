import { defineKernel } from '@warpdock/core/extend';
import { expectShape } from '../checks.js';
import { bytesOf, cellsOf, NULL_SPAN, rowsOf } from '../tables.js';

/** How one value is stored, in the order of `Stored` in page.hpp. Wide integers come out as words of 64 bits, lowest first. */
export const STORED = {
  bits: 0,
  littleEndian: 1,
  narrowInteger: 2,
  bigEndian: 3,
  int96: 4,
  text: 5,
} as const;

/** In the order of `Problem` in page.hpp. */
export const PAGE_PROBLEMS = [
  'none',
  'outside',
  'levels',
  'values',
  'index',
  'encoding',
  'tooLarge',
  'needsRoom',
] as const;

/** What all the pages of a column share. */
export interface PageType {
  /** One of `STORED`. */
  readonly stored: number;
  /** The bytes of a value in the file, or 0 if they vary. */
  readonly storedWidth: number;
  /** The bytes of a value in the target. A text is the int32 number of its span. */
  readonly width: number;
  /** One of `FILLERS`. */
  readonly filler: number;
  readonly maxDefinition: number;
  /** The least definition level of an item of a list, or 0 if there are no lists. */
  readonly itemDefinition: number;
}

export function typeCells({
  stored,
  storedWidth,
  width,
  filler,
  maxDefinition,
  itemDefinition,
}: PageType): number[] {
  return [stored, storedWidth, width, filler, maxDefinition, itemDefinition];
}

/** `planPages` writes these rows, and `Page` in page.hpp describes them. */
export const PAGE_CELLS = 20;

/** For a page that needs room: spare bytes of the source, where texts that share prefixes are put together. */
export function withRoom(row: ArrayLike<number>, at: number, bytes: number): number[] {
  return [...Array.from(row).slice(0, -2), at, bytes];
}

/** The type of the examples' values, and the rows of their pages. */
export const PLAIN_WORDS = {
  stored: STORED.littleEndian,
  storedWidth: 8,
  width: 8,
  filler: 0,
  maxDefinition: 0,
  itemDefinition: 0,
};

export function plainPageRow(at: number, count: number): number[] {
  return [at, 8 * count, count, 0, -1, -1, ...typeCells(PLAIN_WORDS), 0, 0, at, 0, 0, 0, 0, 0];
}

export const EMPTY_PAGE = [0, 0, 0, 0, 0, 0, STORED.littleEndian, 1, 1, ...new Array<number>(11).fill(0)];

const EXAMPLE_VALUES = 1000;

/** Beside a problem, the result has the page's nulls, or for 'needsRoom' the bytes that it needs. */
export const decodePages = defineKernel(import.meta.url, {
  name: 'decodePages',
  summary: "Decodes Parquet's pages, and gives each one's problem and its number of nulls.",
  dtypes: ['uint8'],
  inputs: [
    { name: 'source', kind: 'inout', shape: ['s'] },
    { name: 'pages', dtype: 'float64', shape: ['n', PAGE_CELLS] },
    { name: 'target', kind: 'inout', dtype: 'uint64', shape: ['t'] },
  ],
  outputs: { out: { dtype: 'float64', shape: ['n', 2] } },
  // Plain values of eight bytes. The tests of @warpdock/io compare the other encodings with other libraries.
  examples(size) {
    const [pages, count] = [
      Math.ceil(size / 8 / EXAMPLE_VALUES),
      Math.min(Math.ceil(size / 8), EXAMPLE_VALUES),
    ];
    const rowAt = (row: number): number[] => plainPageRow(8 * count * row, count);
    return [
      {
        shapes: { source: [8 * count * pages], pages: [pages, PAGE_CELLS], target: [count * pages] },
        values: { pages: cellsOf(rowAt) },
      },
    ];
  },
  reference: {
    all: ({ source, pages }) => ({
      source: source.data,
      target: new BigUint64Array(bytesOf(source).buffer),
      out: rowsOf(pages).flatMap(() => [0, 0]),
    }),
  },
});

/** The flags of an entry, as `Entry` in page.hpp has them. */
const [STARTS_ROW, IS_ITEM, HAS_LIST] = [2, 4, 8];

/** The last span reaches to the end of the entries, and any after it are null. `count` may be more than `rows`. */
export const findLists = defineKernel(import.meta.url, {
  name: 'findLists',
  summary: "Turns the flags of a Parquet column's entries into a span for each list.",
  dtypes: ['uint8'],
  inputs: [{ name: 'entries' }],
  options: { rows: { type: 'integer', min: 0, summary: 'The number of spans to give' } },
  outputs: { spans: { dtype: 'uint32' }, count: { dtype: 'int64' } },
  scratch: true,
  shape({ entries }, { rows }) {
    expectShape(
      'findLists entries',
      entries,
      entries.length === 1 && (entries[0] as number) < NULL_SPAN,
      'one axis, shorter than 2^32',
    );
    return { spans: [rows, 2], count: [] };
  },
  examples: (size) => [{ options: { rows: size } }, { options: { rows: size >> 2 } }],
  reference: {
    all({ entries }, { rows }) {
      const flags = Array.from(entries.data);
      const all = flags.flatMap((flag, index) => (flag & STARTS_ROW ? [index] : []));
      const starts = all.slice(0, rows);
      const spanAt = (row: number): number[] => {
        const from = starts[row] ?? flags.length;
        const flag = flags[from] ?? 0;
        return [
          from,
          flag & IS_ITEM ? (starts[row + 1] ?? flags.length) - from : flag & HAS_LIST ? 0 : NULL_SPAN,
        ];
      };
      return { spans: Array.from({ length: rows }).flatMap((_, row) => spanAt(row)), count: [all.length] };
    },
  },
});
