import type { Shape } from '@warpdock/core';
import { DTYPES, defineKernel, describeShape, lengthOf, mismatch } from '@warpdock/core/extend';

/** For the references. */
const positionsIn = (mask: ArrayLike<number>): number[] =>
  Array.from(mask, (isSet, position) => (isSet ? position : -1)).filter((position) => position >= 0);

function filteredShape(x: Shape, mask: Shape): Shape {
  if (mask.length > 0 && mask.every((length, axis) => length === x[axis]))
    return [lengthOf(mask), ...x.slice(mask.length)];
  throw mismatch(
    'ERR_SHAPE',
    'filter input mask',
    `the leading axes of x, which is ${describeShape(x)}`,
    describeShape(mask),
  );
}

/** As `x[mask]` in NumPy: a mask of [n] picks rows, and one with the shape of `x` picks elements. */
export const filter = defineKernel(import.meta.url, {
  name: 'filter',
  summary: 'Keeps the rows where the mask is true, in order.',
  dtypes: DTYPES,
  inputs: [{ name: 'x' }, { name: 'mask', dtype: 'bool' }],
  outputs: { values: { valuesOf: ['x'], count: 'count' }, count: { dtype: 'int64' } },
  scratch: true,
  shape: ({ x, mask }) => ({ values: filteredShape(x, mask), count: [] }),
  examples: (size) => [
    {},
    { shapes: { x: [Math.ceil(size / 3), 3], mask: [Math.ceil(size / 3)] } },
    { shapes: { x: [2, Math.ceil(size / 8), 4], mask: [2, Math.ceil(size / 8)] }, values: { mask: () => 1 } },
  ],
  reference: {
    all({ x, mask }) {
      const [rows, width] = [
        positionsIn(mask.data as ArrayLike<number>),
        lengthOf(x.shape.slice(mask.shape.length)),
      ];
      const values = Array.from(
        { length: rows.length * width },
        (_, at) => x.data[(rows[Math.floor(at / width)] as number) * width + (at % width)] as number,
      );
      return { values, count: [rows.length] };
    },
  },
});

/** As NumPy's `flatnonzero`. */
export const nonzero = defineKernel(import.meta.url, {
  name: 'nonzero',
  summary: 'Gives the flat indices where the mask is true, in order.',
  dtypes: ['bool'],
  inputs: [{ name: 'mask' }],
  outputs: { indices: { dtype: 'int64', count: 'count' }, count: { dtype: 'int64' } },
  scratch: true,
  shape: ({ mask }) => ({ indices: [lengthOf(mask)], count: [] }),
  examples: () => [{}, { values: { mask: (index) => Number(index % 2500 === 7) } }],
  reference: {
    all({ mask }) {
      const indices = positionsIn(mask.data);
      return { indices, count: [indices.length] };
    },
  },
});
