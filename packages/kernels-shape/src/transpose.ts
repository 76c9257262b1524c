import type { Shape } from '@warpdock/core';
import { axisOf, DTYPES, defineKernel, describeShape, lengthOf, mismatch } from '@warpdock/core/extend';

/** For each axis of the result, that of `x`. */
function orderOf(x: Shape, axes: readonly number[] | undefined): number[] {
  const order =
    axes?.map((axis) => axisOf('transpose option axes', axis, x)) ?? x.map((_, axis) => axis).reverse();
  if (order.length === x.length && new Set(order).size === x.length) return order;
  throw mismatch(
    'ERR_SHAPE',
    'transpose option axes',
    `each axis of ${describeShape(x)} once`,
    describeShape(axes ?? []),
  );
}

/** As in NumPy, but the result is a copy. */
export const transpose = defineKernel(import.meta.url, {
  name: 'transpose',
  summary: 'Reorders the axes.',
  dtypes: DTYPES,
  inputs: [{ name: 'x' }],
  options: {
    axes: {
      type: 'integers',
      optional: true,
      summary: 'The axes of x, in the order that the result has them. By default they are reversed',
    },
  },
  outputs: { out: { valuesOf: ['x'] } },
  shape: ({ x }, { axes }) => orderOf(x, axes).map((axis) => x[axis] as number),
  examples(size) {
    const [side, rest] = [Math.ceil(Math.sqrt(size)), (taken: number) => Math.ceil(size / taken)];
    return [
      { shapes: { x: [side, side] } },
      { shapes: { x: [rest(3), 3] } },
      { shapes: { x: [2, 11, rest(22)] }, options: { axes: [0, -1, 1] } },
      { shapes: { x: [rest(134), 67, 2] }, options: { axes: [1, 0, 2] } },
      { shapes: { x: [3, rest(30), 2, 5] }, options: { axes: [2, 0, 3, 1] } },
    ];
  },
  reference: {
    all({ x }, { axes }) {
      const offsets = orderOf(x.shape, axes).reduce(
        (outer, axis) => {
          const stride = lengthOf(x.shape.slice(axis + 1));
          return outer.flatMap((start) =>
            Array.from({ length: x.shape[axis] as number }, (_, at) => start + at * stride),
          );
        },
        [0],
      );
      return offsets.map((offset) => x.data[offset] as number);
    },
  },
});
