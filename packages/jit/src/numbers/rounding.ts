// Math.floor, Math.ceil, Math.round and Math.trunc.
import { constant, FALSE, type Register } from '../ir/registers.js';
import { apply, integersOf, toNumber } from './arithmetic.js';
import { fitsIn, greater, INT64, integer, lesser, numeric, SAFE, WIDE } from './kinds.js';
import {
  type Arithmetic,
  integerType,
  precisely,
  registerAs,
  type Scalar,
  scalar,
  typeOf,
} from './scalar.js';

type Rounding = 'floor' | 'ceil' | 'trunc' | 'round';

export function rounded(context: Arithmetic, name: Rounding, value: Scalar): Scalar {
  const { kind, quotient } = value;
  if (numeric(kind).name === 'integer') return toNumber(context, value);
  if (!quotient) return scalar(kind, apply(context, name, typeOf(context, kind), value));
  return (
    roundedQuotient(context, name, ...quotient) ??
    scalar(WIDE, apply(context, name, 'f64', precisely(context, value)))
  );
}

/** By integer division, which is quick and is exact for all 64 bits. It is undefined where float64 is better. */
function roundedQuotient(context: Arithmetic, name: Rounding, a: Scalar, b: Scalar): Scalar | undefined {
  const [x, y] = integersOf(a, b) ?? [];
  if (!x || !y) return undefined;
  // Only float64 can give the Infinity of a division by zero, but a 64-bit result couldn't hold that anyway.
  const isPositive = y.least > 0n;
  if (!isPositive && (fitsIn(x, SAFE) || !context.keepsIntegers)) return undefined;

  const { builder } = context;
  const type = integerType(x, y);
  const [zero, one] = [constant(type, 0), constant(type, 1)];
  const [top, given] = [registerAs(context, a, type), registerAs(context, b, type)];
  const isZero = isPositive ? FALSE : builder.compute('equal', given, zero);
  const bottom = builder.select(isZero, one, given);
  let result = builder.select(isZero, zero, builder.compute('divide', top, bottom));
  const kind = y.least < 0n ? INT64 : integer(lesser(x.least, 0n), greater(x.greatest, 0n), x.wraps);
  if (name === 'trunc' || (name === 'floor' && kind.least >= 0n)) return scalar(kind, result);

  // The fraction that truncation dropped is rest / size, which is negative if the quotient is.
  const flip = y.least < 0n ? builder.compute('less', bottom, zero) : FALSE;
  const withSign = (value: Register): Register =>
    builder.select(flip, builder.compute('subtract', zero, value), value);
  const [rest, size] = [withSign(builder.compute('remainder', top, bottom)), withSign(bottom)];
  const [isBelow, isAbove] = [builder.compute('less', rest, zero), builder.compute('less', zero, rest)];
  const [goesDown, goesUp] = {
    floor: [isBelow, FALSE] as const,
    ceil: [FALSE, isAbove] as const,
    // Halves go up.
    round: [
      builder.and(
        isBelow,
        builder.compute('less', builder.compute('add', size, rest), builder.compute('subtract', zero, rest)),
      ),
      builder.and(isAbove, builder.compute('lessOrEqual', builder.compute('subtract', size, rest), rest)),
    ] as const,
  }[name];
  result = builder.compute('add', result, builder.convert(goesUp, type));
  return scalar(kind, builder.compute('subtract', result, builder.convert(goesDown, type)));
}
