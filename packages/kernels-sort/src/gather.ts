import { DTYPES, defineKernel, lengthOf } from '@warpdock/core/extend';
import { withAnAxis } from './axes.js';

/** The result has the shape of `indices`, then the other axes of `x`. A negative index is out of range. */
export const gather = defineKernel(import.meta.url, {
  name: 'gather',
  summary: 'Takes rows by index. One that is negative or past the end gives a row of `fill`.',
  dtypes: DTYPES,
  inputs: [{ name: 'x' }, { name: 'indices', dtypes: ['int32', 'int64'] }],
  options: {
    fill: { type: 'scalar', default: 0, summary: 'The value for an index that has no row, such as NaN' },
  },
  outputs: { out: { valuesOf: ['x'] } },
  shape: ({ x, indices }) => (withAnAxis('gather', x).length === 1 ? indices : indices.concat(x.slice(1))),
  examples: (size) =>
    [64, 3, 1].map((width) => {
      const rows = Math.ceil(size / width);
      return {
        shapes: { x: width > 1 ? [rows, width] : [rows], indices: [rows] },
        options: width > 1 ? { fill: 1 } : {},
        values: { indices: (index: number) => ((index * 7919 + 3) % (rows + 4)) - 2 },
      };
    }),
  reference: {
    all({ x, indices }, { fill }) {
      const width = lengthOf(x.shape.slice(1));
      return Array.from(
        { length: indices.data.length * width },
        (_, at) => x.data[Number(indices.data[Math.floor(at / width)]) * width + (at % width)] ?? fill,
      );
    },
  },
});
