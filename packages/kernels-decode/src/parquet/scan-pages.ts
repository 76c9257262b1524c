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

export const HEADER_CELLS = 13;

/**
 * A row of the headers. It copies nothing, since a file may have tens of thousands of pages.
 *
 * `at` is where the header starts in the source, and `from` where the page's bytes do. The lengths of the levels are -1 in the
 * first version of a page, and so is a checksum that is absent. Kinds and encodings have Parquet's own numbers.
 */
export class PageHeader {
  constructor(
    private readonly headers: Float64Array,
    private readonly row: number,
  ) {}

  get kind(): number {
    return this.#cell(0);
  }
  get at(): number {
    return this.#cell(1);
  }
  get from(): number {
    return this.#cell(2);
  }
  get storedBytes(): number {
    return this.#cell(3);
  }
  get bytes(): number {
    return this.#cell(4);
  }
  get values(): number {
    return this.#cell(5);
  }
  get encoding(): number {
    return this.#cell(6);
  }
  get repetitionBytes(): number {
    return this.#cell(7);
  }
  get definitionBytes(): number {
    return this.#cell(8);
  }
  get isCompressed(): number {
    return this.#cell(9);
  }
  get checksum(): number {
    return this.#cell(10);
  }
  get repetitionEncoding(): number {
    return this.#cell(11);
  }
  get definitionEncoding(): number {
    return this.#cell(12);
  }

  #cell(column: number): number {
    return this.headers[this.row * HEADER_CELLS + column] as number;
  }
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
