import { DTYPES, defineKernel, describeShape, lengthOf, mismatch } from '@warpdock/core/extend';

/** scatter/claims.cuh numbers them from 1, in 32 bits. */
const MAX_INDICES = 2 ** 32 - 1;

/**
 * The opposite of `gather`: `rows` has the shape of `indices`, then the other axes of `target`. An index that is negative
 * or past the end is passed over.
 */
export const scatter = defineKernel(import.meta.url, {
  name: 'scatter',
  summary: 'Writes rows at the given indices, in place. Of equal indices the last wins.',
  dtypes: DTYPES,
  inputs: [
    { name: 'target', kind: 'inout', valuesOf: ['target', 'rows'] },
    { name: 'indices', dtypes: ['int32', 'int64'] },
    { name: 'rows' },
  ],
  options: {
    distinct: {
      type: 'boolean',
      default: false,
      summary: 'Promises that no two indices are equal, which is quicker',
    },
  },
  scratch: true,
  shape({ target, indices, rows }) {
    if (target.length === 0) throw mismatch('ERR_SHAPE', 'scatter input target', 'at least one axis', 'none');
    if (lengthOf(indices) > MAX_INDICES)
      throw mismatch(
        'ERR_RANGE',
        'scatter input indices',
        `at most ${MAX_INDICES} elements`,
        String(lengthOf(indices)),
      );
    const wanted = indices.concat(target.slice(1));
    if (rows.length === wanted.length && rows.every((length, axis) => length === wanted[axis])) return target;
    const expected = describeShape(wanted);
    const reason = `for the indices ${describeShape(indices)} and the target ${describeShape(target)}`;
    throw mismatch(
      'ERR_SHAPE',
      'scatter input rows',
      `the shape ${expected}, ${reason}`,
      describeShape(rows),
    );
  },
  // In the last, a few indices repeat within a long target.
  examples: (size) =>
    (
      [
        [64, 1],
        [3, 1],
        [1, 8],
      ] as const
    ).map(([width, sparseness]) => {
      const length = Math.ceil(size / width);
      const count = Math.ceil(length / sparseness);
      const spot = (index: number): number => (width === 64 ? index : index % Math.ceil(count * 0.7));
      return {
        shapes: { target: [length, width], indices: [count], rows: [count, width] },
        values: { indices: (index: number) => ((spot(index) * 7919 + 3) % (length + 4)) - 2 },
      };
    }),
  reference: {
    all({ target, indices, rows }) {
      const [result, width] = [Array.from(target.data), lengthOf(target.shape.slice(1))];
      Array.from(rows.data).forEach((value, at) => {
        const to = Number(indices.data[Math.floor(at / width)]) * width + (at % width);
        if (to in result) result[to] = value;
      });
      return result;
    },
  },
});
