// A kernel package of version 1.0.0 keeps working: built again from its source, and with its old headers.
import { readFileSync } from 'node:fs';
import { createContext } from '@warpdock/core';
import { describeKernel } from '@warpdock/core/extend';
import { describe, expect, test } from 'vitest';
import * as frozen from './fixtures/released/frozen/index.js';
import * as source from './fixtures/released/source/index.js';

const ctx = createContext();
const ints = (values, shape) => ctx.from(values, { dtype: 'int32', shape });
const valuesOf = (buffer) => [...buffer.readSync()];

test.each(Object.entries(frozen))('%s has the signature of its old header', (name, kernel) => {
  const header = readFileSync(
    new URL(`fixtures/released/frozen/kernels/${name}.hpp`, import.meta.url),
    'utf8',
  );
  expect(header).toContain(`"${describeKernel(kernel).signature}"`);
});

describe.each(Object.entries({ source, frozen }))('%s', (_, { axpy, shift, squares }) => {
  const x = ints([1, 2, 3, 4, 5, 6], [2, 3]);

  test('an operand is a number, a 0-d buffer, the trailing axes or the whole shape', () => {
    const operands = [10, ints([10], []), ints([10, 20, 30]), ints([1, 1, 1, 2, 2, 2], [2, 3])];
    expect(operands.map((y) => valuesOf(axpy(x, y, { a: 3 })))).toEqual([
      [13, 16, 19, 22, 25, 28],
      [13, 16, 19, 22, 25, 28],
      [13, 26, 39, 22, 35, 48],
      [4, 7, 10, 14, 17, 20],
    ]);
    expect(operands.map((y) => valuesOf(shift(x, y)))).toEqual([
      [-9, -8, -7, -6, -5, -4],
      [-9, -8, -7, -6, -5, -4],
      [-9, -18, -27, -6, -15, -24],
      [0, 1, 2, 2, 3, 4],
    ]);
  });

  test('a column is refused, since the library would read it as a row', () => {
    expect(() => shift(x, ints([1, 2], [2, 1]))).toThrow(expect.objectContaining({ code: 'ERR_SHAPE' }));
  });

  test.each(['uint8', 'float16', 'float64'])("a reducer's own add is used, for %s", (dtype) => {
    const threes = ctx.from(Array(64 * 512).fill(3), { dtype, shape: [64, 512] });
    expect(squares(threes).itemSync()).toBe(9 * 64 * 512);
    expect(valuesOf(squares(threes, { axis: 0 }))).toEqual(Array(512).fill(9 * 64));
  });
});
