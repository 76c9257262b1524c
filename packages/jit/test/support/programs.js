// Random functions with what JavaScript gives for them, and arguments to call them with.
import fc from 'fast-check';
import { WATCH } from './writers.js';

/** Functions of (a, b, c, s), or of ([y, x], a, b, c, s), where c is a number and the buffers have two axes. */
export function programsOf(Writer, isGrid = false) {
  return fc.noBias(fc.infiniteStream(fc.nat(2 ** 20))).map((stream) => {
    const writer = new Writer(() => stream.next().value, isGrid);
    const text = writer.program();
    const source = text.replaceAll(WATCH, '');
    let isInDoubt = false;
    const watch = (value) => {
      isInDoubt ||= writer.isInDoubt(value);
      return value;
    };
    const fn = new Function('watch', `return ${text.replaceAll(WATCH, 'watch')}`)(watch);
    /** Undefined where JavaScript has no answer, or may have rounded an integer that a kernel keeps exact or wraps. */
    const call = (...args) => {
      isInDoubt = false;
      try {
        const result = fn(...args);
        return isInDoubt ? undefined : result;
      } catch (error) {
        if (error.message === 'Division by zero') return undefined;
        throw error;
      }
    };
    return { source, call, [fc.toStringMethod]: () => source };
  });
}

const RANGES = {
  int8: [-128, 127],
  uint8: [0, 255],
  int16: [-32768, 32767],
  int32: [-(2 ** 31), 2 ** 31 - 1],
  uint32: [0, 2 ** 32 - 1],
};
const quarters = fc.integer({ min: -40, max: 40 }).map((n) => n / 4);

function integersOf(dtype) {
  const [min, max] = RANGES[dtype];
  return fc.oneof(
    fc.integer({ min: Math.max(min, -9), max: 9 }),
    fc.integer({ min, max }),
    fc.constantFrom(min, max),
  );
}

function bigintsBetween(min, max) {
  const edges = [min, max, 2n ** 53n + 1n, 2n ** 63n - 1n, max / 2n + 2049n];
  const small = fc.bigInt(min < 0n ? -9n : 0n, 9n);
  return fc.oneof(small, small, fc.bigInt(0n, 2n ** 31n), fc.bigInt(min, max), fc.constantFrom(...edges));
}

/** Each of these has a dtype and its elements. */
export const INTEGERS = Object.keys(RANGES).map((dtype) => [dtype, integersOf(dtype)]);
export const DOUBLES = [['float64', fc.oneof(quarters, fc.integer({ min: -4, max: 4 }), fc.double())]];
export const NARROW_FLOATS = [
  [
    'float32',
    fc.oneof(quarters, fc.float(), fc.constantFrom(2 ** 24, 2 ** 31, 123456792, Math.fround(1.7e12))),
  ],
  ['float16', quarters],
  ['bfloat16', quarters],
];
export const TIMES = ['int64', 'uint64'].map((dtype) => [
  dtype,
  fc.oneof(
    fc.integer({ min: 1.6e12, max: 1.8e12 }),
    fc.integer({ min: 0, max: 9 }),
    fc.integer({ min: 0, max: 2 ** 53 - 1 }),
  ),
]);
export const BIGINTS = [
  ['int64', bigintsBetween(-(2n ** 63n), 2n ** 63n - 1n)],
  ['uint64', bigintsBetween(0n, 2n ** 64n - 1n)],
];

/** One of the dtypes, and that many of its elements. */
export function arraysOf(length, ...choices) {
  return fc
    .constantFrom(...choices.flat())
    .chain(([dtype, elements]) =>
      fc.array(elements, { minLength: length, maxLength: length }).map((values) => ({ dtype, values })),
    );
}

export const wholeNumbers = fc.constantFrom(0, 1, 3, -2, 1000, 2 ** 24 + 1, 2 ** 30, 2 ** 40, 1700000000123);
export const numbers = fc.oneof(wholeNumbers, fc.constantFrom(0.5, -1.25, Number.NaN, Infinity));
export const bigints = fc.constantFrom(0n, 1n, 3n, -2n, 2n ** 53n + 1n, -(2n ** 63n), 2n ** 64n - 1n);
