// dtypes, exact integers, and the accuracy of Math.
import { DTYPES } from '@warpdock/core/extend';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { elementwise, erf, grid } from '../dist/index.js';
import { ctx, doubles, failure, pattern, upload, valuesOf } from './support/context.js';

const asNumbers = async (buffer) => (await buffer.toArray()).map(Number);

describe('dtypes', () => {
  test.each(DTYPES)('%s is read, and written', async (dtype) => {
    const values = pattern(1000).map((value) => (dtype === 'bool' ? value & 1 : value));
    const typed = upload(dtype, values);
    expect(valuesOf(elementwise((x) => x + 0.5, { to: 'float64' })(typed))).toEqual(
      values.map((value) => value + 0.5),
    );
    expect(valuesOf(grid(([i], x) => x[i], { to: 'float64' })(typed))).toEqual(values);
    expect(await asNumbers(elementwise((x) => x, { to: dtype })(doubles(values)))).toEqual(values);
  });

  test.each([
    ['float32', 'float32', 'float32'],
    ['float32', 'float64', 'float64'],
    ['float16', 'float16', 'float16'],
    ['bfloat16', 'int64', 'bfloat16'],
    ['float16', 'bfloat16', 'float32'],
    ['float16', 'float32', 'float32'],
    ['int8', 'uint32', 'float64'],
    ['bool', 'bool', 'float64'],
  ])('%s with %s gives %s, and a comparison gives bool', async (first, second, result) => {
    const args = [upload(first, [1]), upload(second, [1])];
    const sum = elementwise((a, b) => a + b)(...args);
    expect([sum.dtype, await sum.toArray()]).toEqual([result, [2]]);
    expect(elementwise((a, b) => a <= b)(...args).dtype).toBe('bool');
  });

  test('float32 rounds after each step, as a chain of kernels does', () => {
    const floats = fc.float32Array({ minLength: 64, maxLength: 64 });
    const kernel = elementwise((a, b, c) => (a * b + c) / Math.sqrt(b));
    const r = Math.fround;
    const agrees = (a, b, c) => {
      expect(
        kernel(ctx.from(a), ctx.from(b), ctx.from(c))
          .readSync()
          .map((x) => x || 0),
      ).toEqual(a.map((_, i) => r(r(r(a[i] * b[i]) + c[i]) / r(Math.sqrt(b[i])))).map((x) => x || 0));
    };
    fc.assert(fc.property(floats, floats, floats, agrees), { numRuns: 30 });
  });

  test('16-bit floats are computed in float32', async () => {
    const x = upload('float16', [2048, 60000]);
    expect(await elementwise((a) => (a * 4 + 1 - a * 4) * 2)(x).toArray()).toEqual([2, 2]);
  });

  test('a stored number is clamped, whether it is whole or not', () => {
    const toByte = elementwise((x) => x * 2, { to: 'uint8' });
    expect(valuesOf(toByte(upload('int32', [200, -1])))).toEqual([255, 0]);
    expect(valuesOf(toByte(doubles([200, -1, 1.9, Number.NaN])))).toEqual([255, 0, 3, 0]);
    const gain = elementwise((p, g) => p * g, { to: 'uint8' });
    expect([1.99, 2, 2.01].map((g) => gain(upload('uint8', [200]), g).itemSync())).toEqual([255, 255, 255]);
  });

  test.each([
    ['int8', -128, 127],
    ['uint8', 0, 255],
    ['int16', -32768, 32767],
    ['uint16', 0, 65535],
    ['int32', -(2 ** 31), 2 ** 31 - 1],
    ['uint32', 0, 2 ** 32 - 1],
  ])('%s clamps every dtype', (to, least, greatest) => {
    const given = {
      int32: [-(2 ** 31), -1, 7, 2 ** 31 - 1],
      uint32: [7, 2 ** 32 - 1],
      int64: [-(2n ** 63n), -1n, 7n, 2n ** 40n],
      uint64: [7n, 2n ** 64n - 1n],
      float32: [-(2 ** 40), 7, 2 ** 40],
    };
    for (const [dtype, values] of Object.entries(given)) {
      expect(valuesOf(elementwise((x) => x, { to })(upload(dtype, values)))).toEqual(
        values.map((value) => Math.min(Math.max(Number(value), least), greatest)),
      );
    }
  });

  test.each([
    ['uint8', (x) => (x * 3) & 255],
    ['int32', (x) => (x * 3) | 0],
    ['uint32', (x) => (x * 3) >>> 0],
  ])('a bit operator wraps to %s', (to, fn) => {
    const values = [200, -1, 2 ** 31 - 1];
    for (const dtype of ['int32', 'int64', 'float64'])
      expect(valuesOf(elementwise(fn, { to })(upload(dtype, values)))).toEqual(values.map(fn));
  });
});

describe('integers', () => {
  test('stay exact beside float32', () => {
    const kernel = elementwise((n, x) => (x > 0 ? Math.floor((n * 3 + 1) / 7) % 1000003 : 0), {
      to: 'int32',
    });
    const values = [2 ** 24 + 1, 2 ** 31 - 1, 123456789];
    expect(valuesOf(kernel(upload('int32', values), upload('float32', [1])))).toEqual(
      values.map((n) => Math.floor((n * 3 + 1) / 7) % 1000003),
    );
  });

  test('are divided exactly by a constant, even beside its greatest multiple', () => {
    const agrees = (divisor) => {
      const top = Math.floor((2 ** 32 - 1) / divisor) * divisor;
      const values = [0, 1, divisor - 1, divisor, 2 ** 31, top - 1, top, 2 ** 32 - 1];
      const options = { to: 'float64', uses: { divisor } };
      const x = upload('uint32', values);
      expect(valuesOf(elementwise((n) => Math.floor(n / divisor), options)(x))).toEqual(
        values.map((n) => Math.floor(n / divisor)),
      );
      expect(valuesOf(elementwise((n) => n % divisor, options)(x))).toEqual(values.map((n) => n % divisor));
    };
    const examples = [1, 2, 3, 7, 14, 641, 1000, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1].map((divisor) => [
      divisor,
    ]);
    fc.assert(fc.property(fc.integer({ min: 1, max: 2 ** 32 - 1 }), agrees), { examples, numRuns: 30 });
  });

  test('of 64 bits keep all their bits', () => {
    const pairs = fc.array(fc.tuple(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.bigInt(1n, 2n ** 63n - 1n)), {
      minLength: 1,
      maxLength: 20,
    });
    const kernel = elementwise(
      (a, b) => ({
        sum: a + b,
        product: a * b,
        rest: a % b,
        quotient: Math.trunc(a / b),
        least: Math.min(a, b),
      }),
      { to: 'int64' },
    );
    const agrees = (rows) => {
      const result = kernel(
        ...[0, 1].map((column) => ctx.from(BigInt64Array.from(rows, (row) => row[column]))),
      );
      const expected = [
        (a, b) => a + b,
        (a, b) => a * b,
        (a, b) => a % b,
        (a, b) => a / b,
        (...pair) => BigInt64Array.from(pair).sort()[0],
      ];
      expect(Object.values(result).map(valuesOf)).toEqual(
        expected.map((fn) => rows.map((row) => BigInt.asIntN(64, fn(...row)))),
      );
    };
    fc.assert(fc.property(pairs, agrees), { numRuns: 30 });
  });

  test('compare rightly across signs, and with a bigint', () => {
    const less = elementwise((a, b) => a < b);
    const top = ctx.from(BigUint64Array.of(2n ** 64n - 1n, 2n ** 64n - 2n));
    expect(valuesOf(less(upload('int64', [-1]), top))).toEqual([1, 1]);
    expect(valuesOf(less(top, 2n ** 64n - 1n))).toEqual([0, 1]);
    expect(() => less(top, 2n ** 64n)).toThrow(failure('ERR_RANGE'));
  });

  test('a number may be whole in one call and not in the next', () => {
    const [kernel, x] = [elementwise((a, n) => a * n), upload('int32', [3])];
    const factors = [2, 0.5, 2 ** 40, true, -4, 5n];
    expect(factors.map((n) => kernel(x, n).itemSync())).toEqual([6, 1.5, 3 * 2 ** 40, 3, -12, 15n]);
  });
});

describe('positions', () => {
  const next = ([i], x) => x[i + 1] ?? 0;

  test('are exact past 2^24 beside float32', () =>
    ctx.scope(() => {
      const values = new Float32Array(2 ** 24 + 3).map((_, i) => i % 1009);
      const result = grid(next)(ctx.from(values)).readSync();
      expect(result.findIndex((value, i) => value !== (values[i + 1] ?? 0))).toBe(-1);
    }));

  // The sanitizers' shadow memory would not fit beside these buffers, and an emulator is too slow for them.
  test.skipIf(process.env.WARPDOCK_SANITIZER || process.env.WARPDOCK_EMULATOR)(
    'are exact past 2^32',
    { tags: 'large' },
    () =>
      ctx.scope(() => {
        const length = 2 ** 32 + 9;
        const [x, starts] = [
          grid(() => 0, { to: 'uint8' })({ shape: length, context: ctx }),
          [0, 2 ** 31 - 2, 2 ** 32 - 2, length - 4],
        ];
        for (const [k, start] of starts.entries())
          x.subarray(start, start + 4).write([1, 2, 3, 4].map((n) => 10 * k + n));
        const shifted = grid(next, { to: 'uint8' })(x);
        for (const [k, start] of starts.entries())
          expect(valuesOf(shifted.subarray(start, start + 4))).toEqual([
            10 * k + 2,
            10 * k + 3,
            10 * k + 4,
            0,
          ]);
        expect(
          elementwise((value) => value, { to: 'uint8' })
            .sum(x)
            .itemSync(),
        ).toBe(280n);
      }),
  );
});

describe('Math is within 4 ulps', () => {
  const NAMES =
    'acos acosh asin asinh atan atanh cbrt cos cosh exp expm1 log log10 log1p log2 sin sinh sqrt tan tanh';
  const SOURCES = [
    ...NAMES.split(' ').map((name) => `Math.${name}(a)`),
    'erf(a)',
    'Math.atan2(a, b)',
    'Math.hypot(a, b)',
    'a ** b',
  ];
  const sample = (seed) =>
    fc
      .sample(
        fc.noBias(
          fc.tuple(
            fc.integer({ min: -(2 ** 23), max: 2 ** 23 }),
            fc.constantFrom(-45, -30, -24, -23, -22, -20, -17, -5, 20),
          ),
        ),
        { seed, numRuns: 3000 },
      )
      .map(([digits, exponent]) => digits * 2 ** exponent)
      .concat(0, 1, -1, Infinity, -Infinity, Number.NaN);
  const [as, bs] = [sample(1), sample(2)];
  const FORMATS = { float32: [Math.fround, 23, -126], float64: [Number, 52, -1022] };

  describe.each(Object.keys(FORMATS))('in %s', (dtype) => {
    test.each(SOURCES)('%s', (expression) => {
      const [round, digits, leastExponent] = FORMATS[dtype];
      const fn = new Function('erf', 'a', 'b', `return ${expression}`);
      const result = valuesOf(elementwise(`(a, b) => ${expression}`)(upload(dtype, as), upload(dtype, bs)));
      const far = result.flatMap((got, i) => {
        const wanted = round(fn(erf, as[i], bs[i]));
        const ulp = 2 ** (Math.max(leastExponent, Math.floor(Math.log2(Math.abs(wanted)))) - digits);
        const isNear =
          Object.is(got, wanted) || (Number.isFinite(wanted) && Math.abs(got - wanted) <= 4 * ulp);
        return isNear ? [] : [{ a: as[i], b: bs[i], got, wanted }];
      });
      expect(far.slice(0, 3)).toEqual([]);
    });
  });
});

// The values are from Python's math.erf.
test.each([
  [1e-300, 1.1283791670955126e-300],
  [0.1, 0.1124629160182849],
  [-0.999, -0.8422852702064969],
  [1, 0.8427007929497149],
  [2.5, 0.999593047982555],
  [-4, -0.9999999845827421],
  [7, 1.0],
])('erf(%d) in plain JavaScript', (x, expected) => {
  expect(Math.abs(erf(x) / expected - 1)).toBeLessThan(2 * Number.EPSILON);
});
