import { defineKernel } from '@warpdock/core/extend';
import { expectShape } from '../checks.js';
import { BLOCK_CELLS, blockRow, CODECS } from '../compression/decompress.js';
import { cellsOf, type Members } from '../tables.js';
import {
  EMPTY_PAGE,
  PAGE_CELLS,
  type PageType,
  PLAIN_WORDS,
  plainPageRow,
  typeCells,
} from './decode-pages.js';
import { HEADER_CELLS } from './scan-pages.js';

/**
 * Where the pages of a scanned stretch go. They are the headers from `firstHeader` on, and are numbered from `firstPage` on. They
 * are unpacked from `unpackedAt` on. The other places are in the target of `decodePages`.
 */
export type Layout = Members<
  | 'firstHeader'
  | 'pages'
  | 'firstPage'
  | 'codec'
  | 'unpackedAt'
  | 'valuesAt'
  | 'entriesAt'
  | 'spansAt'
  | 'firstSpan'
  | 'dictionaryValuesAt'
>;

export const LAYOUT_CELLS = 16;

export function layoutRow(layout: Layout, type: PageType): number[] {
  const {
    firstHeader,
    pages,
    firstPage,
    codec,
    unpackedAt,
    valuesAt,
    entriesAt,
    spansAt,
    firstSpan,
    dictionaryValuesAt,
  } = layout;
  return [
    firstHeader,
    pages,
    firstPage,
    codec,
    unpackedAt,
    ...typeCells(type),
    valuesAt,
    entriesAt,
    spansAt,
    firstSpan,
    dictionaryValuesAt,
  ];
}

/** Each stretch of the example has one page, of two plain values. */
const EXAMPLE_BYTES = 16;

/**
 * The layouts must number `count` pages between them. Each page gets two blocks for `decompress`, a range for `checksumRanges`
 * with its checksum, and a row for `decodePages`. Those rows follow one for each stretch's dictionary, which is decoded first.
 */
export const planPages = defineKernel(import.meta.url, {
  name: 'planPages',
  summary: "Turns the headers of Parquet's pages into the tables that unpack, check and decode them.",
  dtypes: ['float64'],
  inputs: [{ name: 'headers' }, { name: 'layouts' }],
  options: { count: { type: 'integer', min: 0, summary: 'The number of pages' } },
  outputs: { blocks: {}, pages: {}, ranges: {}, checksums: { dtype: 'uint32' } },
  shape({ headers, layouts }, { count }) {
    expectShape(
      'planPages headers',
      headers,
      headers.length === 2 && headers[1] === HEADER_CELLS,
      `the shape [h, ${HEADER_CELLS}]`,
    );
    expectShape(
      'planPages layouts',
      layouts,
      layouts.length === 2 && layouts[1] === LAYOUT_CELLS,
      `the shape [n, ${LAYOUT_CELLS}]`,
    );
    return {
      blocks: [2 * count, BLOCK_CELLS],
      pages: [(layouts[0] as number) + count, PAGE_CELLS],
      ranges: [count, 2],
      checksums: [count],
    };
  },
  examples(size) {
    const count = Math.ceil(size / LAYOUT_CELLS);
    const headerAt = (page: number): number[] => [
      0,
      0,
      page * EXAMPLE_BYTES,
      EXAMPLE_BYTES,
      EXAMPLE_BYTES,
      2,
      0,
      -1,
      -1,
      1,
      page,
    ];
    const layoutAt = (page: number): number[] => {
      const at = page * EXAMPLE_BYTES;
      return layoutRow(
        {
          firstHeader: page,
          pages: 1,
          firstPage: page,
          codec: CODECS.snappy,
          unpackedAt: at,
          valuesAt: at,
          entriesAt: 0,
          spansAt: 0,
          firstSpan: 0,
          dictionaryValuesAt: 0,
        },
        PLAIN_WORDS,
      );
    };
    return [
      {
        shapes: { headers: [count, HEADER_CELLS], layouts: [count, LAYOUT_CELLS] },
        values: { headers: cellsOf(headerAt), layouts: cellsOf(layoutAt) },
        options: { count },
      },
    ];
  },
  reference: {
    all(_, { count }) {
      const places = Array.from({ length: count }, (_, page) => page * EXAMPLE_BYTES);
      const blockAt = (at: number, codec: number, bytes: number): number[] =>
        blockRow({ codec, from: at, storedBytes: bytes, to: at, bytes });
      return {
        blocks: places.flatMap((at) => [
          ...blockAt(at, CODECS.stored, 0),
          ...blockAt(at, CODECS.snappy, EXAMPLE_BYTES),
        ]),
        pages: [...places.flatMap(() => EMPTY_PAGE), ...places.flatMap((at) => plainPageRow(at, 2))],
        ranges: places.flatMap((at) => [at, EXAMPLE_BYTES]),
        checksums: places.map((_, page) => page),
      };
    },
  },
});
