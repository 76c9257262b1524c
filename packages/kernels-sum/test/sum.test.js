import { createContext } from '@warpdock/core';
import { cumsum, sum } from '@warpdock/kernels-sum';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const ctx = createContext();
const from = (dtype, values, shape) => ctx.from(values, { dtype, shape });
const valuesOf = (buffer) => [...buffer.readSync()];

test('an empty sum is 0, along any axis', () => {
  expect(sum(from('float32', [])).itemSync()).toBe(0);
  expect(valuesOf(sum(from('int8', [], [0, 3]), { axis: 0 }))).toEqual([0n, 0n, 0n]);
  expect(sum(from('int8', [], [0, 3]), { axis: 1 }).shape).toEqual([0]);
});

test('sums are wide, and rounded once', () => {
  expect(sum(from('float32', [2 ** 24, 1, 1])).itemSync()).toBe(2 ** 24 + 2);
  expect(sum(from('float64', [1e100, 1, -1e100])).itemSync()).toBe(1);
  expect(sum(from('float16', [65504, 65504])).itemSync()).toBe(131008);
  expect(sum(from('int64', [2n ** 63n - 1n, 1n])).itemSync()).toBe(-(2n ** 63n));
  expect(valuesOf(cumsum(from('float64', [1, Infinity, 1, -Infinity])))).toEqual([
    1,
    Infinity,
    Infinity,
    Number.NaN,
  ]);
});

test('any axis of any shape', () => {
  const extent = fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 30, max: 3000 }));
  const shapes = fc
    .array(extent, { minLength: 1, maxLength: 3 })
    .filter((shape) => shape.reduce((a, b) => a * b) < 2e6);
  const property = fc.property(
    shapes,
    fc.nat(),
    fc.constantFrom('uint8', 'float32', 'float64'),
    (shape, pick, dtype) => {
      const axis = pick % shape.length;
      const values = new Uint8Array(shape.reduce((a, b) => a * b)).map(
        (_, index) => Math.imul(index, 2654435761) >>> 24,
      );
      const inner = shape.slice(axis + 1).reduce((a, b) => a * b, 1);
      const expected = new Float64Array(values.length / shape[axis]);
      values.forEach((value, index) => {
        expected[Math.floor(index / inner / shape[axis]) * inner + (index % inner)] += value;
      });
      const actual = ctx.scope(() => sum(from(dtype, values, shape), { axis }).readSync());
      expect(expected.findIndex((value, index) => value !== Number(actual[index]))).toBe(-1);
    },
  );
  fc.assert(property, { numRuns: 120 });
});

test.each(['uint8', 'int16', 'float32', 'float64'])(
  'a long %s view is summed whole, at any offset',
  (dtype) =>
    ctx.scope(() => {
      const values = new Uint8Array(300_000).map((_, index) => Math.imul(index, 2654435761) >>> 27);
      const x = from(dtype, values);
      for (const [begin, end] of [
        [1, 299_999],
        [3, 262_147],
        [15, 300_000],
      ]) {
        const expected = values.subarray(begin, end).reduce((total, value) => total + value);
        expect(Number(sum(x.subarray(begin, end)).itemSync())).toBe(expected);
      }
    }),
);

test('cumsum holds over more segments than one pass takes', () => {
  const length = 2 ** 26 + 12_345;
  const sums = ctx.scope(() => cumsum(ctx.from(new Float32Array(length).fill(1))).readSync());
  let index = 0;
  while (index < length && sums[index] === Math.fround(index + 1)) index++;
  expect(index).toBe(length);
});

test('sum of two buffers points to add, and a bad axis is named', () => {
  const x = from('int8', [1, 2]);
  expect(() => sum(x, x)).toThrow(
    expect.objectContaining({ code: 'ERR_ARGUMENT', message: expect.stringMatching(/use add/) }),
  );
  expect(() => sum(x, { axis: 1 })).toThrow(expect.objectContaining({ code: 'ERR_RANGE' }));
});

test('cumsum carries across more than a thousand tiles, with the same bits each time', () =>
  ctx.scope(() => {
    const whole = new Int16Array(4_500_001).map((_, at) => Math.imul(at, 0x9e3779b1) >> 16);
    let total = 0;
    const wrong = cumsum(ctx.from(whole))
      .readSync()
      .findIndex((running, at) => {
        total += whole[at];
        return Number(running) !== total;
      });
    expect(wrong).toBe(-1);
    const x = ctx.from(Float64Array.from(whole, (value) => 1.001 ** value));
    expect(Buffer.compare(cumsum(x).readBytesSync(), cumsum(x).readBytesSync())).toBe(0);
  }));

// On a card, these take tiles of each width, with up to three levels of tiles above them.
test.each([
  ['int32', [1, 70_001, 1], [3, 600_000, 1]],
  ['float32', [1, 260_000, 3], [2, 18_000, 33]],
  ['uint8', [2, 9000, 64], [1, 40_000, 17]],
  ['float64', [1, 10_000, 100], [5, 40, 7]],
])('cumsum of long %s columns agrees with a loop', (dtype, ...shapes) => {
  for (const shape of shapes) {
    const [outer, length, inner] = shape;
    const values = new Float64Array(outer * length * inner).map((_, at) => Math.imul(at, 0x9e3779b1) >>> 28);
    const sums = ctx.scope(() => cumsum(ctx.from(values, { dtype, shape }), { axis: 1 }).readSync());
    for (let at = 0; at < values.length; at++)
      if (Math.floor(at / inner) % length > 0) values[at] += values[at - inner];
    expect(
      values.findIndex((total, at) => Number(sums[at]) !== total),
      `${shape}`,
    ).toBe(-1);
  }
});

test('cumsum of long columns gives the same bits each time', () =>
  ctx.scope(() => {
    const values = new Float64Array(3_000_000).map((_, at) => 1.001 ** (Math.imul(at, 0x9e3779b1) >> 16));
    const x = ctx.from(values, { shape: [600_000, 5] });
    const [first, second] = [0, 1].map(() => cumsum(x, { axis: 0 }).readBytesSync());
    expect(Buffer.compare(first, second)).toBe(0);
  }));
