// JavaScript's comparisons, which never round an integer, and what they prove about an integer's bounds.
import { constant, type Register } from '../ir/registers.js';
import { apply, integersOf } from './arithmetic.js';
import { fitsIn, greater, hull, INT32, INT64, type Integer, lesser, needsSign, UINT32 } from './kinds.js';
import {
  type Arithmetic,
  type Bound,
  boolean,
  integerType,
  isExactIn,
  isNegative,
  registerAs,
  type Scalar,
  unwrappedTypeOf,
} from './scalar.js';

type Comparison = 'less' | 'lessOrEqual' | 'equal' | 'notEqual';

export function compare(context: Arithmetic, name: Comparison, a: Scalar, b: Scalar): Scalar {
  const kinds = integersOf(a, b);
  if (!kinds) return boolean(compareWithFloat(context, name, a, b));
  const result = boolean(compareIntegers(context, name, a, b, hull(...kinds)));
  if (a.unwrapped || b.unwrapped) {
    const type = unwrappedTypeOf(context);
    const isTie = apply(context, 'equal', type, a, b);
    return boolean(context.builder.select(isTie, result.register, apply(context, name, type, a, b)));
  }
  if (name === 'equal' || name === 'notEqual') return result;
  const gap = name === 'less' ? 1n : 0n;
  return { ...result, whenTrue: ordered(a, b, gap), whenFalse: ordered(b, a, 1n - gap) };
}

function compareIntegers(
  context: Arithmetic,
  name: Comparison,
  a: Scalar,
  b: Scalar,
  both: Integer,
): Register {
  if (fitsIn(both, UINT32) && !fitsIn(both, INT32)) {
    // uint32 is held in 64 bits, but 32 are enough to compare it.
    if (name === 'lessOrEqual') return context.builder.not(apply(context, 'isWithin', 's32', b, a));
    return apply(context, name === 'less' ? 'isWithin' : name, 's32', a, b);
  }
  if (!needsSign(both)) return apply(context, name, integerType(both), a, b);
  // No single type holds both. Where their signs agree, their bits are in the same order as they are.
  const { builder } = context;
  const isFirstNegative = isNegative(context, a);
  const ifSignsDiffer = name.startsWith('less')
    ? isFirstNegative
    : constant('pred', Number(name === 'notEqual'));
  const signsDiffer = builder.differ(isFirstNegative, isNegative(context, b));
  return builder.select(signsDiffer, ifSignsDiffer, apply(context, name, 'u64', a, b));
}

/** Rounding keeps the order of two numbers unless it makes them equal. Then the float is whole, and they are compared again. */
function compareWithFloat(context: Arithmetic, name: Comparison, a: Scalar, b: Scalar): Register {
  const { builder, settings } = context;
  const inFloats = apply(context, name, settings.floatType, a, b);
  const whole = [a, b].find(
    (value) => value.kind.name === 'integer' && !isExactIn(settings.floatType, value),
  );
  if (!whole) return inFloats;
  const float = registerAs(context, whole === a ? b : a, settings.floatType);
  const excess = excessOver(context, whole, float);
  const zero = constant(excess.type, 0);
  const inIntegers = whole === a ? builder.compute(name, excess, zero) : builder.compute(name, zero, excess);
  return builder.select(apply(context, 'equal', settings.floatType, a, b), inIntegers, inFloats);
}

/** A number with the sign of `value - float`, for the float that an integer rounds to. */
function excessOver(context: Arithmetic, value: Scalar, float: Register): Register {
  const { builder } = context;
  const kind = value.kind as Integer;
  const signed = fitsIn(kind, INT32) ? 's32' : 's64';
  const back = fitsIn(kind, INT64)
    ? builder.convert(float, signed)
    : builder.select(
        isNegative(context, value),
        builder.convert(float, signed),
        builder.convert(builder.convert(float, 'u64'), signed),
      );
  // The greatest integers of a type round up to a float that the type doesn't hold.
  const end = fitsIn(kind, INT32) ? 2 ** 31 : fitsIn(kind, INT64) ? 2 ** 63 : 2 ** 64;
  const isBeyond = builder.compute('equal', float, constant(float.type, end));
  const difference = builder.compute('subtract', registerAs(context, value, signed), back);
  return builder.select(isBeyond, constant(signed, -1), difference);
}

/** In place of the bounds for an outcome that the operands' ranges rule out. */
export const IMPOSSIBLE: readonly Bound[] = [];

/** The bounds that hold if `low + gap <= high`. */
function ordered(low: Scalar, high: Scalar, gap: bigint): readonly Bound[] {
  const [a, b] = [low.kind, high.kind];
  if (a.name !== 'integer' || b.name !== 'integer') return [];
  if (a.least + gap > b.greatest) return IMPOSSIBLE;
  return [
    [low.register, { ...a, greatest: greater(a.least, lesser(a.greatest, b.greatest - gap)) }],
    [high.register, { ...b, least: lesser(b.greatest, greater(b.least, a.least + gap)) }],
  ];
}
