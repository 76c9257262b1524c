import type { Shape } from '@warpdock/core';
import { defineKernel, type Example, mismatch, NUMERIC_DTYPES } from '@warpdock/core/extend';
import { withAnAxis } from './axes.js';
import { ranked } from './reference.js';

/** The card sorts indices as 32 bits. */
const MAX_INDEXED = 2 ** 32 - 1;

const DESCENDING = { type: 'boolean', default: false, summary: 'Puts the greatest first' } as const;

/** One row, then rows for a thread's count, a block's sort and a batch's. */
function shapesOf(size: number): Shape[] {
  return [
    [size],
    ...[7, 300, 5000].filter((length) => length < size).map((length) => [Math.floor(size / length), length]),
  ];
}

function sortExamples(size: number): Partial<Example>[] {
  return shapesOf(size).map((x, index) => ({ shapes: { x }, options: { descending: index % 2 === 1 } }));
}

/** In JavaScript's order: -0 is less than 0, and NaN is greater than all else. */
export const sort = defineKernel(import.meta.url, {
  name: 'sort',
  summary: 'Sorts along the last axis.',
  dtypes: NUMERIC_DTYPES,
  inputs: [{ name: 'x' }],
  options: { descending: DESCENDING },
  outputs: { out: { valuesOf: ['x'] } },
  scratch: true,
  shape: ({ x }) => withAnAxis('sort', x),
  examples: sortExamples,
  reference: { all: ({ x }, { descending }) => ranked(x, descending).values },
});

/** Equal elements keep their order, in both directions. */
export const argsort = defineKernel(import.meta.url, {
  name: 'argsort',
  summary: 'Gives the indices that sort the last axis, stably.',
  dtypes: NUMERIC_DTYPES,
  inputs: [{ name: 'x' }],
  options: { descending: DESCENDING },
  outputs: { out: { dtype: 'int64' } },
  scratch: true,
  shape({ x }) {
    const length = withAnAxis('argsort', x).at(-1) as number;
    if (length <= MAX_INDEXED) return x;
    throw mismatch('ERR_SHAPE', 'argsort x', `rows of at most ${MAX_INDEXED}`, String(length));
  },
  examples: sortExamples,
  reference: { all: ({ x }, { descending }) => ranked(x, descending).indices },
});

/** The first k of what `sort` and `argsort` would give. So ties go to the lowest index, and NaN is the largest. */
export const topk = defineKernel(import.meta.url, {
  name: 'topk',
  summary: 'Selects the k largest along the last axis, in order.',
  dtypes: NUMERIC_DTYPES,
  inputs: [{ name: 'x' }],
  options: {
    k: { type: 'integer', min: 0, summary: 'How many elements to select, up to the length of a row' },
    largest: { type: 'boolean', default: true, summary: 'Takes the largest, and otherwise the smallest' },
  },
  outputs: { values: { valuesOf: ['x'] }, indices: { dtype: 'int64' } },
  scratch: true,
  shape({ x }, { k }) {
    const length = withAnAxis('topk', x).at(-1) as number;
    if (k <= length) return x.with(-1, k);
    throw mismatch('ERR_RANGE', 'topk option k', `at most ${length}, the length of a row`, String(k));
  },
  examples: (size) =>
    shapesOf(size).map((x, index) => ({
      shapes: { x },
      options: {
        k: Math.min(x.at(-1) as number, [100, 3, 10, 2500][index] as number),
        largest: index % 2 === 0,
      },
    })),
  reference: { all: ({ x }, { k, largest }) => ranked(x, largest, k) },
});
