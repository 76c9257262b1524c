// JavaScript's arithmetic operators. Integers stay integers wherever their bounds allow.
import type { OperationName } from '../ir/operations.js';
import { constant, type Register, type Type } from '../ir/registers.js';
import {
  FLOAT,
  fitsIn,
  greater,
  INT64,
  type Integer,
  integer,
  join,
  type Kind,
  lesser,
  magnitudeOf,
  numeric,
  SAFE,
  UINT64,
  WIDE,
} from './kinds.js';
import { type Arithmetic, integerType, literal, registerAs, type Scalar, scalar, typeOf } from './scalar.js';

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

/** For operands that aren't both integers. */
export function inFloats(context: Arithmetic, name: OperationName, a: Scalar, b: Scalar): Scalar {
  const kind = join(a.kind, b.kind);
  return scalar(kind, apply(context, name, typeOf(context, kind), a, b));
}

/** The kind of a result that lies among these extremes. */
function resultKind(context: Arithmetic, extremes: readonly bigint[], wraps: boolean): Kind {
  const exact = integer(extremes.reduce(lesser), extremes.reduce(greater), wraps);
  if (fitsIn(exact, INT64) || fitsIn(exact, UINT64)) return exact;
  if (!wraps && !context.keepsIntegers) return WIDE;
  return exact.least >= 0n ? UINT64 : INT64;
}

function ring(name: OperationName, onBounds: (a: bigint, b: bigint) => bigint) {
  return (context: Arithmetic, a: Scalar, b: Scalar): Scalar => {
    const kinds = integersOf(a, b);
    if (!kinds) return inFloats(context, name, a, b);
    const [x, y] = kinds;
    const extremes = [x.least, x.greatest].flatMap((p) => [y.least, y.greatest].map((q) => onBounds(p, q)));
    // Sums of 64-bit data rarely overflow, but products often do, and then the magnitude matters more.
    const kind = resultKind(context, extremes, name !== 'multiply' && (x.wraps || y.wraps));
    // The low bits of a sum or a product depend only on the operands' low bits.
    return scalar(kind, apply(context, name, typeOf(context, kind), a, b));
  };
}

export const add = ring('add', (a, b) => a + b);
export const subtract = ring('subtract', (a, b) => a - b);
export const multiply = ring('multiply', (a, b) => a * b);

export function negate(context: Arithmetic, value: Scalar): Scalar {
  if (numeric(value.kind).name === 'integer') return subtract(context, literal(0), value);
  return scalar(value.kind, apply(context, 'negate', typeOf(context, value.kind), value));
}

export function divide(context: Arithmetic, a: Scalar, b: Scalar): Scalar {
  const [first, second] = [a.kind.name, b.kind.name];
  const quotient = first !== 'float' && second !== 'float' ? ([a, b] as const) : undefined;
  // A wide number may be beyond float32, although the quotient isn't.
  const type = quotient && (first === 'wide' || second === 'wide') ? 'f64' : context.floatType;
  return {
    ...scalar(FLOAT, context.builder.convert(apply(context, 'divide', type, a, b), context.floatType)),
    quotient,
  };
}

export function remainder(context: Arithmetic, a: Scalar, b: Scalar): Scalar {
  const kinds = integersOf(a, b);
  if (!kinds) return inFloats(context, 'remainder', a, b);
  const { builder } = context;
  const [x, y] = kinds;
  const limit = greater(0n, magnitudeOf(y) - 1n);
  const kind = integer(greater(lesser(x.least, 0n), -limit), lesser(greater(x.greatest, 0n), limit));
  // The divisor's sign has no effect, and -1 would overflow the least integer.
  const size = y.least < 0n ? absolute(context, b) : b;
  const type = integerType(x, integer(0n, lesser(magnitudeOf(y), INT64.greatest)));
  const [top, bottom] = [registerAs(context, a, type), registerAs(context, size, type)];
  const result = builder.compute('remainder', top, bottom);
  if (y.least > 0n || y.greatest < 0n) return scalar(kind, result);
  const isZero = builder.compute('equal', bottom, constant(type, 0));
  if (context.keepsIntegers || !fitsIn(kind, SAFE))
    return scalar(kind, builder.select(isZero, constant(type, 0), result));
  return scalar(WIDE, builder.select(isZero, constant('f64', Number.NaN), builder.convert(result, 'f64')));
}

export function absolute(context: Arithmetic, value: Scalar): Scalar {
  const kind = numeric(value.kind);
  if (kind.name !== 'integer') return scalar(kind, apply(context, 'abs', typeOf(context, kind), value));
  if (kind.least >= 0n) return toNumber(context, value);
  const result = integer(0n, lesser(magnitudeOf(kind), INT64.greatest), kind.wraps);
  return scalar(result, apply(context, 'abs', integerType(kind, result), value));
}

/** What unary + does. */
export function toNumber(context: Arithmetic, value: Scalar): Scalar {
  const kind = numeric(value.kind);
  return { ...scalar(kind, registerAs(context, value, typeOf(context, kind))), quotient: value.quotient };
}

export function power(context: Arithmetic, base: Scalar, exponent: Scalar): Scalar {
  // The usual small powers are far quicker as products, and integers stay exact.
  if (exponent.constant === 2 || exponent.constant === 3 || exponent.constant === 4) {
    const square = multiply(context, base, base);
    return exponent.constant === 2
      ? square
      : multiply(context, square, exponent.constant === 3 ? base : square);
  }
  return scalar(FLOAT, apply(context, 'pow', context.floatType, base, exponent));
}
