import { defineKernel } from '@warpdock/core/extend';
import { bytesOf } from '../tables.js';
import { COLUMNS, columnOfBytes, joined, ROWS, SIZE, SOURCE, TARGET, WRITTEN_CELLS } from './column.js';

const BYTES = { type: 'integers', min: 0, max: 255 } as const;

/** Floats get the fewest digits that read back to the same bits. Times are in ISO 8601, and every text is quoted. */
export const formatRows = defineKernel(import.meta.url, {
  name: 'formatRows',
  summary: "Writes a table's rows as CSV or JSON.",
  backends: ['cpu'],
  dtypes: ['uint8'],
  inputs: [SOURCE, COLUMNS, TARGET],
  options: {
    rows: ROWS,
    isJson: { type: 'boolean', default: false },
    isArray: {
      type: 'boolean',
      default: false,
      summary: 'Whether whole floats go without ".0", and JSON has integers beyond 2^53 as strings',
    },
    nullCell: { ...BYTES, default: [] },
    lineEnd: { ...BYTES, default: [10] },
    rowsPerLine: { type: 'integer', default: 1, min: 1 },
    separator: {
      type: 'integer',
      default: 44,
      min: 0,
      max: 255,
      summary: 'The byte between the rows of one line',
    },
    firstRow: { type: 'integer', default: 0, min: 0, summary: 'How many rows came before these' },
  },
  outputs: { size: SIZE },
  examples: (size) =>
    [
      [1, 4 * size],
      [3, 4 * size],
      [1, size],
    ].map(([rowsPerLine = 1, room = 0]) => ({
      shapes: { source: [size], columns: [1, WRITTEN_CELLS], target: [room] },
      options: { rows: size, rowsPerLine },
      values: { columns: columnOfBytes() },
    })),
  reference: {
    all({ source, target }, { rowsPerLine }) {
      const cells = Array.from(
        bytesOf(source),
        (value, row) => `${value}${(row + 1) % rowsPerLine ? ',' : '\n'}`,
      );
      return joined(target, new TextEncoder().encode(cells.join('')));
    },
  },
});
