import { defineKernel } from '@warpdock/core/extend';
import { expectShape } from '../checks.js';
import { bytesOf, cellsOf, type Members, NULL_SPAN, rowsOf } from '../tables.js';
import { splitExample, splitRowsOf } from './reference.js';
import { checkSplit, DECIMAL_MARK, DELIMITER, SPLIT_INPUTS } from './split-cells.js';

/** In the order of `Kind` in parse_cells.cu. A column of an unknown kind takes only nulls, and a text gives its span. */
export const CELL_KINDS = {
  unknown: 0,
  integer: 1,
  float: 2,
  bool: 3,
  date: 4,
  timestamp: 5,
  text: 6,
} as const;

export const CELL_FLAGS = {
  isSigned: 1,
  /** An integer must have no decimal mark, no exponent and no leading zero. */
  isInferred: 2,
  hasZone: 4,
  /** A timestamp may be finer than its unit. */
  mayRound: 8,
  /** "" is the empty text, and no null. */
  keepsEmpty: 16,
  /** Every text is quoted, so NA without quotes is null. */
  quotesAll: 32,
  refusesNulls: 64,
} as const;

/**
 * `bytes` is the size of a value. `precision` is the bits of a float's fraction, or the digits of a timestamp's. `items` is the
 * length of a list, or -1. `valuesAt` and `validAt` count bytes of the target.
 */
export type CellColumn = Members<'kind' | 'bytes' | 'flags' | 'precision' | 'items' | 'valuesAt' | 'validAt'>;

export function cellColumnRow({
  kind,
  bytes,
  flags,
  precision,
  items,
  valuesAt,
  validAt,
}: CellColumn): number[] {
  return [kind, bytes, flags, precision, items, valuesAt, validAt];
}

/** Stands for no row. */
export const NO_ROW = 0xffff_ffff;

const HAS_DOUBLED_QUOTES = 2 ** 31;

/** Gives undefined for a cell that isn't sure. */
const REFERENCES: Record<number, (text: string, from: number) => ArrayBufferView | undefined> = {
  [CELL_KINDS.integer]: (text) => (/^-?\d+$/.test(text) ? BigInt64Array.of(BigInt(text)) : undefined),
  [CELL_KINDS.float]: (text) => (/^\d/.test(text) ? Float64Array.of(Number(text)) : undefined),
  [CELL_KINDS.date]: (text) =>
    /^\d{4}-/.test(text) ? BigInt64Array.of(BigInt(Date.parse(text) / 864e5)) : undefined,
  [CELL_KINDS.text]: (text, from) =>
    Uint32Array.of(from + (text.includes('""') ? HAS_DOUBLED_QUOTES : 0), text.length),
};

const FILLERS: Record<number, ArrayBufferView> = {
  [CELL_KINDS.float]: Uint32Array.of(0, 0x7ff8_0000),
  [CELL_KINDS.text]: Uint32Array.of(0, NULL_SPAN),
};

/**
 * Each picked cell has a row in `columns`. If that has only one, the cells go side by side, as the rows of a matrix. A row with a
 * cell that isn't sure loses its flag. `firsts` gives the first row without a flag, and then for each column the first with a null
 * and the first whose text needs `unquoteTexts`.
 */
export const parseCells = defineKernel(import.meta.url, {
  name: 'parseCells',
  summary: 'Parses the picked cells of delimited text.',
  dtypes: ['uint8'],
  inputs: [
    ...SPLIT_INPUTS,
    { name: 'picks', dtype: 'int32', summary: 'The position of each picked cell in its row' },
    { name: 'columns', dtype: 'int32' },
    { name: 'target', kind: 'inout', dtype: 'uint64' },
    {
      name: 'isSure',
      kind: 'inout',
      dtype: 'uint32',
      summary: 'A flag for each row that the target has room for',
    },
  ],
  options: {
    separator: DELIMITER,
    decimalMark: DECIMAL_MARK,
    order: { type: 'buffer', dtype: 'int32', summary: 'The rows to parse, where -1 is a row of empty cells' },
  },
  outputs: { firsts: { dtype: 'uint32' } },
  shape(shapes, { separator, order }) {
    const { picks, columns, isSure } = shapes;
    checkSplit('parseCells', shapes, separator);
    expectShape('parseCells picks', picks, picks.length === 1 && Number(picks) > 0, 'one cell or more');
    const [count = 0, width] = columns;
    const isRight = columns.length === 2 && width === 7 && (count === 1 || count === picks[0]);
    expectShape('parseCells columns', columns, isRight, `[1, 7] or [${picks}, 7]`);
    expectShape('parseCells isSure', isSure, isSure.length === 1, 'one axis');
    if (order)
      expectShape('parseCells order', order, String(order) === String(isSure), 'the shape of isSure');
    return { firsts: [1 + 2 * count] };
  },
  examples(size) {
    const { shapes, values } = splitExample(size);
    const rows = (shapes.starts[0] as number) - 1;
    const kinds = [CELL_KINDS.integer, CELL_KINDS.float, CELL_KINDS.text, CELL_KINDS.date];
    const columnAt = (index: number): number[] =>
      cellColumnRow({
        kind: kinds[index] as number,
        bytes: 8,
        flags: CELL_FLAGS.isSigned,
        precision: 52,
        items: -1,
        valuesAt: 8 * rows * index,
        validAt: rows * (32 + index),
      });
    return [
      {
        shapes: { ...shapes, picks: [4], columns: [4, 7], target: [Math.ceil(4.5 * rows)], isSure: [rows] },
        values: { ...values, picks: (index: number) => index, columns: cellsOf(columnAt), isSure: () => 1 },
      },
    ];
  },
  reference: {
    all(inputs) {
      const [rows, target, isSure] = [
        splitRowsOf(inputs),
        bytesOf(inputs.target),
        Array.from(inputs.isSure.data, Number),
      ];
      const firsts = rowsOf(inputs.columns).flatMap(([kind = 0, , , , , valuesAt = 0, validAt = 0], pick) => {
        const cells = rows.map((row) => row[Number(inputs.picks.data[pick])] ?? { text: '', from: 0 });
        cells.forEach(({ text, from }, row) => {
          const value = text === '' ? undefined : REFERENCES[kind]?.(text, from);
          target.set(
            new Uint8Array((value ?? FILLERS[kind] ?? new Uint8Array(8)).buffer),
            valuesAt + 8 * row,
          );
          target[validAt + row] = Number(value !== undefined);
          if (text !== '' && !value) isSure[row] = 0;
        });
        return [/^$/, /""/].map((pattern) => cells.findIndex(({ text }) => pattern.test(text)));
      });
      return {
        target: new BigUint64Array(target.buffer),
        isSure,
        firsts: [isSure.indexOf(0), ...firsts].map((row) => row >>> 0),
      };
    },
  },
});

export const unquoteTexts = defineKernel(import.meta.url, {
  name: 'unquoteTexts',
  summary: 'Makes each doubled quote a single one, in the texts that parseCells has marked.',
  dtypes: ['uint8'],
  inputs: [
    { name: 'text', kind: 'inout', shape: ['t'] },
    { name: 'spans', dtype: 'uint32', shape: ['n', 2] },
  ],
  outputs: { out: { dtype: 'uint32', shape: ['n', 2], mayAlias: ['spans'] } },
  examples: (size) => [
    {
      shapes: { text: [size], spans: [size >> 3, 2] },
      values: {
        text: (index: number) => (index % 5 < 2 ? 34 : 97 + (index % 26)),
        spans: cellsOf((row) => [8 * row + (row % 3 > 0 ? HAS_DOUBLED_QUOTES : 0), row % 9]),
      },
    },
  ],
  reference: {
    all({ text, spans }) {
      const bytes = Buffer.from(bytesOf(text));
      const out = rowsOf(spans).flatMap(([marked = 0, length = 0]) => {
        const from = marked % HAS_DOUBLED_QUOTES;
        const plain = bytes.toString('latin1', from, from + length).replaceAll('""', '"');
        return [from, from === marked ? length : bytes.write(plain, from, 'latin1')];
      });
      return { text: bytes, out };
    },
  },
});
