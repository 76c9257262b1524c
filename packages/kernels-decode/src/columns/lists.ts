import { DTYPES, defineKernel, type HostTensor } from '@warpdock/core/extend';
import { checkSpans, checkValid, expectShape } from '../checks.js';
import { cellsOf, NULL_SPAN, rowsOf } from '../tables.js';

const listsOfThree = cellsOf((row) => [3 * row, row % 7 === 5 ? NULL_SPAN : row === 200 ? 2 : 3]);

/**
 * Gives four rows, each of which is -1 if there is none: the first that isn't null, the first whose length differs from `width`
 * or else from that one's, the first that is null, and the first whose items aren't where they would be in a matrix.
 */
export const measureLists = defineKernel(import.meta.url, {
  name: 'measureLists',
  summary: 'Finds out whether lists have one length, and lie end to end.',
  dtypes: ['uint32'],
  inputs: [{ name: 'spans', shape: ['n', 2], summary: 'The first item and the length of each list' }],
  options: { width: { type: 'integer', optional: true, min: 0 } },
  outputs: { out: { dtype: 'int64', shape: [4] } },
  examples: (size) =>
    [{}, { width: 2 }].map((options) => ({
      shapes: { spans: [size >> 1, 2] },
      options,
      values: { spans: listsOfThree },
    })),
  reference: {
    all({ spans }, { width }) {
      const rows = rowsOf(spans);
      const firstList = (test: (from: number, length: number, row: number) => boolean): number =>
        rows.findIndex(([from = 0, length = 0], row) => length !== NULL_SPAN && test(from, length, row));
      const first = firstList(() => true);
      return [
        first,
        firstList((_, length) => length !== (width ?? rows[first]?.[1])),
        rows.findIndex(([, length]) => length === NULL_SPAN),
        firstList((from, length, row) => from !== row * length),
      ];
    },
  },
});

/** `firstNullItem` is the first row with an item whose flag in `itemValid` has a clear lowest bit, or -1. */
export const packLists = defineKernel(import.meta.url, {
  name: 'packLists',
  summary: 'Copies lists into the rows of a matrix.',
  dtypes: DTYPES,
  inputs: [{ name: 'items' }, { name: 'spans', dtype: 'uint32' }],
  options: {
    width: { type: 'integer', min: 0 },
    fill: { type: 'scalar', default: 0, summary: 'For the rows that are null' },
    itemValid: { type: 'buffer', dtype: 'uint8' },
  },
  outputs: { values: {}, valid: { dtype: 'bool' }, firstNullItem: { dtype: 'int64' } },
  shape({ items, spans }, { width, itemValid }) {
    const rows = checkSpans('packLists', spans);
    expectShape('packLists items', items, items.length === 1 || items.length === 2, 'one or two axes');
    checkValid('packLists', itemValid, items);
    return { values: [rows, width, ...items.slice(1)], valid: [rows], firstNullItem: [] };
  },
  examples: (size) => [
    {
      shapes: { spans: [Math.floor(size / 3), 2], itemValid: [size] },
      options: { width: 3, fill: 1 },
      values: { spans: listsOfThree },
    },
  ],
  reference: {
    all(inputs, { width, fill }) {
      const { items, spans, itemValid } = inputs as typeof inputs & { itemValid?: HostTensor };
      const places = rowsOf(spans).map(([from = 0, length = 0]) =>
        Array.from({ length: width }, (_, item) =>
          length !== NULL_SPAN && item < length ? from + item : -1,
        ),
      );
      return {
        values: places.flat().map((place) => items.data[place] ?? fill),
        valid: rowsOf(spans).map(([, length]) => length !== NULL_SPAN),
        firstNullItem: [
          places.findIndex((row) => row.some((place) => Number(itemValid?.data[place] ?? 1) % 2 === 0)),
        ],
      };
    },
  },
});
