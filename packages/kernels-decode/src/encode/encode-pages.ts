import { defineKernel } from '@warpdock/core/extend';
import { bytesOf, cellsOf, rowsOf } from '../tables.js';
import { COLUMNS, columnOfBytes, joined, ROWS, SIZE, SOURCE, TARGET, WRITTEN_CELLS } from './column.js';

/** In the order of `Contents` in encode_pages.cu. */
export const PAGE_CONTENTS = { dictionary: 0, plain: 1, indices: 2 } as const;

/** A column whose least or greatest text has more bytes gets no bounds. */
export const LONGEST_BOUND = 128;

/**
 * The pages lie end to end in the target. `pages` gets the contents, the number of values and the bytes of as many as it has
 * room for. `chunks` has each column's numbers of pages and nulls, and the lengths of its two `bounds`, or -1.
 */
export const encodePages = defineKernel(import.meta.url, {
  name: 'encodePages',
  summary: "Turns a table's columns into pages of Parquet, and finds their statistics.",
  backends: ['cpu'],
  dtypes: ['uint8'],
  inputs: [SOURCE, COLUMNS, TARGET, { name: 'pages', kind: 'inout', dtype: 'float64', shape: ['p', 3] }],
  options: { rows: ROWS },
  outputs: {
    size: SIZE,
    chunks: { dtype: 'float64', shape: ['c', 4] },
    bounds: { shape: ['c', 2, LONGEST_BOUND] },
  },
  // Distinct values, so few that their levels are one packed group.
  examples(size) {
    const rows = 1 + (size % 8);
    return [
      {
        shapes: { source: [rows], columns: [1, WRITTEN_CELLS], target: [64], pages: [1, 3] },
        options: { rows },
        values: { source: (index: number) => (index * 37 + size) % 256, columns: columnOfBytes() },
      },
    ];
  },
  reference: {
    all({ source, target }, { rows }) {
      const values = [...bytesOf(source)];
      const page = [2, 0, 0, 0, 3, 2 ** rows - 1, ...values.flatMap((value) => [value, 0, 0, 0])];
      const bounds = new Uint8Array(2 * LONGEST_BOUND);
      bounds[0] = Math.min(...values);
      bounds[LONGEST_BOUND] = Math.max(...values);
      return {
        ...joined(target, page),
        pages: [PAGE_CONTENTS.plain, rows, page.length],
        chunks: [1, 0, 4, 4],
        bounds,
      };
    },
  },
});

/** The blocks lie end to end in the target, and `blocks` has their ranges. A range outside the source counts as empty. */
export const compressSnappy = defineKernel(import.meta.url, {
  name: 'compressSnappy',
  summary: 'Packs each range of bytes as a block of Snappy.',
  backends: ['cpu'],
  dtypes: ['uint8'],
  inputs: [
    SOURCE,
    {
      name: 'ranges',
      dtype: 'float64',
      shape: ['n', 2],
      summary: 'The first byte and the length of each range',
    },
    TARGET,
  ],
  outputs: { size: SIZE, blocks: { dtype: 'float64', shape: ['n', 2] } },
  // Each range has 64 equal bytes.
  examples(size) {
    const count = Math.ceil(size / 64);
    return [
      {
        shapes: { source: [64 * count], ranges: [count, 2], target: [6 * count] },
        values: { source: (index: number) => (index >> 6) % 256, ranges: cellsOf((row) => [64 * row, 64]) },
      },
    ];
  },
  reference: {
    all({ source, ranges, target }) {
      // The length, one literal byte, and a copy of 63 from one byte back.
      const blocks = rowsOf(ranges).map(([from = 0]) => [
        64,
        0,
        Number(source.data[from]),
        (62 << 2) | 2,
        1,
        0,
      ]);
      return { ...joined(target, blocks.flat()), blocks: blocks.flatMap((_, index) => [6 * index, 6]) };
    },
  },
});
