// Quotients, remainders and rounding. A rounded quotient of integers is computed by integer division, which is quick
// and is exact for all 64 bits.
import { constant, FALSE, type Register } from '../ir/registers.js';
import { inFloats, integersOf, magnitude, toNumber } from './arithmetic.js';
import { select } from './choice.js';
import {
  fitsIn,
  greater,
  INT64,
  type Integer,
  integer,
  lesser,
  magnitudeOf,
  UINT32,
  wrapped,
} from './kinds.js';
import {
  type Arithmetic,
  fromBits,
  integerType,
  isLong,
  isNegative,
  literal,
  registerAs,
  type Scalar,
} from './scalar.js';

type Rounding = 'floor' | 'ceil' | 'trunc' | 'round';

export function divide(context: Arithmetic, a: Scalar, b: Scalar): Scalar {
  const kinds = integersOf(a, b);
  if (kinds && context.settings.hasBigints && kinds.every(({ isBigint }) => isBigint))
    return roundedQuotient(context, 'trunc', a, b, kinds);
  return { ...inFloats(context, 'divide', a, b), quotient: kinds && [a, b] };
}

/** Truncating division, by the divisor's magnitude. */
interface Division {
  readonly quotient: Register;
  readonly rest: Register;
  readonly size: Register;
  /** Where it is true, the dividend was negated, since no one type holds both operands. */
  readonly wasNegated: Register;
  readonly isByZero: Register;
}

function divideIntegers(context: Arithmetic, a: Scalar, b: Scalar, [x, y]: [Integer, Integer]): Division {
  const { builder } = context;
  const divisor = magnitude(context, b);
  const sizes = divisor.kind as Integer;
  const isDirect = x.least >= 0n || (fitsIn(x, INT64) && fitsIn(sizes, INT64));
  const type = isDirect ? integerType(x, sizes) : 'u64';
  const top = registerAs(context, isDirect ? a : magnitude(context, a), type);
  const size = registerAs(context, divisor, type);
  // A hash is often such a dividend, and a card divides 32 bits several times as quickly as 64.
  const isUint32 = type === 's64' && fitsIn(x, UINT32) && fitsIn(sizes, UINT32);
  const isNatural = x.least >= 0n && type === 's32';
  const shift = isNatural ? Math.log2(Number(size.constant)) : Number.NaN;
  const divided = (name: 'divide' | 'remainder'): Register => {
    // Threads mostly find their places in this way, and neither back end knows that the dividend has no sign.
    if (Number.isInteger(shift)) {
      return name === 'divide'
        ? builder.compute('shiftRightUnsigned', top, constant('s32', shift))
        : builder.compute('and', top, constant('s32', 2 ** shift - 1));
    }
    if (isNatural) return builder.compute(`${name}Unsigned`, top, size);
    if (!isUint32) return builder.compute(name, top, size);
    return builder.compute(
      'zeroExtend',
      builder.compute(`${name}Unsigned`, builder.convert(top, 's32'), builder.convert(size, 's32')),
    );
  };
  return {
    quotient: divided('divide'),
    rest: divided('remainder'),
    size,
    wasNegated: isDirect ? FALSE : isNegative(context, a),
    isByZero: y.least > 0n || y.greatest < 0n ? FALSE : builder.compute('equal', size, constant(type, 0)),
  };
}

function negatedIf({ builder }: Arithmetic, condition: Register, value: Register): Register {
  return builder.select(condition, builder.compute('subtract', constant(value.type, 0), value), value);
}

export function remainder(context: Arithmetic, a: Scalar, b: Scalar): Scalar {
  // A bigint such as 2n ** 64n leaves every integer as it is.
  if (typeof b.constant === 'bigint' && b.kind.name === 'float' && a.kind.name !== 'float')
    return toNumber(context, a);
  const kinds = integersOf(a, b);
  if (!kinds) return inFloats(context, 'remainder', a, b);
  const [x, y] = kinds;
  const limit = greater(0n, magnitudeOf(y) - 1n);
  const kind = integer(
    greater(lesser(x.least, 0n), -limit),
    lesser(greater(x.greatest, 0n), limit),
    x.isBigint || y.isBigint,
  );
  const { rest, wasNegated, isByZero } = divideIntegers(context, a, b, kinds);
  const result = fromBits(context, kind, negatedIf(context, wasNegated, rest), () => wasNegated);
  return isByZero === FALSE ? result : select(context, isByZero, literal(Number.NaN), result);
}

export function rounded(context: Arithmetic, name: Rounding, value: Scalar): Scalar {
  if (value.kind.name !== 'float') return toNumber(context, value);
  const { quotient } = value;
  const kinds = quotient && integersOf(...quotient);
  if (!kinds) return { ...inFloats(context, name, value), isRounded: true, whole: value.whole };
  const [x, y] = kinds;
  // A division by zero gives a float anyway, and float64 is exact for all but long integers.
  if (y.least > 0n || isLong(context, x) || isLong(context, y))
    return roundedQuotient(context, name, ...quotient, kinds);
  return { ...inFloats(context, name, value), isRounded: true, whole: quotientBounds(x, y, name) };
}

function quotientBounds(x: Integer, y: Integer, name: Rounding): Integer {
  const isBigint = x.isBigint || y.isBigint;
  if (y.least < 0n) return wrapped(integer(-magnitudeOf(x), magnitudeOf(x), isBigint), x);
  const step = greater(y.least, 1n);
  const awayFromZero = (size: bigint, isAway: boolean): bigint =>
    (greater(size, 0n) + (isAway ? step - 1n : 0n)) / step;
  return integer(
    -awayFromZero(-x.least, name === 'floor' || name === 'round'),
    awayFromZero(x.greatest, name === 'ceil' || name === 'round'),
    isBigint,
  );
}

function roundedQuotient(
  context: Arithmetic,
  name: Rounding,
  a: Scalar,
  b: Scalar,
  kinds: [Integer, Integer],
): Scalar {
  const { builder } = context;
  const { quotient, rest, size, wasNegated, isByZero } = divideIntegers(context, a, b, kinds);
  const kind = quotientBounds(...kinds, name);
  const isBelowZero = builder.differ(isNegative(context, a), isNegative(context, b));

  // Truncation went towards zero, and dropped a fraction of size dropped / size.
  const dropped = negatedIf(context, builder.differ(isNegative(context, a), wasNegated), rest);
  const isInexact = builder.convert(dropped, 'pred');
  const other = builder.compute('subtract', size, dropped);
  const goesAway = {
    trunc: FALSE,
    floor: builder.and(isBelowZero, isInexact),
    ceil: builder.and(builder.not(isBelowZero), isInexact),
    // Halves go up.
    round: builder.select(
      isBelowZero,
      builder.compute('less', other, dropped),
      builder.compute('lessOrEqual', other, dropped),
    ),
  }[name];

  // The result may need more bits than the operands, as the least int32 divided by -1 does.
  const type = integerType(kind) === 's32' ? quotient.type : 's64';
  const flips = builder.differ(wasNegated, isNegative(context, b));
  let bits = negatedIf(context, flips, builder.convert(quotient, type));
  if (goesAway !== FALSE)
    bits = builder.compute('add', bits, negatedIf(context, isBelowZero, builder.convert(goesAway, type)));
  const result = fromBits(context, kind, bits, () => isBelowZero);
  if (isByZero === FALSE) return result;
  return select(context, isByZero, inFloats(context, 'multiply', a, literal(Infinity)), result);
}
