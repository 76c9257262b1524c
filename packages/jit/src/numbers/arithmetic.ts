// Sums, products and powers. Integers stay integers wherever their bounds allow.
import type { OperationName } from '../ir/operations.js';
import { constant, type Register, type Type } from '../ir/registers.js';
import {
  FLOAT,
  greater,
  INT64,
  type Integer,
  integer,
  lesser,
  magnitudeOf,
  needsSign,
  numeric,
  UINT64,
  wrapped,
} from './kinds.js';
import { LARGE } from './origin.js';
import {
  type Arithmetic,
  fromBits,
  integerType,
  isNegative,
  literal,
  lowBitsOf,
  registerAs,
  type Scalar,
  scalar,
  unwrappedTypeOf,
} from './scalar.js';

/** Converts the operands to `type`, and applies an operation. */
export function apply(
  context: Arithmetic,
  name: OperationName,
  type: Type,
  ...operands: readonly Scalar[]
): Register {
  const registers = operands.map((operand) => registerAs(context, operand, type));
  return context.builder.compute(name, ...(registers as [Register]));
}

/** Both kinds, if both are integers or booleans. */
export function integersOf(a: Scalar, b: Scalar): [Integer, Integer] | undefined {
  const [first, second] = [numeric(a.kind), numeric(b.kind)];
  return first.name === 'integer' && second.name === 'integer' ? [first, second] : undefined;
}

export function inFloats(context: Arithmetic, name: OperationName, ...operands: readonly Scalar[]): Scalar {
  return scalar(FLOAT, apply(context, name, context.settings.floatType, ...operands));
}

/** The bounds of an operation that is greatest and least at the bounds of its operands. */
export function boundsOf(x: Integer, y: Integer, operation: (a: bigint, b: bigint) => bigint): Integer {
  const extremes = [x.least, x.greatest].flatMap((a) => [y.least, y.greatest].map((b) => operation(a, b)));
  return integer(extremes.reduce(lesser), extremes.reduce(greater), x.isBigint || y.isBigint);
}

/** Repeats an operation in floats. Unless that shows that the integer has wrapped, the integer is more exact. */
function withMagnitude(
  context: Arithmetic,
  result: Scalar,
  name: OperationName,
  ...operands: Scalar[]
): Scalar {
  const { builder } = context;
  const type = unwrappedTypeOf(context);
  const [estimate, own] = [apply(context, name, type, ...operands), registerAs(context, result, type)];
  const error = builder.compute('abs', builder.compute('subtract', own, estimate));
  const isNear = builder.compute('less', error, constant(type, 2 ** 62));
  return { ...result, unwrapped: builder.select(isNear, own, estimate) };
}

function ring(name: OperationName, onBounds: (a: bigint, b: bigint) => bigint) {
  return (context: Arithmetic, first: Scalar, second: Scalar): Scalar => {
    const [a, b] = [lowBitsOf(first), lowBitsOf(second)];
    const kinds = integersOf(a, b);
    const exact = kinds && boundsOf(...kinds, onBounds);
    const wraps = exact?.isBigint || context.settings.keepsIntegers;
    if (!exact || (needsSign(exact) && !wraps)) {
      const isRounded = [first, second].every((value) => value.kind.name !== 'float' || value.isRounded);
      return { ...inFloats(context, name, first, second), isRounded };
    }
    const kind = wrapped(exact, ...kinds);
    // The low bits of a sum or a product depend only on the operands' low bits. If the top one is set, the result is
    // either negative or huge, and even a rough result tells which.
    const result = fromBits(context, kind, apply(context, name, integerType(kind), a, b), () =>
      context.builder.compute('less', apply(context, name, 'f32', a, b), constant('f32', 2 ** 62)),
    );
    // A function that is written for numbers expects a sum of squares to stay large, and not to wrap.
    const { hasBigints, keepsIntegers } = context.settings;
    const mayOverflow = name === 'multiply' && needsSign(exact) && !hasBigints && !keepsIntegers;
    return mayOverflow || a.unwrapped || b.unwrapped ? withMagnitude(context, result, name, a, b) : result;
  };
}

export const add = ring('add', (a, b) => a + b);
export const subtract = ring('subtract', (a, b) => a - b);
export const multiply = ring('multiply', (a, b) => a * b);

export function negate(context: Arithmetic, value: Scalar): Scalar {
  if (value.kind.name === 'float') return inFloats(context, 'negate', value);
  return subtract(context, literal(0), value);
}

/** An integer's absolute value. That of the least int64 is a uint64. */
export function magnitude(context: Arithmetic, value: Scalar): Scalar {
  const kind = numeric(value.kind) as Integer;
  if (kind.least >= 0n) return toNumber(context, value);
  const { builder } = context;
  const result = integer(greater(0n, -kind.greatest), magnitudeOf(kind), kind.isBigint);
  const bits = registerAs(context, value, integerType(result) === 's32' ? 's32' : 's64');
  const size = builder.select(isNegative(context, value), builder.compute('negate', bits), bits);
  return scalar(result, builder.convert(size, integerType(result)));
}

export function absolute(context: Arithmetic, value: Scalar): Scalar {
  const kind = numeric(value.kind);
  if (kind.name !== 'integer') return { ...inFloats(context, 'abs', value), isRounded: value.isRounded };
  if (value.unwrapped) {
    const unwrapped = context.builder.compute('abs', value.unwrapped);
    return { ...absolute(context, { ...value, unwrapped: undefined }), unwrapped };
  }
  if (kind.least >= 0n || needsSign(kind)) return magnitude(context, value);
  const result = integer(0n, lesser(magnitudeOf(kind), INT64.greatest), kind.isBigint);
  return scalar(result, apply(context, 'abs', integerType(kind, result), value));
}

/** What unary + does. */
export function toNumber(context: Arithmetic, value: Scalar): Scalar {
  if (value.kind.name === 'boolean') return scalar(numeric(value.kind), registerAs(context, value, 's32'));
  return { ...value, present: undefined, unchecked: undefined };
}

export function power(context: Arithmetic, base: Scalar, exponent: Scalar): Scalar {
  const times = Number(exponent.constant);
  const [x, y] = integersOf(base, exponent) ?? [];
  if (context.settings.hasBigints && y?.isBigint)
    return bigintPower(context, base, exponent, (x as Integer).least >= 0n);
  if (times !== 2 && times !== 3 && times !== 4) return inFloats(context, 'pow', base, exponent);
  // The usual small powers are far quicker as products, and integers stay exact.
  const square = multiply(context, base, base);
  const result = times === 2 ? square : multiply(context, square, times === 3 ? base : square);
  return x && result.kind.name === 'float' ? { ...result, origin: LARGE } : result;
}

function bigintPower(context: Arithmetic, base: Scalar, exponent: Scalar, isUnsigned: boolean): Scalar {
  const kind = isUnsigned ? UINT64 : INT64;
  return scalar(
    kind,
    context.builder.convert(apply(context, 'pow', 's64', base, exponent), integerType(kind)),
  );
}
