import { createContext } from '@warpdock/core';
import { cast, clip, divide, equal, log, minimum, mod, pow, round, sin, where } from '@warpdock/kernels-math';

import { expect, onTestFinished, test } from 'vitest';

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

test('where gives two numbers the dtype that is named, or that of out', () => {
  const mask = from('bool', [1, 0]);
  expect(where(mask, 1, 0, { dtype: 'uint8' }).readSync()).toEqual(Uint8Array.of(1, 0));
  expect(where(mask, 2n ** 60n, -1, { out: ctx.empty('int64', 2) }).readSync()).toEqual(
    BigInt64Array.of(2n ** 60n, -1n),
  );
  expect(valuesOf(where(mask, 0.1, from('float16', [7]), { dtype: 'float16' }))).toEqual([
    0.0999755859375, 7,
  ]);
});

test.each([
  [{}, 'ERR_ARGUMENT', /dtype: 'float32'/],
  [{ dtype: 'int8' }, 'ERR_RANGE', /300/],
  [{ dtype: 'text' }, 'ERR_DTYPE', /option dtype/],
  [{ dtype: 'int32', out: from('float32', [0, 0]) }, 'ERR_DTYPE', /int32, got float32/],
  [{ out: from('float32', [0, 0, 0]) }, 'ERR_SHAPE', /\[2\], got \[3\]/],
])('where of two numbers is refused: %#', (options, code, message) => {
  expect(() => where(from('bool', [1, 0]), 300, 0, options)).toThrow(
    expect.objectContaining({ code, message: expect.stringMatching(message) }),
  );
});

test('three inputs broadcast against each other, and empty axes too', async () => {
  const result = clip(from('int32', [0, 5, 9]), from('int32', [[1], [6]]), from('int32', [[[7]], [[2]]]));
  expect(await result.toArray()).toEqual([
    [
      [1, 5, 7],
      [6, 6, 7],
    ],
    [
      [1, 2, 2],
      [2, 2, 2],
    ],
  ]);
  expect(minimum(ctx.empty('int8', [0, 1]), ctx.empty('int8', [1, 3])).shape).toEqual([0, 3]);
  expect(() => minimum(ctx.empty('int8', [4, 3]), ctx.empty('int8', [4]))).toThrow(/\[4, 3\] and \[4\]/);
});

test('out may be the input that has its shape, but not one that is broadcast', () => {
  const x = from('float32', [2, 4, 9, 12], [2, 2]);
  expect(valuesOf(divide(x, from('float32', [[2], [3]]), { out: x }))).toEqual([1, 2, 3, 4]);
  expect(() => divide(x, x.subarray(0, 1).reshape([2, 1]), { out: x })).toThrow(
    expect.objectContaining({ code: 'ERR_OVERLAP' }),
  );
});

test('a broadcast passes 2^32 elements', { tags: 'large' }, () => {
  const context = createContext();
  onTestFinished(() => context.dispose());
  const [rows, columns] = [2 ** 22 + 3, 1025];
  const column = context.from(
    new Uint8Array(rows).map((_, row) => row % 251),
    { shape: [rows, 1] },
  );
  const row = new Uint8Array(columns).map((_, at) => at % 256);
  const result = minimum(column, context.from(row));
  for (const at of [0, 2 ** 21 - 2046, rows - 2, rows - 1])
    expect(result.subarray(at, at + 1).readSync()).toEqual(row.map((value) => Math.min(value, at % 251)));
});

test("round and mod are JavaScript's, and no integer remainder traps", () => {
  expect(valuesOf(round(from('float64', [-2.5, 2.5, -0.2, 0.49999999999999994, 2 ** 52 + 1])))).toEqual([
    -2,
    3,
    -0,
    0,
    2 ** 52 + 1,
  ]);
  expect(valuesOf(round(from('float32', [0.4999999701976776, 2 ** 23 + 1])))).toEqual([0, 2 ** 23 + 1]);
  expect(valuesOf(mod(from('int32', [-7, 7, -(2 ** 31), 5]), from('int32', [3, -3, -1, 0])))).toEqual([
    -1, 1, 0, 0,
  ]);
  expect(valuesOf(mod(from('float32', [-7.5, 1]), from('float32', [2, 0])))).toEqual([-1.5, Number.NaN]);
});
