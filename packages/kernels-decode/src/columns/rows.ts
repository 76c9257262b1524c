import { DTYPES, defineKernel, lengthOf } from '@warpdock/core/extend';
import { checkValid, expectShape } from '../checks.js';
import { validityOf } from '../tables.js';

export const takeRows = defineKernel(import.meta.url, {
  name: 'takeRows',
  summary: "Looks each index up in a dictionary's rows.",
  dtypes: DTYPES,
  inputs: [{ name: 'table' }, { name: 'indices', dtype: 'int32' }],
  options: { fill: { type: 'scalar', default: 0, summary: 'For an index outside the table' } },
  outputs: { out: { mayAlias: ['indices'] } },
  shape({ table, indices }) {
    expectShape('takeRows table', table, table.length > 0, 'one axis or more');
    expectShape('takeRows indices', indices, indices.length === 1, 'one axis');
    return [...indices, ...table.slice(1)];
  },
  examples: (size) =>
    [[50], [50, 2]].map((table) => ({
      shapes: { table },
      options: { fill: 1 },
      values: { indices: (index: number) => ((index * 7 + size) % 53) - 1 },
    })),
  reference: {
    all({ table, indices }, { fill }) {
      const width = lengthOf(table.shape.slice(1));
      return Array.from(indices.data).flatMap((index) =>
        Array.from({ length: width }, (_, item) => table.data[Number(index) * width + item] ?? fill),
      );
    },
  },
});

export const fillNulls = defineKernel(import.meta.url, {
  name: 'fillNulls',
  summary: "Gives a value to the rows that aren't valid, or without flags to every row.",
  dtypes: DTYPES,
  inputs: [
    { name: 'x', kind: 'inout' },
    { name: 'value', kind: 'scalar' },
  ],
  options: { valid: { type: 'buffer', dtype: 'bool' } },
  shape({ x }, { valid }) {
    checkValid('fillNulls', valid, x);
    return x;
  },
  examples: (size) => [
    { shapes: { x: [size], valid: [size] } },
    { shapes: { x: [size >> 1, 2], valid: [size >> 1] } },
    {},
  ],
  reference: {
    all(inputs) {
      const { x, value } = inputs;
      const isValid = validityOf(inputs, x.data.length);
      return Array.from(x.data, (old, index) =>
        'valid' in inputs && isValid(index) ? old : (value.data[0] as number),
      );
    },
  },
});

export const findNulls = defineKernel(import.meta.url, {
  name: 'findNulls',
  summary: "Gives the number of rows that aren't valid, and the first of them or -1.",
  dtypes: ['bool'],
  inputs: [{ name: 'valid', shape: ['n'] }],
  outputs: { out: { dtype: 'int64', shape: [2] } },
  reference: {
    all({ valid }) {
      const flags = Array.from(valid.data, Boolean);
      return [flags.filter((flag) => !flag).length, flags.indexOf(false)];
    },
  },
});

export const placeColumns = defineKernel(import.meta.url, {
  name: 'placeColumns',
  summary: 'Copies each row of an array into some columns of a matrix.',
  dtypes: DTYPES,
  inputs: [{ name: 'matrix', kind: 'inout' }, { name: 'x' }],
  options: { first: { type: 'integer', default: 0, min: 0, summary: 'The first of those columns' } },
  shape({ matrix, x }, { first }) {
    const width = first + lengthOf(x.slice(1));
    const fits = matrix.length === 2 && matrix[0] === x[0] && (matrix[1] as number) >= width;
    expectShape('placeColumns matrix', matrix, fits, `${x[0]} rows of ${width} columns or more`);
    return matrix;
  },
  examples: (size) =>
    [[], [2]].map((row) => ({
      shapes: { matrix: [size >> 2, 4], x: [size >> 2, ...row] },
      options: { first: 1 },
    })),
  reference: {
    all({ matrix, x }, { first }) {
      const [stride, width] = [matrix.shape[1] as number, lengthOf(x.shape.slice(1))];
      return Array.from(matrix.data, (old, index) => {
        const column = (index % stride) - first;
        return column >= 0 && column < width
          ? (x.data[Math.floor(index / stride) * width + column] as number)
          : old;
      });
    },
  },
});
