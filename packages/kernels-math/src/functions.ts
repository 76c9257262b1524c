// The last number of each is its error in units in the last place, to which the conformance suite holds it.
import { FLOAT_DTYPES } from '@warpdock/core/extend';
import { binary, unary } from './declare.js';
import { errorFunction } from './error-function.js';

export const sqrt = unary('sqrt', 'Gives the square root.', FLOAT_DTYPES, Math.sqrt);
export const exp = unary('exp', 'Gives e to the power of x.', FLOAT_DTYPES, Math.exp, 2);
export const log = unary('log', 'Gives the natural logarithm.', FLOAT_DTYPES, Math.log, 2);
export const sin = unary('sin', 'Gives the sine, of radians.', FLOAT_DTYPES, Math.sin, 2);
export const cos = unary('cos', 'Gives the cosine, of radians.', FLOAT_DTYPES, Math.cos, 2);
export const tanh = unary('tanh', 'Gives the hyperbolic tangent.', FLOAT_DTYPES, Math.tanh, 3);
export const tan = unary('tan', 'Gives the tangent, of radians.', FLOAT_DTYPES, Math.tan, 4);
export const asin = unary('asin', 'Gives the arcsine, in radians.', FLOAT_DTYPES, Math.asin, 2);
export const acos = unary('acos', 'Gives the arccosine, in radians.', FLOAT_DTYPES, Math.acos, 2);
export const atan = unary('atan', 'Gives the arctangent, in radians.', FLOAT_DTYPES, Math.atan, 2);
export const log1p = unary('log1p', 'Gives log(1 + x), precisely near 0.', FLOAT_DTYPES, Math.log1p, 2);
export const expm1 = unary('expm1', 'Gives exp(x) - 1, precisely near 0.', FLOAT_DTYPES, Math.expm1, 2);
export const erf = unary('erf', 'Gives the error function.', FLOAT_DTYPES, errorFunction, 3);

export const atan2 = binary(
  'atan2',
  'Gives the angle of the point (b, a), in radians.',
  FLOAT_DTYPES,
  Math.atan2,
  3,
);

/** As Math.pow, so 1 to the power of NaN or an infinity is NaN. */
export const pow = binary('pow', 'Gives a to the power of b.', FLOAT_DTYPES, Math.pow, 4);
