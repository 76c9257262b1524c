import fc from 'fast-check';
import { expect, test } from 'vitest';
import { failure, open, valuesOf } from '../../core/test/support/context.js';
import { fft, ifft, irfft, rfft, spectrogram } from '../dist/index.js';

const floats = (ctx, values, shape) => ctx.from(values, { dtype: 'float64', shape });
const near = (values, digits = 9) => values.map((value) => expect.closeTo(value, digits));

test('irfft ignores the imaginary parts that no real signal has, and leaves its input alone', () => {
  const x = floats(open(), [4, 9, 2, 0, 0, 6], [3, 2]);
  expect(valuesOf(irfft(x, { n: 4 }))).toEqual([2, 1, 0, 1]);
  expect(valuesOf(x)).toEqual([4, 9, 2, 0, 0, 6]);
});

test.each([1, 2, 13, 127, 100_003])('one wave of length %i has one frequency', (n) => {
  const k = Math.floor(n / 3);
  const angleOf = (index) => (2 * Math.PI * (((index >> 1) * k) % n)) / n;
  const wave = Float64Array.from({ length: 2 * n }, (_, index) =>
    (index % 2 ? Math.sin : Math.cos)(angleOf(index)),
  );
  const errors = valuesOf(fft(floats(open(), wave, [n, 2]))).map(
    (value, index) => value - (index === 2 * k ? n : 0),
  );
  expect(errors.filter((error) => !(Math.abs(error) < 1e-14 * n))).toEqual([]);
});

test.each([3, 12, 17])('in a batch of length %i, each row keeps its own frequency', (n) => {
  const rows = 150;
  const at = (index) => [Math.floor(index / 2 / n), (index >> 1) % n];
  const waves = Float64Array.from({ length: 2 * rows * n }, (_, index) => {
    const [row, i] = at(index);
    return row * (index % 2 ? Math.sin : Math.cos)((2 * Math.PI * ((i * row) % n)) / n);
  });
  const wanted = Array.from(waves, (_, index) => {
    const [row, k] = at(index);
    return index % 2 === 0 && k === row % n ? row * n : 0;
  });
  expect(valuesOf(fft(floats(open(), waves, [rows, n, 2])))).toEqual(near(wanted));
});

test('each inverse undoes its transform, in one dimension or two', () => {
  const ctx = open();
  const values = fc.array(fc.integer({ min: -99, max: 99 }), { minLength: 180, maxLength: 180 });
  const sizes = fc.constantFrom([9, 10], [2, 45], [15, 6]);
  fc.assert(
    fc.property(values, sizes, fc.constantFrom(1, 2), (data, [height, n], axes) => {
      expect(valuesOf(ifft(fft(floats(ctx, data, [height, n, 2]), { axes }), { axes }))).toEqual(near(data));
      expect(valuesOf(irfft(rfft(floats(ctx, data, [2, height, n]), { axes }), { axes, n }))).toEqual(
        near(data),
      );
    }),
    { numRuns: 20 },
  );
});

test('a NaN spoils only its own row, or its own frames', async () => {
  const ctx = open();
  const x = floats(
    ctx,
    Array.from({ length: 24 }, (_, index) => (index === 9 ? Number.NaN : index)),
    [3, 8],
  );
  const spoilt = async (result) => (await result.toArray()).map((row) => row.flat().some(Number.isNaN));
  expect(await spoilt(rfft(x))).toEqual([false, true, false]);
  expect(await spoilt(spectrogram(x.reshape([24]), { size: 8, hop: 4 }))).toEqual([
    false,
    true,
    true,
    false,
    false,
  ]);
});

test('a signal that is shorter than a frame has no frames', () => {
  expect(spectrogram(open().empty('float32', [2, 100])).shape).toEqual([2, 0, 513]);
});

test('an empty input is padded to the length n', () => {
  expect(valuesOf(rfft(open().empty('float32', 0), { n: 2 })).map(Math.abs)).toEqual([0, 0, 0, 0]);
});

test.each([
  [fft, [8], {}, 'ERR_SHAPE', /last axis of length 2.*use rfft/],
  [fft, [8, 2], { axes: 2 }, 'ERR_SHAPE', /two axes/],
  [rfft, [3, 0], {}, 'ERR_SHAPE', /option n/],
  [irfft, [1, 2], {}, 'ERR_SHAPE', /option n/],
  [rfft, [4], { n: 2 ** 28 + 1 }, 'ERR_RANGE', /268435456/],
  [spectrogram, [], {}, 'ERR_SHAPE', /axis of samples/],
])('bad call %#', (kernel, shape, options, code, message) => {
  expect(() => kernel(open().empty('float32', shape), options)).toThrow(failure(code, message));
});

test('prepare readies every kernel of a transform', async () => {
  const ctx = open();
  const x = floats(
    ctx,
    Array.from({ length: 393 }, (_, index) => Number(index === 1)),
  );
  await rfft.prepare(x);
  expect(ctx.memory().used).toBe(x.byteLength);
  expect(valuesOf(rfft(x)).slice(2, 4)).toEqual(
    near([Math.cos((2 * Math.PI) / 393), -Math.sin((2 * Math.PI) / 393)]),
  );
});
