import { createContext } from '@warpdock/core';
import { NUMERIC_DTYPES, sizeOf } from '@warpdock/core/extend';
import { add } from '@warpdock/kernels-sum';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';

const ctx = createContext();
afterAll(() => ctx.dispose());

const failure = (code, message = /./) =>
  expect.objectContaining({ code, message: expect.stringMatching(message) });
const floats = (values, shape) => ctx.from(values, { dtype: 'float32', shape });
const valuesOf = (buffer) => [...buffer.readSync()];

/** JavaScript's own sums, rounded or wrapped by the typed array. `b` repeats. */
function expectedSums(dtype, a, b) {
  const sums = a.map((value, index) => value + b[index % b.length]);
  // Float32 has more than twice the digits of a 16-bit float, so rounding its sum again is exact.
  return dtype.endsWith('float16') ? ctx.from(sums, { dtype }).readSync() : sums;
}

function noise(dtype, length, seed) {
  let state = seed * 2654435761 + 1;
  const bytes = Uint8Array.from({ length: length * sizeOf(dtype) }, () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state >>> 24;
  });
  return ctx.fromBytes(bytes, dtype);
}

function expectSame(actual, expected, label) {
  const wrong = expected.findIndex((value, index) => !Object.is(value, actual[index]));
  expect({ length: actual.length, wrong }, label).toEqual({ length: expected.length, wrong: -1 });
}

describe.each(NUMERIC_DTYPES)('%s', (dtype) => {
  test.each([1, 15, 16, 17, 4099, 300_001])('adds %i values of any bit pattern', (length) => {
    ctx.scope(() => {
      const [a, b] = [noise(dtype, length, 1), noise(dtype, length, 2)];
      expectSame(add(a, b).readSync(), expectedSums(dtype, a.readSync(), b.readSync()));
    });
  });

  test('takes each operand at every offset, and spares the neighbours of out', () => {
    const length = 333;
    const [a, b, guard] = [3, 4, 5].map((seed) => noise(dtype, length + 32, seed));
    const [hostA, hostB] = [a.readSync(), b.readSync()];
    for (let offset = 1; offset <= 16; offset++) {
      for (const offsets of [
        [offset, 0, 0],
        [0, offset, 0],
        [0, 0, offset],
        [offset, 16 - offset, 3],
      ]) {
        const cut = (array, operand) => array.subarray(offsets[operand], offsets[operand] + length);
        const whole = guard.clone();
        add(cut(a, 0), cut(b, 1), { out: cut(whole, 2) });
        const expected = guard.readSync();
        expected.set(expectedSums(dtype, cut(hostA, 0), cut(hostB, 1)), offsets[2]);
        expectSame(whole.readSync(), expected, `offsets ${offsets}`);
      }
    }
  });

  test('repeats a number, a 0-d buffer or trailing axes, on either side', () => {
    const sizes = [
      fc.integer({ min: 1, max: 40 }),
      fc.oneof(fc.integer({ min: 1, max: 70 }), fc.constant(1500)),
      fc.nat(5),
    ];
    const property = fc.property(...sizes, (rows, columns, offset) =>
      ctx.scope(() => {
        const matrix = noise(dtype, rows * columns, rows).reshape([rows, columns]);
        const row = noise(dtype, columns + offset, columns).subarray(offset);
        const single = row.subarray(0, 1).reshape([]);
        for (const [operand, repeated] of [
          [row, row],
          [single, single],
          [single.itemSync(), single],
        ]) {
          const expected = expectedSums(dtype, matrix.readSync(), repeated.readSync());
          for (const result of [add(matrix, operand), add(operand, matrix)]) {
            expect(result.shape).toEqual([rows, columns]);
            expectSame(result.readSync(), expected);
          }
        }
      }),
    );
    fc.assert(property, { numRuns: 25 });
  });
});

test('nothing to do is no error, and leaves the next call alone', () => {
  expect(valuesOf(add(floats([]), floats([])))).toEqual([]);
  expect(add(floats([], [0, 2]), floats([1, 2])).shape).toEqual([0, 2]);
  expect(valuesOf(add(floats([1]), floats([2])))).toEqual([3]);
});

test('overlapping inputs are fine', () => {
  const a = floats([0, 1, 2, 3, 4, 5, 6, 7, 8]);
  expect(valuesOf(add(a.subarray(1), a.subarray(0, 8)))).toEqual([1, 3, 5, 7, 9, 11, 13, 15]);
});

test('16-bit sums round to even', () => {
  expect(
    valuesOf(
      add(ctx.from([2048, 2050, 65504], { dtype: 'float16' }), ctx.from([1, 1, 16], { dtype: 'float16' })),
    ),
  ).toEqual([2048, 2052, Infinity]);
  expect(valuesOf(add(ctx.from([256, 258], { dtype: 'bfloat16' }), 1))).toEqual([256, 260]);
});

test('64-bit integers take a safe number or a bigint', () => {
  const big = ctx.from(BigInt64Array.of(9007199254740993n));
  expect([add(big, 2).itemSync(), add(-(2n ** 62n), big).itemSync()]).toEqual([
    9007199254740995n,
    9007199254740993n - 2n ** 62n,
  ]);
  expect(() => add(big, 2 ** 53)).toThrow(failure('ERR_RANGE', /bigint/));
});

test('out may be exactly an input, and is returned', () => {
  const a = floats([1, 2, 3, 4]);
  expect(() => add(a.subarray(0, 3), a.subarray(0, 3), { out: a.subarray(1) })).toThrow(
    failure('ERR_OVERLAP'),
  );
  const matrix = a.reshape([2, 2]);
  expect(() => add(matrix, a.subarray(0, 2), { out: matrix })).toThrow(failure('ERR_OVERLAP', /overlaps b/));
  expect(add(a, a, { out: a })).toBe(a);
  expect(valuesOf(a)).toEqual([2, 4, 6, 8]);
});

test.each([
  [(a) => add(a, ctx.empty('float64', 2)), 'ERR_DTYPE', /input b: expected float32, got float64/],
  [(a) => add(a, a, { out: ctx.empty('int32', 2) }), 'ERR_DTYPE', /out: expected float32, got int32/],
  [() => add(ctx.empty('bool', 2), 1), 'ERR_DTYPE', /got bool/],
  [(a) => add(a, 1n), 'ERR_DTYPE', /a number for float32/],
  [(a) => add(a, floats([1, 2, 3])), 'ERR_SHAPE', /got \[2\] and \[3\]/],
  [
    (a) => add(floats([1, 2], [2, 1]), a, { out: floats([1, 2], [2, 1]) }),
    'ERR_SHAPE',
    /\[2, 2\], got \[2, 1\]/,
  ],
  [(a) => add(a, a, { out: floats([1, 2], [1, 2]) }), 'ERR_SHAPE', /out/],
  [() => add(ctx.empty('int8', 2), 128), 'ERR_RANGE', /-128 to 127/],
  [() => add(ctx.empty('int8', 2), 0.5), 'ERR_RANGE', /integer/],
  [() => add(1, 2), 'ERR_ARGUMENT', /a DeviceBuffer as a or b/],
  [(a) => add(a, '1'), 'ERR_ARGUMENT', /got "1"/],
])('bad call %# is refused, and the context works on', (call, code, message) => {
  const a = floats([1, 2]);
  expect(() => call(a)).toThrow(failure(code, message));
  expect(valuesOf(add(a, a))).toEqual([2, 4]);
});

test('a column of bytes is repeated along rows of any width, at any offsets', () => {
  const [widths, offsets] = [fc.integer({ min: 1, max: 70 }), fc.nat(17)];
  const property = fc.property(
    widths,
    fc.integer({ min: 1, max: 900 }),
    offsets,
    offsets,
    (width, rows, ofColumn, ofOut) =>
      ctx.scope(() => {
        const x = noise('uint8', rows * width, 1).reshape([rows, width]);
        const column = noise('uint8', ofColumn + rows, 2)
          .subarray(ofColumn)
          .reshape([rows, 1]);
        const out = ctx
          .empty('uint8', ofOut + x.length)
          .subarray(ofOut)
          .reshape(x.shape);
        const added = column.readSync();
        const expected = x.readSync().map((value, at) => value + added[Math.floor(at / width)]);
        expect(Buffer.compare(add(x, column, { out }).readSync(), expected)).toBe(0);
      }),
  );
  fc.assert(property, { numRuns: 200 });
});
