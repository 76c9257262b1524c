import { FLOAT_DTYPES, NUMERIC_DTYPES } from '@warpdock/core/extend';
import { binary, unary } from './declare.js';

export const subtract = binary(
  'subtract',
  'Gives a - b.',
  NUMERIC_DTYPES,
  (a, b) => (a as number) - (b as number),
);

export const multiply = binary('multiply', 'Gives a × b.', NUMERIC_DTYPES, (a, b, dtype) =>
  dtype.includes('float') ? Number(a) * Number(b) : BigInt(a) * BigInt(b),
);

export const divide = binary('divide', 'Gives a / b.', FLOAT_DTYPES, (a, b) => a / b);

/** As Math.min: NaN propagates, and -0 is less than 0. */
export const minimum = binary('minimum', 'Gives the lesser of a and b.', NUMERIC_DTYPES, (a, b) =>
  typeof a === 'number' ? Math.min(a, b as number) : a - (b as bigint) < 0n ? a : b,
);

/** As Math.max: NaN propagates, and 0 is greater than -0. */
export const maximum = binary('maximum', 'Gives the greater of a and b.', NUMERIC_DTYPES, (a, b) =>
  typeof a === 'number' ? Math.max(a, b as number) : a - (b as bigint) > 0n ? a : b,
);

export const negate = unary('negate', 'Gives -x.', NUMERIC_DTYPES, (x) => -x);

/** The least signed integer stays as it is, since its magnitude wraps. */
export const abs = unary('abs', 'Gives the magnitude of x.', NUMERIC_DTYPES, (x) =>
  typeof x === 'number' ? Math.abs(x) : x < 0 ? -x : x,
);
