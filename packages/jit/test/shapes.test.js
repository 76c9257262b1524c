// Broadcasting, views and reductions, against loops over positions.
import { createContext } from '@warpdock/core';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { elementwise, grid } from '../dist/index.js';
import {
  ctx,
  doubles,
  failure,
  indexIn,
  lengthOf,
  pattern,
  positionsOf,
  upload,
  valuesOf,
  viewOf,
} from './support/context.js';

const shapes = fc
  .array(fc.constantFrom(1, 2, 3, 4, 8, 16, 33, 260, 4100), { maxLength: 4 })
  .filter((shape) => lengthOf(shape) <= 40_000);
const dtypes = fc.constantFrom('float32', 'float32', 'float64', 'float16', 'uint8', 'int16', 'int64');
const offsets = fc.constantFrom(0, 0, 0, 1, 2, 4);
const operands = fc.record({
  dtype: dtypes,
  offset: offsets,
  ones: fc.constantFrom(0, 0, 1, 2, 4, 5, 8, 15),
  dropped: fc.constantFrom(0, 0, 1, 2),
});
const options = { numRuns: 150, endOnFailure: true };

/** A buffer that broadcasts to the shape, and its element at each position. */
function operandOf(shape, { dtype, offset, ones, dropped }, seed) {
  const own = shape.map((length, axis) => ((ones >> axis) & 1 ? 1 : length)).slice(dropped);
  const values = pattern(lengthOf(own), seed);
  return {
    shape: own,
    buffer: viewOf(dtype, values, own, offset),
    at: (position) => values[indexIn(own, position)],
  };
}

function joined(a, b) {
  const rank = Math.max(a.length, b.length);
  return Array.from({ length: rank }, (_, axis) =>
    Math.max(a[axis - rank + a.length] ?? 1, b[axis - rank + b.length] ?? 1),
  );
}

const firstDifference = (buffer, expected) => {
  const values = valuesOf(buffer).map(Number);
  const index = expected.findIndex((wanted, at) => wanted !== values[at]);
  return index < 0 ? undefined : { index, got: values[index], wanted: expected[index] };
};

test('any broadcast, at any offset, writes its result and nothing beside it', () => {
  const agrees = (full, first, second, to, offset) =>
    ctx.scope(() => {
      const [a, b] = [operandOf(full, first, 1), operandOf(full, second, 2)];
      const shape = joined(a.shape, b.shape);
      const whole = upload(to, new Array(offset + lengthOf(shape) + 20).fill(7));
      const out = whole.subarray(offset, -20).reshape(shape);
      elementwise((x, y) => x + (y >> 1), { to })(a.buffer, b.buffer, { out });
      const results = positionsOf(shape).map((position) => a.at(position) + (b.at(position) >> 1));
      expect(
        firstDifference(whole, [...new Array(offset).fill(7), ...results, ...new Array(20).fill(7)]),
      ).toBeUndefined();
    });
  fc.assert(
    fc.property(
      shapes,
      operands,
      operands,
      fc.constantFrom('float32', 'float64', 'uint8', 'int16'),
      offsets,
      agrees,
    ),
    options,
  );
});

test('grid gives each position once, and reads its neighbours', () => {
  const agrees = (shape, dtype, offset, outOffset, axis, step) =>
    ctx.scope(() => {
      const values = pattern(lengthOf(shape));
      const moved = (position) =>
        position.map((at, index) => (index === axis % shape.length ? at + step : at));
      const indices = moved(shape.map(() => 0))
        .map((by, index) => `?.[p[${index}] + ${by}]`)
        .join('');
      const out = viewOf('float32', values, shape, outOffset);
      grid(`(p, a) => (a${indices} ?? -1) + 200 * p[${shape.length - 1}]`, { to: 'float32' })(
        viewOf(dtype, values, shape, offset),
        { out },
      );
      const read = (position) =>
        position.every((at, index) => at >= 0 && at < shape[index]) ? values[indexIn(shape, position)] : -1;
      expect(
        firstDifference(
          out,
          positionsOf(shape).map((position) => read(moved(position)) + 200 * position.at(-1)),
        ),
      ).toBeUndefined();
    });
  const steps = fc.integer({ min: -5, max: 5 });
  fc.assert(
    fc.property(
      shapes.filter((shape) => shape.length > 0),
      dtypes,
      offsets,
      offsets,
      fc.nat(3),
      steps,
      agrees,
    ),
    options,
  );
});

test('shapes that do not broadcast are both named', () => {
  const sum = elementwise((a, b) => a + b);
  expect(() => sum(ctx.empty('float32', [2, 3]), ctx.empty('float32', 2))).toThrow(
    failure('ERR_SHAPE', /\[2, 3\].*\[2\]/),
  );
  expect(sum(ctx.empty('float32', [0, 3]), ctx.empty('float32', 3)).shape).toEqual([0, 3]);
});

describe('reductions', () => {
  const total = (values) => values.reduce((a, b) => a + b, 0);
  const REFERENCES = {
    sum: total,
    mean: (values) => total(values) / values.length,
    min: (values) => values.reduce((a, b) => Math.min(a, b)),
    max: (values) => values.reduce((a, b) => Math.max(a, b)),
  };
  const same = elementwise((x) => x);

  test('along any axis of any broadcast', () => {
    const kernel = elementwise((x, y) => x * 3 - y);
    const agrees = (full, first, second, name, chosen, keepDims) =>
      ctx.scope(() => {
        const [a, b] = [operandOf(full, first, 1), operandOf(full, second, 2)];
        const shape = joined(a.shape, b.shape);
        const axis = chosen < shape.length ? chosen : undefined;
        const kept = shape.map((length, index) => (axis === undefined || index === axis ? 1 : length));
        const lanes = Array.from({ length: lengthOf(kept) }, () => []);
        for (const position of positionsOf(shape))
          lanes[indexIn(kept, position)].push(a.at(position) * 3 - b.at(position));
        const result = kernel[name](a.buffer, b.buffer, { axis, keepDims });
        expect(result.shape).toEqual(keepDims ? kept : axis === undefined ? [] : shape.toSpliced(axis, 1));
        const expected = upload(result.dtype, lanes.map(REFERENCES[name]));
        expect(firstDifference(result, valuesOf(expected).map(Number))).toBeUndefined();
      });
    fc.assert(
      fc.property(
        shapes,
        operands,
        operands,
        fc.constantFrom(...Object.keys(REFERENCES)),
        fc.nat(3),
        fc.boolean(),
        agrees,
      ),
      options,
    );
  });

  test.each([
    [[3_000_001], 0],
    [[5, 600_004], 1],
    [[600_001, 4], 0],
    [[700_001, 3], 0],
    [[700_001, 3], -1],
    [[3, 2000, 257], 1],
  ])('of %j along axis %i, which many threads share', (shape, axis) =>
    ctx.scope(() => {
      const values = pattern(lengthOf(shape));
      const [length, inner] = [shape.at(axis), lengthOf(shape.slice(axis).slice(1))];
      const expected = new Array(values.length / length).fill(0);
      for (const [index, value] of values.entries())
        expected[Math.floor(index / length / inner) * inner + (index % inner)] += value;
      for (const dtype of ['float32', 'float64'])
        expect(
          firstDifference(
            same.sum(upload(dtype, values, shape), { axis }),
            valuesOf(upload(dtype, expected)),
          ),
        ).toBeUndefined();
    }),
  );

  test.each([
    ['float16', 'float32', 'float32'],
    ['float64', 'float64', 'float64'],
    ['int8', 'int64', 'float64'],
    ['uint32', 'uint64', 'float64'],
    ['bool', 'int64', 'float64'],
  ])('of %s give the dtypes that the prebuilt ones give', (to, ofSum, ofMean) => {
    const kernel = elementwise((x) => x, { to });
    expect(['sum', 'mean', 'max'].map((name) => kernel[name](doubles([1])).dtype)).toEqual([
      ofSum,
      ofMean,
      to,
    ]);
  });

  test('lose nothing to cancellation or overflow on the way', () => {
    expect(same.sum(upload('float32', [2 ** 30, 1, -(2 ** 30), 1])).itemSync()).toBe(2);
    expect(same.sum(doubles([1e17, 1, -1e17, 1])).itemSync()).toBe(2);
    expect(same.mean(doubles([1.5e308, 1.5e308])).itemSync()).toBe(1.5e308);
    expect(same.sum(doubles([1, Infinity])).itemSync()).toBe(Infinity);
  });

  test('give NaN if any element is NaN', () => {
    for (const dtype of ['float32', 'float64']) {
      const x = upload(dtype, pattern(5000).with(3001, Number.NaN));
      for (const name of Object.keys(REFERENCES)) expect(same[name](x).itemSync()).toBeNaN();
    }
  });

  test('of no elements', () => {
    const none = ctx.empty('float32', [2, 0]);
    expect([same.sum(none).itemSync(), same.mean(none).itemSync()]).toEqual([0, Number.NaN]);
    expect(valuesOf(same.sum(none, { axis: 1 }))).toEqual([0, 0]);
    expect(same.max(none, { axis: 0 }).shape).toEqual([0]);
    expect(() => same.min(none)).toThrow(failure('ERR_SHAPE', /at least one element/));
  });

  test('work on a grid kernel, and on named outputs', () => {
    const moments = grid(([y, x], a) => ({ mass: a[y][x], moment: x * a[y][x] })).sum(
      doubles([1, 2, 3, 4], [2, 2]),
      { axis: 1 },
    );
    expect([moments.mass, moments.moment].map(valuesOf)).toEqual([
      [3, 7],
      [2, 4],
    ]);
  });

  test('never store the elements', () => {
    const small = createContext({ memoryLimit: 2 ** 21 });
    const [points, centres] = [
      [2000, 1, 64],
      [100, 64],
    ].map((shape, value) => small.from(new Float32Array(lengthOf(shape)).fill(2 * value), { shape }));
    const distances = elementwise((p, c) => (p - c) ** 2).sum(points, centres, { axis: 2 });
    expect(firstDifference(distances, new Array(200_000).fill(256))).toBeUndefined();
    small.dispose();
  });

  test.each([
    [{ axis: 1 }, 'ERR_RANGE'],
    [{ axis: '0' }, 'ERR_ARGUMENT'],
    [{ keepDims: 1 }, 'ERR_ARGUMENT'],
    [{ keepdims: true }, 'ERR_ARGUMENT'],
  ])('refuse %j', (given, code) => expect(() => same.sum(doubles([1]), given)).toThrow(failure(code)));
});
