import { defineKernel } from '@warpdock/core/extend';
import { cellsOf, type Members } from '../tables.js';

/**
 * A stretch of a column chunk, which starts with a page's header. The scan stops once data pages have `values` values. It
 * writes the first `room` headers, from the row `firstHeader` on.
 */
export type Stretch = Members<'from' | 'bytes' | 'values' | 'firstHeader' | 'room'>;

export function stretchRow({ from, bytes, values, firstHeader, room }: Stretch): number[] {
  return [from, bytes, values, firstHeader, room];
}

/** Why the scan of a stretch ended. */
export const SCAN_ENDS = { enough: 0, outOfBytes: 1, damaged: 2 } as const;

/**
 * `at` is where the header starts in the source, and `from` where the page's bytes do. The lengths of the levels are -1 in the
 * first version of a page, and so is a checksum that is absent. Kinds and encodings have Parquet's own numbers.
 */
export type PageHeader = Members<
  | 'kind'
  | 'at'
  | 'from'
  | 'storedBytes'
  | 'bytes'
  | 'values'
  | 'encoding'
  | 'repetitionBytes'
  | 'definitionBytes'
  | 'isCompressed'
  | 'checksum'
  | 'repetitionEncoding'
  | 'definitionEncoding'
>;

export const HEADER_CELLS = 13;

export function pageHeaderAt(headers: Float64Array, row: number): PageHeader {
  const cell = (column: number): number => headers[row * HEADER_CELLS + column] as number;
  return {
    kind: cell(0),
    at: cell(1),
    from: cell(2),
    storedBytes: cell(3),
    bytes: cell(4),
    values: cell(5),
    encoding: cell(6),
    repetitionBytes: cell(7),
    definitionBytes: cell(8),
    isCompressed: cell(9),
    checksum: cell(10),
    repetitionEncoding: cell(11),
    definitionEncoding: cell(12),
  };
}

/** A header, and then two plain values of four bytes. */
const EXAMPLE = [
  0x15, 0, 0x15, 16, 0x15, 16, 0x2c, 0x15, 4, 0x15, 0, 0x15, 6, 0x15, 6, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0,
];

export const scanPages = defineKernel(import.meta.url, {
  name: 'scanPages',
  summary:
    "Reads the headers of Parquet's pages, and gives each stretch's number of pages and why its scan ended.",
  dtypes: ['uint8'],
  inputs: [
    { name: 'source', shape: ['s'] },
    { name: 'stretches', dtype: 'float64', shape: ['n', 5] },
    { name: 'headers', kind: 'inout', dtype: 'float64', shape: ['h', HEADER_CELLS] },
  ],
  outputs: { out: { dtype: 'float64', shape: ['n', 2] } },
  examples(size) {
    const bytes = 3 * EXAMPLE.length;
    const count = Math.ceil(size / bytes);
    const rowAt = (row: number): number[] =>
      stretchRow({ from: row * bytes, bytes, values: 6, firstHeader: 3 * row, room: 3 });
    return [
      {
        shapes: { source: [count * bytes], stretches: [count, 5], headers: [3 * count, HEADER_CELLS] },
        values: {
          source: (index: number) => EXAMPLE[index % EXAMPLE.length] as number,
          stretches: cellsOf(rowAt),
        },
      },
    ];
  },
  reference: {
    all({ headers, stretches }) {
      const { length } = EXAMPLE;
      const cellAt = cellsOf((page) => [
        0,
        page * length,
        page * length + 17,
        8,
        8,
        2,
        0,
        -1,
        -1,
        1,
        -1,
        3,
        3,
      ]);
      return {
        headers: Array.from(headers.data, (_, index) => cellAt(index)),
        out: Array.from({ length: 2 * (stretches.shape[0] as number) }, (_, index) =>
          index % 2 ? SCAN_ENDS.enough : 3,
        ),
      };
    },
  },
});
