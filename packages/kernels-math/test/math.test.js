import { createContext } from '@warpdock/core';
import { cast, divide, equal, log, minimum, pow, sin, where } from '@warpdock/kernels-math';

import { expect, test } from 'vitest';

const ctx = createContext();
const from = (dtype, values, shape) => ctx.from(values, { dtype, shape });
const valuesOf = (buffer) => [...buffer.readSync()];

test.each([
  ['int8', [0, 127, -128, 127, -1, 1]],
  ['uint32', [0, 2 ** 32 - 1, 0, 3e9, 0, 1]],
  ['int64', [0n, 2n ** 63n - 1n, -(2n ** 63n), 3000000000n, -1n, 1n]],
  ['bool', [1, 1, 1, 1, 1, 1]],
])('a cast to %s saturates, and NaN gives 0 as an integer', (to, expected) => {
  expect(valuesOf(cast(from('float32', [Number.NaN, Infinity, -1e30, 3e9, -1.9, 1.9]), { to }))).toEqual(
    expected,
  );
});

test('a cast to 16 bits rounds once', () => {
  expect(valuesOf(cast(from('float64', [2049 + 1e-9, 2049]), { to: 'float16' }))).toEqual([2050, 2048]);
});

test('there is no fast math: subnormals and huge arguments are right', () => {
  expect(divide(from('float32', [2 ** -140]), 4).itemSync()).toBe(2 ** -142);
  expect(log(from('float32', [2 ** -149])).itemSync()).toBeCloseTo(-149 * Math.LN2, 4);
  expect(sin(from('float64', [1e22])).itemSync()).toBeCloseTo(-0.8522008497671888, 14);
});

test('special values follow JavaScript', () => {
  expect(
    valuesOf(minimum(from('float32', [0, -0, Number.NaN, 1]), from('float32', [-0, 0, 1, Number.NaN]))),
  ).toEqual([-0, -0, Number.NaN, Number.NaN]);
  expect(valuesOf(pow(from('float64', [1, Number.NaN]), from('float64', [Infinity, 0])))).toEqual([
    Number.NaN,
    1,
  ]);
});

test('where takes numbers and repeats, and divide refuses integers', () => {
  const x = from('int16', [1, 2, 2, 1], [2, 2]);
  expect(valuesOf(where(equal(x, 2), -1, from('int16', [10, 20])))).toEqual([10, -1, -1, 20]);
  expect(() => divide(x, 2)).toThrow(expect.objectContaining({ code: 'ERR_DTYPE' }));
});
