import { DTYPES, defineKernel } from '@warpdock/core/extend';
import { checkValid, expectShape } from '../checks.js';
import { validityOf } from '../tables.js';

/**
 * Floats are rounded. `firstUnfit` is the first element that is too large for the dtype, or that is a fraction where an integer is
 * wanted, or -1. A row that isn't valid becomes NaN or 0.
 */
export const convertValues = defineKernel(import.meta.url, {
  name: 'convertValues',
  summary: "Converts values to another dtype, and finds the first that doesn't fit.",
  dtypes: DTYPES,
  inputs: [{ name: 'x' }],
  options: {
    to: { type: 'dtype', values: DTYPES },
    valid: { type: 'buffer', dtype: 'bool' },
    multiply: { type: 'integer', default: 1, min: 1, summary: 'A factor for integers' },
    divide: { type: 'integer', default: 1, min: 1, summary: 'A divisor for integers, which rounds down' },
    exact: { type: 'boolean', default: false, summary: "Whether an integer that is rounded doesn't fit" },
  },
  outputs: { values: { dtype: { option: 'to' } }, firstUnfit: { dtype: 'int64' } },
  shape({ x }, { valid }) {
    checkValid('convertValues', valid, x);
    return { values: x, firstUnfit: [] };
  },
  // Values that fit every dtype. This package's tests have those that don't.
  examples: (size) => [{ shapes: { valid: [size] }, values: { x: (index: number) => index % 2 } }],
  reference: {
    all(inputs, { to }) {
      const isValid = validityOf(inputs, inputs.x.data.length);
      const filler = to.includes('float') ? Number.NaN : 0;
      return {
        values: Array.from(inputs.x.data, (value, index) => (isValid(index) ? Number(value) : filler)),
        firstUnfit: [-1],
      };
    },
  },
});

/** The last axis has the words of each unscaled value, lowest first. Nulls and `firstUnfit` are as in `convertValues`. */
export const decimalValues = defineKernel(import.meta.url, {
  name: 'decimalValues',
  summary: 'Turns decimals into the nearest doubles, or into exact integers.',
  dtypes: ['int64'],
  inputs: [{ name: 'x' }],
  options: {
    to: { type: 'dtype', values: ['float64', 'int64', 'uint64'], default: 'float64' },
    scale: { type: 'integer', default: 0, min: -76, max: 76, summary: 'The digits after the point' },
    valid: { type: 'buffer', dtype: 'bool' },
  },
  outputs: { values: { dtype: { option: 'to' } }, firstUnfit: { dtype: 'int64' } },
  shape({ x }, { valid }) {
    expectShape(
      'decimalValues x',
      x,
      x.length > 1 && [1, 2, 4].includes(x.at(-1) as number),
      'a last axis of 1, 2 or 4 words',
    );
    checkValid('decimalValues', valid, x);
    return { values: x.slice(0, -1), firstUnfit: [] };
  },
  examples: (size) =>
    [
      [1, 2],
      [1, 0],
      [2, 18],
      [4, 76],
      [4, -76],
    ].map(([words = 1, scale]) => ({
      shapes: { x: [size >> 4, words], valid: [size >> 4] },
      options: { scale },
    })),
  reference: {
    all(inputs, { to, scale }) {
      const words = inputs.x.shape.at(-1) as number;
      const length = inputs.x.data.length / words;
      const isValid = validityOf(inputs, length);
      const values = Array.from({ length }, (_, index) => {
        if (!isValid(index)) return to === 'float64' ? Number.NaN : 0;
        let digits = 0n;
        for (let word = words - 1; word >= 0; word--)
          digits = (digits << 64n) | BigInt.asUintN(64, inputs.x.data[index * words + word] as bigint);
        digits = BigInt.asIntN(64 * words, digits);
        if (to === 'float64') return Number(`${digits}e${-scale}`);
        const power = 10n ** BigInt(Math.abs(scale));
        const whole = scale < 0 ? digits * power : digits / power;
        const fits =
          (scale < 0 || digits % power === 0n) &&
          (to === 'int64' ? BigInt.asIntN : BigInt.asUintN)(64, whole) === whole;
        return fits ? whole : undefined;
      });
      return { values: values.map((value) => value ?? 0), firstUnfit: [values.indexOf(undefined)] };
    },
  },
});
