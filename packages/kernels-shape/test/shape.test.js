import { createContext } from '@warpdock/core';
import { arange, concat, scatter, slice, transpose } from '@warpdock/kernels-shape';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';

const ctx = createContext();
const from = (dtype, values, shape) => ctx.from(values, { dtype, shape });
const valuesOf = (buffer) => [...buffer.readSync()];
const counting = (shape, dtype = 'int32') => arange(ctx.empty(dtype, shape));
const shapes = fc.array(fc.nat(6), { minLength: 1, maxLength: 5 });

test('transposing twice, by inverse orders, gives the input', () => {
  const orders = shapes.chain((shape) =>
    fc.tuple(fc.constant(shape), fc.shuffledSubarray([...shape.keys()], { minLength: shape.length })),
  );
  fc.assert(
    fc.property(orders, fc.constantFrom('uint8', 'int16', 'float64'), ([shape, axes], dtype) =>
      ctx.scope(() => {
        const x = counting(shape, dtype);
        const turned = transpose(x, { axes });
        expect(turned.shape).toEqual(axes.map((axis) => shape[axis]));
        expect(valuesOf(transpose(turned, { axes: shape.map((_, axis) => axes.indexOf(axis)) }))).toEqual(
          valuesOf(x),
        );
      }),
    ),
  );
});

// On a card, these move four bytes at a time, wherever their rows begin.
test('transposing narrow dtypes agrees with a loop, at any alignment', () => {
  const side = fc.oneof(fc.integer({ min: 30, max: 400 }), fc.constantFrom(68, 128, 260));
  const offset = fc.constantFrom(0, 0, 1, 2, 3);
  const dtypes = fc.constantFrom('uint8', 'int16');
  const property = fc.property(
    dtypes,
    side,
    side,
    offset,
    offset,
    (dtype, rows, columns, ofInput, ofOutput) =>
      ctx.scope(() => {
        const size = 2 * rows * columns;
        const values = new Int32Array(ofInput + size).map((_, at) => Math.imul(at, 0x9e3779b1) >>> 24);
        const x = from(dtype, values).subarray(ofInput).reshape([rows, 2, columns]);
        const whole = from(dtype, new Int32Array(size + 8).fill(7));
        transpose(x, { out: whole.subarray(ofOutput, ofOutput + size).reshape([columns, 2, rows]) });
        const expected = (at) =>
          at < 0 || at >= size
            ? 7
            : values[
                ofInput +
                  ((at % rows) * 2 + (Math.floor(at / rows) % 2)) * columns +
                  Math.floor(at / rows / 2)
              ];
        expect(whole.readSync().findIndex((value, at) => value !== expected(at - ofOutput))).toBe(-1);
      }),
  );
  fc.assert(property, { numRuns: 80 });
});

// On a card, the shorter side chooses the proportions of a tile, and small matrices take no tiles.
test.each([3, 7, 16, 17, 31, 33, 70])('transposing matrices with a side of %i agrees with a loop', (side) => {
  for (const dtype of ['uint8', 'int16', 'int32', 'float64']) {
    for (const [rows, columns] of [
      [side, 45],
      [side, 5003],
      [5003, side],
    ]) {
      const values = Int32Array.from({ length: 2 * rows * columns }, (_, at) => at % 251);
      const sourceOf = (at) =>
        at - (at % (rows * columns)) + (at % rows) * columns + (Math.floor(at / rows) % columns);
      const turned = ctx.scope(() =>
        valuesOf(transpose(from(dtype, [...values], [2, rows, columns]), { axes: [0, 2, 1] })),
      );
      expect(values.findIndex((_, at) => turned[at] !== values[sourceOf(at)])).toBe(-1);
    }
  }
});

test('the slices on either side of a cut join to give the input', () => {
  fc.assert(
    fc.property(shapes, fc.nat(), fc.integer({ min: -8, max: 8 }), (shape, which, cut) =>
      ctx.scope(() => {
        const [x, axis] = [counting(shape), which % shape.length];
        const joined = concat([slice(x, { axis, end: cut }), slice(x, { axis, begin: cut })], { axis });
        expect([joined.shape, valuesOf(joined)]).toEqual([shape, valuesOf(x)]);
      }),
    ),
  );
});

test.each([
  [{ step: -1 }, [4, 3, 2, 1, 0]],
  [{ begin: 99, end: -99, step: -2 }, [4, 2, 0]],
  [{ begin: -99, step: -1 }, []],
  [{ begin: 3, end: 1 }, []],
  [{ begin: 1, step: 2 ** 53 - 1 }, [1]],
])('slice with %j is as in Python', (options, expected) => {
  expect(valuesOf(slice(counting(5), options))).toEqual(expected);
});

test('all 32 axes can be reversed', () => {
  const shape = Array.from({ length: 32 }, (_, axis) => (axis % 3 === 0 ? 2 : 1));
  const reversedBits = (index) =>
    Number.parseInt([...index.toString(2).padStart(11, 0)].reverse().join(''), 2);
  expect(valuesOf(transpose(counting(shape)))).toEqual(
    Array.from({ length: 2048 }, (_, index) => reversedBits(index)),
  );
});

test('slice, concat and transpose pass 2^32 elements', { tags: 'large' }, () => {
  const context = createContext();
  onTestFinished(() => context.dispose());
  const rows = 2 ** 22 + 1;
  const x = arange(context.empty('uint8', [rows, 1025]));
  const lastRowOf = (buffer) => valuesOf(buffer.subarray(-1));
  const last = Array.from({ length: 1025 }, (_, column) => ((rows - 1) * 1025 + column) % 256);
  context.scope(() => {
    const columns = slice(x, { axis: 1, begin: 1022 });
    expect(lastRowOf(columns)).toEqual(last.slice(1022));
    expect(lastRowOf(concat([columns, x], { axis: 1 }))).toEqual([...last.slice(1022), ...last]);
  });
  expect(valuesOf(transpose(x).reshape(-1).subarray(-2))).toEqual([(last[1024] + 255) % 256, last[1024]]);
});

test('arange keeps 64-bit integers exact, and rounds floats once', () => {
  expect(valuesOf(arange(ctx.empty('int64', 3), { start: 2 ** 53 - 1, step: 1 }))).toEqual(
    [-1n, 0n, 1n].map((step) => 2n ** 53n + step),
  );
  expect(valuesOf(arange(ctx.empty('float32', 4), { step: 0.1 }))).toEqual(
    [0, 1, 2, 3].map((index) => Math.fround(index * 0.1)),
  );
});

test.each([
  ['int32', [2, -1, 2 ** 31 - 1, 0, -(2 ** 31), 2, 4]],
  ['int64', [2n, -1n, 2n ** 32n + 1n, 0n, -(2n ** 63n), 2n, 2n ** 63n - 1n]],
])('scatter passes over %s indices out of range, and of equal ones the last wins', (dtype, indices) => {
  const whole = from('int8', [9, 9, 9, 9, 9, 9]);
  const target = whole.subarray(1, 5);
  expect(scatter(target, from(dtype, indices), from('int8', [1, 2, 3, 4, 5, 6, 7]))).toBe(target);
  expect(valuesOf(whole)).toEqual([9, 4, 9, 6, 9, 9]);
});

// On a card, each of these keeps its claims in another way.
test.each([
  [100, 3000, 1, 0.3],
  [2, 9000, 1, 0.3],
  [90_000, 32_768, 3, 0.3],
  [90_000, 9000, 3, 0.9998],
  [3000, 50_000, 1, 0.3],
  [60_000, 40_000, 5, 0.3],
  [5_000_000, 33_000, 1, 0.3],
  [2_200_000, 100_000, 1, 0.3],
  [2_200_000, 100_000, 3, 0],
  [2_200_000, 100_000, 1, 0.9999],
  [2_200_000, 1_200_000, 1, 0.3],
  [2_100_000, 33_000, 17, 0.3],
  [40, 30, 40_000, 0.3],
  [2_200_000, 2_100_000, 1, 0.3, 'int8'],
  [2_200_000, 2_100_000, 1, 0.001, 'int16'],
])(
  'scatter into %i rows, with %i indices, a width of %i and a share of %f repeated, agrees with a loop',
  (length, count, width, repeated, dtype = 'int32') => {
    // The last indices repeat the first, and a few are out of range.
    const indices = Array.from(
      { length: count },
      (_, at) => (((at % Math.ceil((1 - repeated) * count)) * 1_000_003) % (length + 4)) - 2,
    );
    const [target, rows] = [
      counting([length, width], dtype),
      arange(ctx.empty(dtype, [count, width]), { step: -1 }),
    ];
    const [expected, values] = [target.readSync(), rows.readSync()];
    for (const [at, row] of indices.entries())
      if (row >= 0 && row < length) expected.set(values.subarray(at * width, (at + 1) * width), row * width);
    const actual = scatter(target, from('int64', indices), rows).readSync();
    expect(actual.findIndex((value, at) => value !== expected[at])).toBe(-1);
  },
);

test.each([1, 3, 64])('scatter of distinct rows of %i passes over indices out of range', (width) => {
  const indices = Array.from({ length: 3000 }, (_, at) => ((at * 7919) % 5004) - 2);
  const [target, rows] = [counting([5000, width]), arange(ctx.empty('int32', [3000, width]), { step: -1 })];
  const [expected, values] = [target.readSync(), rows.readSync()];
  for (const [at, row] of indices.entries())
    if (row >= 0 && row < 5000) expected.set(values.subarray(at * width, (at + 1) * width), row * width);
  const actual = scatter(target, from('int32', indices), rows, { distinct: true }).readSync();
  expect(actual.findIndex((value, at) => value !== expected[at])).toBe(-1);
});

test('a few rows into a long target need little memory', () => {
  const context = createContext();
  onTestFinished(() => context.dispose());
  const target = arange(context.empty('uint8', 2 ** 26), { step: 0 });
  scatter(target, context.from(Int32Array.of(5, 2 ** 26 - 1, 5)), context.from(Uint8Array.of(1, 2, 3)));
  expect([target.subarray(5, 6).itemSync(), target.subarray(-1).itemSync()]).toEqual([3, 2]);
  expect(context.memory().reserved).toBeLessThan(2 ** 26 + 2 ** 20);
});

test.each([
  [() => concat([counting([2, 3]), counting([2, 4])]), 'ERR_SHAPE', /\[2, 3\].*\[2, 4\]/],
  [() => concat([counting([2, 3]), counting(3)]), 'ERR_SHAPE', /\[2, 3\].*\[3\]/],
  [() => concat([counting(1), counting(1, 'int8')]), 'ERR_DTYPE', /parts\[1\]/],
  [() => concat(Array(251).fill(counting(1))), 'ERR_RANGE', /at most 250/],
  [
    () => transpose(counting([2, 3]), { axes: [0, -2] }),
    'ERR_SHAPE',
    /each axis of \[2, 3\] once, got \[0, -2\]/,
  ],
  [() => transpose(counting([2, 3]), { axes: [0, 2] }), 'ERR_RANGE', /an axis of the shape \[2, 3\]/],
  [() => slice(counting(3), { step: 0 }), 'ERR_RANGE', /step/],
  [() => slice(counting([])), 'ERR_RANGE', /an axis of the shape \[\]/],
  [
    () => scatter(counting([5, 2]), counting(3), counting([3, 4])),
    'ERR_SHAPE',
    /\[3, 2\].*\[5, 2\].*\[3, 4\]/,
  ],
  [() => arange(ctx.empty('int32', 3), { step: 0.5 }), 'ERR_RANGE', /step: expected a whole number/],
])('bad input is refused: %#', (call, code, message) => {
  expect(call).toThrow(expect.objectContaining({ code, message: expect.stringMatching(message) }));
});
