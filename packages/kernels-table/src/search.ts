import { DTYPES, defineKernel, NUMERIC_DTYPES } from '@warpdock/core/extend';
import { checkOneAxis, checkRows, compareKeys, type Key, rowsByKey, someKeys } from './keys.js';

/** The table needn't be sorted. Keys are equal as in `groupBy`, so NaN finds NaN. A key that is absent gives -1. */
export const lookup = defineKernel(import.meta.url, {
  name: 'lookup',
  summary: 'Gives the first index of each key in the table, or -1.',
  dtypes: DTYPES,
  inputs: [{ name: 'table' }, { name: 'keys' }],
  outputs: { out: { dtype: 'int64' } },
  scratch: true,
  shape({ table, keys }) {
    checkRows('lookup input table', checkOneAxis('lookup input table', table));
    return keys;
  },
  examples: (size) => [
    {
      shapes: { table: [Math.ceil(size / 16)], keys: [size] },
      values: { table: someKeys(Math.ceil(size / 16) + 1), keys: someKeys(Math.ceil(size / 12) + 1) },
    },
    { shapes: { table: [0], keys: [1, size] } },
  ],
  reference: {
    all({ table, keys }) {
      const rows = rowsByKey(table.data);
      return Array.from(keys.data, (key) => rows.get(key)?.[0] ?? -1);
    },
  },
});

/** As in NumPy. `sorted` rises, with any NaNs last, as `sort` leaves it. If it doesn't, the indices mean nothing. */
export const searchSorted = defineKernel(import.meta.url, {
  name: 'searchSorted',
  summary: 'Gives the index at which each element would be inserted to keep the order.',
  dtypes: NUMERIC_DTYPES,
  inputs: [{ name: 'sorted' }, { name: 'x' }],
  options: {
    side: {
      type: 'enum',
      values: ['left', 'right'],
      default: 'left',
      summary: 'Whether an element goes to the left or to the right of those that equal it',
    },
  },
  outputs: { out: { dtype: 'int64' } },
  shape({ sorted, x }) {
    checkOneAxis('searchSorted input sorted', sorted);
    return x;
  },
  examples: (size) =>
    ['left', 'right'].map((side) => ({
      shapes: { sorted: [Math.min(size, 100)] },
      options: { side },
      values: {
        sorted: (index: number) => index - (index % 3),
        x: (index: number) => ((index * 37) % 110) - 2,
      },
    })),
  reference: {
    all({ sorted, x }, { side }) {
      const elements = Array.from<Key>(sorted.data);
      return Array.from(x.data, (value) => {
        const index = elements.findIndex(
          (element) => compareKeys(element, value) >= (side === 'left' ? 0 : 1),
        );
        return index < 0 ? elements.length : index;
      });
    },
  },
});
