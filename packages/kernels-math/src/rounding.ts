import { defineKernel, FLOAT_DTYPES, NUMERIC_DTYPES } from '@warpdock/core/extend';
import { binary, unary } from './declare.js';

export const floor = unary('floor', 'Rounds down.', FLOAT_DTYPES, Math.floor);
export const ceil = unary('ceil', 'Rounds up.', FLOAT_DTYPES, Math.ceil);
export const trunc = unary('trunc', 'Rounds towards zero.', FLOAT_DTYPES, Math.trunc);

/** As Math.round, and unlike NumPy, which rounds a half to even. */
export const round = unary(
  'round',
  'Rounds to the nearest whole number, and a half up.',
  FLOAT_DTYPES,
  Math.round,
);

export const sign = unary('sign', 'Gives -1, 0 or 1. NaN and -0 stay as they are.', NUMERIC_DTYPES, (x) =>
  Math.sign(Number(x)),
);

/** As JavaScript's % and NumPy's fmod. */
export const mod = binary(
  'mod',
  'Gives the remainder of a / b, with the sign of a. For integers it is 0 where b is 0.',
  NUMERIC_DTYPES,
  (a, b, dtype) => (b || dtype.includes('float') ? (a as number) % (b as number) : 0),
);

/** The same as `minimum(maximum(x, low), high)`, so NaN propagates. */
export const clip = defineKernel(import.meta.url, {
  name: 'clip',
  summary: 'Holds x between low and high. If they cross, high wins.',
  dtypes: NUMERIC_DTYPES,
  inputs: [
    { name: 'x', kind: 'broadcast' },
    { name: 'low', kind: 'broadcast' },
    { name: 'high', kind: 'broadcast' },
  ],
  outputs: { out: { mayAlias: ['x', 'low', 'high'] } },
  reference: {
    each({ x, low, high }) {
      if (typeof x === 'number') return Math.min(Math.max(x, low as number), high as number);
      if (x > high || low > high) return high;
      return x - (low as bigint) < 0n ? low : x;
    },
  },
});
