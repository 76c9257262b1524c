import fc from 'fast-check';
import { expect, test } from 'vitest';
import { failure, open, valuesOf } from '../../core/test/support/context.js';
import { convolve, rolling } from '../dist/index.js';

const floats = (ctx, values, shape) => ctx.from(values, { dtype: 'float64', shape });
const each = (length, fn) => Array.from({ length }, (_, index) => fn(index));

test.each([
  ['full', 'zeros', [1, 12, 123, 230, 300]],
  ['same', 'zeros', [12, 123, 230]],
  ['valid', 'zeros', [123]],
  ['full', 'nearest', [111, 112, 123, 233, 333]],
  ['full', 'reflect', [211, 112, 123, 233, 332]],
  ['full', 'mirror', [321, 212, 123, 232, 321]],
  ['full', 'wrap', [231, 312, 123, 231, 312]],
])('convolve in the mode %s, with the edge %s', (mode, edge, wanted) => {
  const ctx = open();
  expect(valuesOf(convolve(floats(ctx, [1, 2, 3]), floats(ctx, [1, 10, 100]), { mode, edge }))).toEqual(
    wanted,
  );
});

test.each([1, 2])('a wide image of %i channels is convolved exactly with wide weights', (channels) => {
  const [ctx, height, width, down, across] = [open(), 35, 1030, 3, 11];
  const x = each(height * width * channels, (index) => (index * index) % 101);
  const weights = each(down * across, (index) => (index % 7) - 2);
  const wanted = x.map((_, index) => {
    const [row, column] = [Math.floor(index / channels / width), Math.floor(index / channels) % width];
    return weights.reduce((total, weight, tap) => {
      const [i, j] = [row + 1 - Math.floor(tap / across), column + 5 - (tap % across)];
      const isInside = i >= 0 && i < height && j >= 0 && j < width;
      return isInside ? total + weight * x[(i * width + j) * channels + (index % channels)] : total;
    }, 0);
  });
  const image = floats(ctx, x, [height, width, channels]);
  expect(valuesOf(convolve(image, floats(ctx, weights, [down, across]), { axis: 0 }))).toEqual(wanted);
});

test.each([Number.NaN, Infinity])(
  'in a long convolution, %d reaches only the windows that hold it',
  (value) => {
    const ctx = open();
    const x = floats(
      ctx,
      each(3000, (index) => (index === 1000 ? value : 1)),
    );
    const result = valuesOf(
      convolve(
        x,
        floats(
          ctx,
          each(200, () => 1),
        ),
        { mode: 'valid' },
      ),
    );
    expect(result.map(Math.round)).toEqual(
      each(2801, (index) => (index > 800 && index <= 1000 ? value : 200)),
    );
  },
);

test('rolling refuses a series that is too long for its positions', () => {
  const x = open().empty('float32', [0, 2 ** 31 + 1]);
  expect(() => rolling(x, { window: 2 })).toThrow(failure('ERR_RANGE', /at most 2147483648/));
});

test('a rolling sum keeps nothing of an element that has left', () => {
  expect(valuesOf(rolling(floats(open(), [1e16, 1, 1, 1]), { window: 2, op: 'sum' }))).toEqual([
    Number.NaN,
    1e16,
    2,
    2,
  ]);
});

test.each(['sum', 'mean', 'min', 'max', 'std'])('after an early NaN, later windows are right: %s', (op) => {
  const x = floats(
    open(),
    each(30_000, (index) => (index === 7 ? Number.NaN : 0.5)),
  );
  const wanted = { sum: 1500, std: 0 }[op] ?? 0.5;
  expect(valuesOf(rolling(x, { window: 3000, op }))).toEqual(
    each(30_000, (index) => (index < 3007 ? Number.NaN : wanted)),
  );
});

test('rolling sums and maxima of whole numbers are exact, for any window', () => {
  const ctx = open();
  const series = fc.array(fc.oneof({ arbitrary: fc.nat(1000), weight: 200 }, fc.constant(Infinity)), {
    maxLength: 300,
    size: 'max',
  });
  fc.assert(
    fc.property(
      series,
      fc.integer({ min: 1, max: 140 }),
      fc.constantFrom('sum', 'max'),
      (data, window, op) => {
        const of = (values) => (op === 'max' ? Math.max(...values) : values.reduce((a, b) => a + b));
        const wanted = data.map((_, end) =>
          end + 1 < window ? Number.NaN : of(data.slice(end + 1 - window, end + 1)),
        );
        expect(valuesOf(rolling(floats(ctx, data), { window, op }))).toEqual(wanted);
      },
    ),
    { numRuns: 60 },
  );
});

test.each([
  [[5], [2, 2], {}, 'ERR_SHAPE', /at least as many axes/],
  [[0, 2 ** 30], [3], {}, 'ERR_RANGE', /with its margins/],
  [[5], [0], {}, 'ERR_SHAPE', /some elements/],
  [[5, 5, 5], [2, 2, 2], {}, 'ERR_SHAPE', /one or two axes/],
  [[5], [6], { mode: 'valid' }, 'ERR_SHAPE', /none longer than x/],
  [[5, 5, 3], [2, 2], { axis: 2 }, 'ERR_RANGE', /from 0 to 1/],
])('convolve refuses %j with %j', (x, weights, options, code, message) => {
  const ctx = open();
  expect(() => convolve(ctx.empty('float32', x), ctx.empty('float32', weights), options)).toThrow(
    failure(code, message),
  );
});
