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
export const SCAN_ENDS = { enough: 0, outOfBytes: 1, damaged: 2, misplaced: 3 } as const;

/** What a stretch's pages add up to. A file may have tens of thousands, which are too many to look at in JavaScript. */
export class ScanTotals {
  static readonly CELLS = 14;

  constructor(
    private readonly totals: Float64Array,
    private readonly row: number,
  ) {}

  /** One of `SCAN_ENDS`. */
  get end(): number {
    return this.#cell(0);
  }
  get pages(): number {
    return this.#cell(1);
  }
  /** Unpacked. */
  get bytes(): number {
    return this.#cell(2);
  }
  /** The same with the gaps that `planPages` leaves between pages. */
  get room(): number {
    return this.#cell(3);
  }
  /** Of the data pages. */
  get values(): number {
    return this.#cell(4);
  }
  /** Those of them that aren't indices into the dictionary. */
  get directValues(): number {
    return this.#cell(5);
  }
  /** Those that share prefixes. */
  get prefixedValues(): number {
    return this.#cell(6);
  }
  get dictionaryValues(): number {
    return this.#cell(7);
  }
  get dictionaryBytes(): number {
    return this.#cell(8);
  }
  /** Of one page. */
  get mostValues(): number {
    return this.#cell(9);
  }
  /** The most unpacked bytes for each stored one in a page, rounded up. */
  get mostRatio(): number {
    return this.#cell(10);
  }
  /** The pages that have a checksum. */
  get checksums(): number {
    return this.#cell(11);
  }
  /** The pages whose repetition levels aren't runs. */
  get oddRepetitions(): number {
    return this.#cell(12);
  }
  get oddDefinitions(): number {
    return this.#cell(13);
  }

  #cell(column: number): number {
    return this.totals[this.row * ScanTotals.CELLS + column] as number;
  }
}

/**
 * A header's cells are its kind, `at`, `from`, `storedBytes`, the unpacked bytes, `values`, the encoding, the lengths of the two
 * kinds of levels, whether it is compressed, and its checksum. The lengths are -1 in the first version of a page, and so is a
 * checksum that is absent. Kinds and encodings have Parquet's own numbers.
 */
export const HEADER_CELLS = 11;

export interface PageHeader {
  readonly isDictionary: boolean;
  readonly usesDictionary: boolean;
  /** Where its header starts in the source, and where its bytes end. */
  readonly at: number;
  readonly end: number;
  readonly values: number;
}

const [DICTIONARY_PAGE, PLAIN_DICTIONARY, RLE_DICTIONARY] = [2, 2, 8];

export function pageHeaderAt(headers: Float64Array, row: number): PageHeader {
  const cell = (column: number): number => headers[row * HEADER_CELLS + column] as number;
  const isDictionary = cell(0) === DICTIONARY_PAGE;
  const usesDictionary = !isDictionary && (cell(6) === PLAIN_DICTIONARY || cell(6) === RLE_DICTIONARY);
  return { isDictionary, usesDictionary, at: cell(1), end: cell(2) + cell(3), values: cell(5) };
}

/** A header, and then two plain values of four bytes. */
const EXAMPLE = [
  0x15, 0, 0x15, 16, 0x15, 16, 0x2c, 0x15, 4, 0x15, 0, 0x15, 6, 0x15, 6, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0,
];

export const scanPages = defineKernel(import.meta.url, {
  name: 'scanPages',
  summary: "Reads the headers of Parquet's pages, and adds them up for each stretch of a column.",
  dtypes: ['uint8'],
  inputs: [
    { name: 'source', shape: ['s'] },
    { name: 'stretches', dtype: 'float64', shape: ['n', 5] },
    { name: 'headers', kind: 'inout', dtype: 'float64', shape: ['h', HEADER_CELLS] },
  ],
  outputs: { out: { dtype: 'float64', shape: ['n', ScanTotals.CELLS] } },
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
      const cellAt = cellsOf((page) => [0, page * length, page * length + 17, 8, 8, 2, 0, -1, -1, 1, -1]);
      const totals = [SCAN_ENDS.enough, 3, 24, 48, 6, 6, 0, 0, 0, 2, 1, 0, 0, 0];
      return {
        headers: Array.from(headers.data, (_, index) => cellAt(index)),
        out: Array.from({ length: stretches.shape[0] as number }).flatMap(() => totals),
      };
    },
  },
});
