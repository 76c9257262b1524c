// The bit operators and conversions of bigints, wrapped to 64 bits.
import { constant, FALSE, type Register } from '../ir/registers.js';
import { boundsOf, magnitude, subtract, toNumber } from './arithmetic.js';
import { type Logic, logic, logicBounds, type Shift } from './bits.js';
import { select } from './choice.js';
import { rounded } from './division.js';
import {
  FLOAT,
  fitsIn,
  greater,
  INT64,
  INT65,
  type Integer,
  integer,
  lesser,
  needsSign,
  SAFE,
  UINT64,
  wrapped,
} from './kinds.js';
import {
  type Arithmetic,
  fromBits,
  isNegative,
  literal,
  lowBitsOf,
  registerAs,
  type Scalar,
  scalar,
} from './scalar.js';

type Bigint = Scalar & { readonly kind: Integer };

/** What BigInt(value) gives. Where JavaScript would throw, a float is truncated and clamped, and NaN gives 0. */
export function toBigint(context: Arithmetic, given: Scalar): Bigint {
  const value = toNumber(context, given.quotient ? rounded(context, 'trunc', given) : lowBitsOf(given));
  const { kind, register, exact } = value;
  if (kind.name === 'integer') {
    const known = value.constant === undefined ? value : literal(BigInt(value.constant));
    return { ...known, kind: { ...kind, isBigint: true }, onHost: undefined };
  }
  if (Number.isInteger(value.constant)) return toBigint(context, literal(BigInt(value.constant as number)));
  const truncated = scalar(INT64, context.builder.convert(register, 's64'));
  return (exact ? select(context, exact.holds, exact.integer, truncated) : truncated) as Bigint;
}

/** What Number(value) gives. */
export function fromBigint(context: Arithmetic, given: Scalar): Scalar {
  const value = toNumber(context, given);
  const { kind } = value;
  if (kind.name !== 'integer' || !kind.isBigint) return value;
  if (fitsIn(kind, SAFE)) return { ...value, kind: { ...kind, isBigint: false } };
  const register = registerAs(context, value, context.settings.floatType);
  return { ...scalar(FLOAT, register), whole: SAFE };
}

export function bigintBitwise(context: Arithmetic, name: Logic, first: Scalar, second: Scalar): Scalar {
  const { builder } = context;
  const [a, b] = [toBigint(context, first), toBigint(context, second)];
  const isSigned = fitsIn(a.kind, INT64) && fitsIn(b.kind, INT64);
  const kind = { ...(logicBounds(name, a.kind, b.kind) ?? (isSigned ? INT64 : INT65)), isBigint: true };
  const bits = logic(context, name, registerAs(context, a, 's64'), registerAs(context, b, 's64'));
  return fromBits(context, kind, bits, () =>
    builder[name === 'xor' ? 'differ' : name](isNegative(context, a), isNegative(context, b)),
  );
}

/** `>>>`, which bigints lack, takes the 64 bits as unsigned. A negative count shifts the other way. */
export function bigintShift(context: Arithmetic, name: Shift, first: Scalar, second: Scalar): Scalar {
  const count = toBigint(context, second);
  const given = toBigint(context, first);
  const value = name === 'shiftRightUnsigned' && given.kind.least < 0n ? asUnsigned(context, given) : given;
  const [forwards, backwards] = name === 'shiftLeft' ? [shiftLeft, shiftRight] : [shiftRight, shiftLeft];
  const size = magnitude(context, count) as Bigint;
  if (count.kind.least >= 0n) return forwards(context, value, size);
  return select(
    context,
    isNegative(context, count),
    backwards(context, value, size),
    forwards(context, value, size),
  );
}

function asUnsigned(context: Arithmetic, value: Scalar): Bigint {
  return scalar(UINT64, registerAs(context, value, 'u64')) as Bigint;
}

/** Applies a shift by at most 63, and says where the count was more. */
function shiftBits(context: Arithmetic, name: Shift, value: Scalar, count: Bigint): [Register, Register] {
  const { builder } = context;
  const isBeyond =
    count.kind.greatest < 64n
      ? FALSE
      : builder.compute('less', constant('u64', 63), registerAs(context, count, 'u64'));
  const steps = builder.select(isBeyond, constant('s32', 63), registerAs(context, count, 's32'));
  return [builder.compute(name, registerAs(context, value, 's64'), steps), isBeyond];
}

function withZerosShiftedIn(context: Arithmetic, name: Shift, value: Scalar, count: Bigint): Register {
  const [bits, isBeyond] = shiftBits(context, name, value, count);
  return context.builder.select(isBeyond, constant('s64', 0), bits);
}

function shiftLeft(context: Arithmetic, value: Bigint, count: Bigint): Scalar {
  const exact = boundsOf(value.kind, count.kind, (a, b) => a << lesser(b, 64n));
  const bits = withZerosShiftedIn(context, 'shiftLeft', value, count);
  return fromBits(context, wrapped(exact, value.kind), bits, () => isNegative(context, value));
}

function shiftRight(context: Arithmetic, value: Bigint, count: Bigint): Scalar {
  const kind = boundsOf(value.kind, count.kind, (a, b) => a >> lesser(b, 64n));
  const [signed] = shiftBits(context, 'shiftRight', value, count);
  const unsigned = withZerosShiftedIn(context, 'shiftRightUnsigned', value, count);
  const isBelowZero = isNegative(context, value);
  const isAlwaysSigned = value.kind.least < 0n && !needsSign(value.kind);
  const bits = isAlwaysSigned ? signed : context.builder.select(isBelowZero, signed, unsigned);
  return fromBits(context, kind, bits, () => isBelowZero);
}

/** BigInt.asIntN and BigInt.asUintN. */
export function lowBits(context: Arithmetic, isSigned: boolean, width: Scalar, given: Scalar): Scalar {
  const spare = subtract(context, literal(64), toBigint(context, width));
  const { least, greatest } = spare.kind as Integer;
  const count = {
    ...select(context, isNegative(context, spare), literal(0), spare),
    kind: integer(greater(least, 0n), greater(greatest, 0n), true),
  };
  const top = withZerosShiftedIn(context, 'shiftLeft', toBigint(context, given), count);
  const value = isSigned ? (scalar(INT64, top) as Bigint) : asUnsigned(context, scalar(INT64, top));
  return shiftRight(context, value, count);
}
