import {
  DTYPES,
  defineKernel,
  describeShape,
  lengthOf,
  MEAN_DTYPES,
  mismatch,
  SUM_DTYPES,
} from '@warpdock/core/extend';
import { checkOneAxis, checkRows, compareKeys, type Key, rowsByKey, someKeys } from './keys.js';

const OPS = ['sum', 'mean', 'min', 'max', 'count'] as const;

/** For the references. */
const sortedGroups = (keys: ArrayLike<Key>): [Key, number[]][] =>
  [...rowsByKey(keys)].sort(([a], [b]) => compareKeys(a, b));

/** For the reference, whose floats are small whole numbers. */
function aggregate(op: (typeof OPS)[number], values: readonly Key[]): Key {
  if (op === 'count') return values.length;
  if (values.some(Number.isNaN) || values.length === 0)
    return op === 'sum' && values.length === 0 ? 0 : Number.NaN;
  if (op === 'min' || op === 'max') return values.reduce((a, b) => (a < b === (op === 'min') ? a : b));
  const total = values.reduce<bigint>((sum, value) => sum + BigInt(value), 0n);
  return op === 'sum' ? total : Number(total) / values.length;
}

/** Of the flat array, in rising order. 0 and -0 are one value, and so are all NaNs, which come last. */
export const unique = defineKernel(import.meta.url, {
  name: 'unique',
  summary: 'Gives the distinct values in order, and how often each occurs.',
  dtypes: DTYPES,
  inputs: [{ name: 'x' }],
  outputs: {
    values: { valuesOf: ['x'], count: 'count' },
    counts: { dtype: 'int64', count: 'count' },
    count: { dtype: 'int64' },
  },
  scratch: true,
  shape({ x }) {
    const rows = [checkRows('unique input x', lengthOf(x))];
    return { values: rows, counts: rows, count: [] };
  },
  examples: () => [{ values: { x: someKeys(1000) } }, {}],
  reference: {
    all({ x }) {
      const groups = sortedGroups(x.data);
      return {
        values: groups.map(([key]) => key),
        counts: groups.map(([, rows]) => rows.length),
        count: [groups.length],
      };
    },
  },
});

/**
 * The keys are [n], and the values [n] or [n, d]. The groups come in the order of `unique`.
 * Each op has the dtype and the rule for NaN of the kernel with its name, and `count` gives int64.
 */
export const groupBy = defineKernel(import.meta.url, {
  name: 'groupBy',
  summary: 'Reduces the values of the rows that have the same key.',
  dtypes: DTYPES,
  inputs: [{ name: 'rowKeys', dtypes: DTYPES }, { name: 'rowValues' }],
  options: {
    op: { type: 'enum', values: OPS, default: 'sum', summary: 'How to reduce each group' },
    skipNaN: { type: 'boolean', default: false, summary: 'Leaves out the values that are NaN' },
  },
  outputs: {
    keys: { dtype: { input: 'rowKeys' }, valuesOf: ['rowKeys'], count: 'count' },
    values: {
      dtype: {
        option: 'op',
        cases: { sum: SUM_DTYPES, mean: MEAN_DTYPES, min: {}, max: {}, count: 'int64' },
      },
      count: 'count',
    },
    count: { dtype: 'int64' },
  },
  scratch: true,
  shape({ rowKeys, rowValues }) {
    const rows = checkRows('groupBy input rowKeys', checkOneAxis('groupBy input rowKeys', rowKeys));
    if (rowValues[0] === rows) return { keys: rowKeys, values: rowValues, count: [] };
    const expected = `one row for each key, of which there are ${describeShape(rowKeys)}`;
    throw mismatch('ERR_SHAPE', 'groupBy input rowValues', expected, describeShape(rowValues));
  },
  examples: (size) =>
    (
      [
        ['sum', 1, 100],
        ['mean', 5, 4],
        ['min', 3, 30_000],
        ['max', 1, 1],
        ['count', 2, 700],
      ] as const
    ).map(([op, width, keys], index) => {
      const rows = Math.ceil(size / width);
      const rowValues = (at: number): number => (index > 0 && at % 97 === 5 ? Number.NaN : (at * 37) % 101);
      return {
        shapes: { rowKeys: [rows], rowValues: width > 1 ? [rows, width] : [rows] },
        options: { op, skipNaN: op !== 'sum' && op !== 'min' },
        values: { rowKeys: someKeys(keys), rowValues },
      };
    }),
  reference: {
    all({ rowKeys, rowValues: { data, shape } }, { op, skipNaN }) {
      const [groups, width] = [sortedGroups(rowKeys.data), lengthOf(shape.slice(1))];
      const values = groups.flatMap(([, rows]) =>
        Array.from({ length: width }, (_, column) => {
          const lane = rows.map((row) => data[row * width + column] as Key);
          return aggregate(
            op,
            lane.filter((value) => !(skipNaN && Number.isNaN(value))),
          );
        }),
      );
      return { keys: groups.map(([key]) => key), values, count: [groups.length] };
    },
  },
});
