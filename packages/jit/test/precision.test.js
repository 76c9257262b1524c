// Integers beside narrow floats, and the dtype that a result gets for them.
import { describe, expect, test } from 'vitest';
import { elementwise, grid } from '../dist/index.js';
import { ctx, failure, upload, valuesOf } from './support/context.js';

const one = (dtype, value) => upload(dtype, [value]);
const outcome = (buffer) => [buffer.dtype, ...valuesOf(buffer)];

describe('a narrow float beside them rounds no integer', () => {
  const time = Date.parse('2024-03-01T00:07Z');

  test('in arithmetic among them', () => {
    const atMinute = elementwise((t, v) => (Math.floor(t / 1000 / 60) % 60 === 7 ? v : 0));
    const times = upload('int64', [time - 1, time, time + 59_999, time + 60_000]);
    expect(outcome(atMinute(times, one('float32', 1)))).toEqual(['float32', 0, 1, 1, 0]);
    expect([time - 1, time].map((t) => atMinute(t, one('float32', 1)).itemSync())).toEqual([0, 1]);
  });

  test.each([
    ['int32', 123456789, 'float32', 'float64'],
    ['int32', 70000, 'float16', 'float64'],
    ['uint16', 65535, 'float16', 'float32'],
    ['int16', 257, 'bfloat16', 'float32'],
    ['int16', 32767, 'float32', 'float32'],
    ['uint8', 255, 'bfloat16', 'bfloat16'],
    ['int64', 2n ** 53n + 1n, 'float32', 'int64'],
  ])('in a choice of %s %s beside %s, which gives %s', (dtype, id, float, result) => {
    const scores = upload(float, [1, 0]);
    const [none, pick] = [typeof id === 'bigint' ? -1n : -1, elementwise((n, s) => (s > 0.5 ? n : -1))];
    expect(outcome(pick(one(dtype, id), scores))).toEqual([result, id, none]);
    expect(valuesOf(pick(id, scores))).toEqual([id, none]);
    expect(pick.max(one(dtype, id), scores).itemSync()).toBe(id);
  });

  test('in a choice between one and a float', () => {
    const [ids, scores] = [upload('int32', [123456789, 0]), upload('float32', [1, 0.25])];
    expect(valuesOf(elementwise((id, s) => (s > 0.5 ? id : s))(ids, scores))).toEqual([123456789, 0.25]);
    expect(valuesOf(elementwise((id, s) => Math.max(id, s))(ids, scores))).toEqual([123456789, 0.25]);
  });

  test('in a comparison with a float', () => {
    const order = elementwise((n, x) => (n > x ? 1 : n < x ? -1 : 0), { to: 'int8' });
    for (const [dtype, middle] of [
      ['int32', 2n ** 30n],
      ['int64', 2n ** 62n],
      ['uint64', 2n ** 63n],
    ]) {
      const integers = upload(dtype, [middle - 1n, middle, middle + 1n]);
      for (const float of ['float32', 'float64'])
        expect(valuesOf(order(integers, one(float, Number(middle))))).toEqual([-1, 0, 1]);
    }
  });

  test('in a sum with a rounded float', () => {
    const later = elementwise((t, v) => t + Math.round(v * 1000), { to: 'int64' });
    const times = upload('int64', [1700000000123n, 1700000000123456789n]);
    expect(valuesOf(later(times, one('float32', 1.5)))).toEqual([1700000001623n, 1700000000123458289n]);
  });

  test('in a variable that starts as a float', () => {
    const least = (_, d) => {
      let best = Infinity;
      for (let j = 0; j < d.length; j++) best = Math.min(best, d[j]);
      return best;
    };
    const beside = (options) => grid((position, d, _) => least(position, d), { uses: { least }, ...options });
    const args = (dtype, values) => [upload(dtype, values), one('float32', 0), { shape: 1 }];
    expect(outcome(beside()(...args('int32', [2 ** 30, 16777217])))).toEqual(['float64', 16777217]);
    const ids = [2n ** 62n, 2n ** 53n + 1n];
    expect(valuesOf(beside({ to: 'int64' })(...args('int64', ids)))).toEqual([2n ** 53n + 1n]);
  });

  test('in a position past 2^24', () =>
    ctx.scope(() => {
      const [shape, x] = [2 ** 24 + 4, one('float32', 0)];
      const last = (kernel) => valuesOf(kernel(x, { shape }).subarray(shape - 3));
      expect(last(grid(([i], _) => i))).toEqual([shape - 3, shape - 2, shape - 1]);
      expect(last(grid(([i], _) => (i * 0.5) % 1))).toEqual([0.5, 0, 0.5]);
    }));

  test('in arithmetic among numbers, also in a graph', () => {
    const [out, x] = [ctx.empty('float32', 1), one('float32', 2)];
    const kernel = elementwise((v, t, start) => v * (t / 1000 - start));
    const graph = ctx.capture(() => void kernel(x, time + 500, time / 1000, { out }));
    expect(valuesOf(kernel(x, time + 250, time / 1000))).toEqual([0.5]);
    graph.launch();
    expect(valuesOf(out)).toEqual([1]);
  });
});

test('counting is exact', () =>
  ctx.scope(() => {
    const ones = ctx.from(new Float32Array(2 ** 24 + 1).fill(1));
    expect(outcome(elementwise((s) => (s > 0 ? 1 : 0)).sum(ones))).toEqual(['float64', 2 ** 24 + 1]);
  }));

describe('`precision`', () => {
  test('float32 computes in float32, with no float buffer too', () => {
    const third = elementwise((n) => n / 3, { precision: 'float32' });
    expect(outcome(third(one('int32', 1)))).toEqual(['float32', Math.fround(1 / 3)]);
    expect(outcome(third(one('float64', 1)))).toEqual(['float64', Math.fround(1 / 3)]);
    expect(valuesOf(elementwise((n) => n + 1, { precision: 'float32' })(one('int32', 2 ** 24)))).toEqual([
      2 ** 24 + 1,
    ]);
  });

  test('float64 computes float32 data in float64', () => {
    const fn = (x) => x + 2 ** 30 - 2 ** 30;
    expect(outcome(elementwise(fn)(one('float32', 1)))).toEqual(['float32', 0]);
    expect(outcome(elementwise(fn, { precision: 'float64' })(one('float32', 1)))).toEqual(['float32', 1]);
  });

  test('is checked', () => {
    expect(() => elementwise((x) => x, { precision: 'float16' })).toThrow(
      failure('ERR_DTYPE', /float32 or float64/),
    );
  });
});

describe('64-bit data', () => {
  test.each([
    [(z) => z >> 32n, 2n ** 40n + 5n, 256n],
    [(z) => z >> 32, 2n ** 40n + 5n, 256],
    [(z) => z * 0xbf58476d1ce4e5b9n, 1n, 13787848793156543929n],
    [(z) => z - 1n, 0n, 2n ** 64n - 1n],
    [(z) => z / 2n, 2n ** 64n - 1n, 2n ** 63n - 1n],
    [(z) => z ** 3n, 2n ** 20n + 1n, (2n ** 20n + 1n) ** 3n],
    [(z) => (z * 3n) % 2n ** 64n, 2n ** 63n + 1n, 2n ** 63n + 3n],
    [(z) => BigInt.asIntN(64, z), 2n ** 64n - 2n, -2n],
    [(z) => Number(z >> 11n) / 2 ** 53, 2n ** 63n, 0.5],
    [(z) => Number(z) * 4, 2n ** 63n, 2 ** 65],
  ])('%s', (fn, z, expected) => {
    expect(elementwise(fn)(one('uint64', z)).itemSync()).toBe(expected);
  });

  // The first outputs of SplitMix64 for the seed 1234567, from its reference implementation.
  test('hashes as bigints do', () => {
    const GAMMA = 0x9e3779b97f4a7c15n;
    const splitMix = grid(
      ([i], seed) => {
        let z = seed + BigInt(i + 1) * GAMMA;
        z = (z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n;
        z = (z ^ (z >> 27n)) * 0x94d049bb133111ebn;
        return z ^ (z >> 31n);
      },
      { uses: { GAMMA } },
    );
    expect(valuesOf(splitMix(1234567n, { shape: 3, context: ctx }))).toEqual([
      6457827717110365317n,
      3203168211198807973n,
      9817491932198370423n,
    ]);
  });

  test('keeps the magnitude of a product that is compared, or that becomes a float', () => {
    const given = [1709251200001, -1709251200001, 3];
    const t = upload('int64', given);
    for (const fn of [
      (x) => Math.sqrt(x * x + 7),
      (x) => (x ** 2 > 10 ? 1 : 0.5),
      (x) => Math.max(Math.abs(x * 1e9), 5) / 4,
      (x) => {
        let total = 0;
        for (let i = 0; i < 3; i++) total += x * x;
        return total / 3;
      },
    ])
      expect(valuesOf(elementwise(fn)(t))).toEqual(given.map(fn));
    expect(valuesOf(elementwise((x) => x * 1e9, { to: 'int16' })(t))).toEqual([32767, -32768, 32767]);
    expect(valuesOf(elementwise((x) => x * x)(t))).toEqual(
      given.map((x) => BigInt.asIntN(64, BigInt(x) ** 2n)),
    );
    expect(outcome(elementwise((x) => x * x).sum(t))).toEqual(['float64', 2 * 1709251200001 ** 2]);
  });

  test('has a sum that never wraps, and a product that is exact', () => {
    const times = upload('int64', new Array(8).fill(2n ** 62n));
    expect(outcome(elementwise((t) => t).sum(times))).toEqual(['float64', 2 ** 65]);
    const since = elementwise((ms, start) => (ms * 1e6 - start) / 2);
    expect(since(one('int64', 1709251200001), 1709251200000999999n).itemSync()).toBe(0.5);
  });

  test('keeps its sign beside a negative number', () => {
    const [a, ok] = [one('uint64', 2n ** 63n + 2048n), upload('bool', [1, 0])];
    const fn = (value, isOk) => (isOk ? value : -1);
    expect(valuesOf(elementwise(fn, { to: 'float64' })(a, ok))).toEqual([2 ** 63 + 2048, -1]);
    expect(valuesOf(elementwise((value, isOk) => fn(value, isOk) > 0, { uses: { fn } })(a, ok))).toEqual([
      1, 0,
    ]);
    expect(() => elementwise(fn)(a, ok)).toThrow(failure('ERR_DTYPE', /negative or beyond int64.*`to`/));
  });

  test('has no remainder after a division by 0', () => {
    const [a, b] = [upload('int64', [7, 2n ** 53n + 1n]), upload('int64', [0, 2n ** 62n])];
    expect(valuesOf(elementwise((x, y) => x % y === 0)(a, b))).toEqual([0, 0]);
    expect(() => elementwise((x, y) => x % y)(a, b)).toThrow(failure('ERR_DTYPE', /division by 0.*`to`/));
    expect(valuesOf(elementwise((x, y) => x % y, { to: 'int64' })(a, b))).toEqual([0n, 2n ** 53n + 1n]);
    expect(outcome(elementwise((x, step) => Math.floor(x / step))(a, 1))).toEqual([
      'int64',
      7n,
      2n ** 53n + 1n,
    ]);
  });
});

test.each(['isFinite', 'isInteger', 'isNaN'])('Number.%s converts nothing', (name) => {
  const x = upload('float32', [1]);
  expect(valuesOf(elementwise(`(x) => Number.${name}(x > 0)`)(x))).toEqual([0]);
  expect(valuesOf(grid(`([i], x) => Number.${name}(x[i + 1])`)(x))).toEqual([0]);
});

test('a boolean in a variable is never strictly equal to a number', () => {
  const source = '(x) => { const isPositive = x > 0; return isPositive === 1; }';
  expect(() => elementwise(source)).toThrow(failure('ERR_COMPILE', /never strictly equal/));
});

test('a kernel is no helper', () => {
  const double = elementwise((x) => 2 * x);
  expect(() => elementwise((x) => double(x), { uses: { double } })).toThrow(
    failure(
      'ERR_COMPILE',
      /helper double: .* is a kernel, which takes whole buffers.*plain JavaScript function/,
    ),
  );
});
