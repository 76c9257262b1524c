// The last number of each is its error in units in the last place, to which the conformance suite holds it.
import { FLOAT_DTYPES } from '@warpdock/core/extend';
import { binary, unary } from './declare.js';

export const sqrt = unary('sqrt', 'Gives the square root.', FLOAT_DTYPES, Math.sqrt);
export const exp = unary('exp', 'Gives e to the power of x.', FLOAT_DTYPES, Math.exp, 2);
export const log = unary('log', 'Gives the natural logarithm.', FLOAT_DTYPES, Math.log, 2);
export const sin = unary('sin', 'Gives the sine, of radians.', FLOAT_DTYPES, Math.sin, 2);
export const cos = unary('cos', 'Gives the cosine, of radians.', FLOAT_DTYPES, Math.cos, 2);
export const tanh = unary('tanh', 'Gives the hyperbolic tangent.', FLOAT_DTYPES, Math.tanh, 3);

/** As Math.pow, so 1 to the power of NaN or an infinity is NaN. */
export const pow = binary('pow', 'Gives a to the power of b.', FLOAT_DTYPES, Math.pow, 4);
