// JavaScript's comparisons, and what they prove about an integer's bounds.
import { constant, type Register } from '../ir/registers.js';
import { apply, integersOf } from './arithmetic.js';
import { fitsIn, greater, INT64, type Integer, join, lesser } from './kinds.js';
import {
  type Arithmetic,
  type Bound,
  boolean,
  integerType,
  precisely,
  registerAs,
  type Scalar,
  typeOf,
} from './scalar.js';

type Comparison = 'less' | 'lessOrEqual' | 'equal' | 'notEqual';

export function compare(context: Arithmetic, name: Comparison, a: Scalar, b: Scalar): Scalar {
  const kinds = integersOf(a, b);
  if (!kinds) {
    // `i < n / 2` must be exact, even where floats are float32.
    const hasInteger = a.kind.name !== 'float' || b.kind.name !== 'float';
    const [first, second] = hasInteger ? [precisely(context, a), precisely(context, b)] : [a, b];
    return boolean(apply(context, name, typeOf(context, join(first.kind, second.kind)), first, second));
  }
  const result = boolean(compareIntegers(context, name, a, b, kinds));
  if (name === 'equal' || name === 'notEqual') return result;
  const gap = name === 'less' ? 1n : 0n;
  return { ...result, whenTrue: ordered(a, b, gap), whenFalse: ordered(b, a, 1n - gap) };
}

function compareIntegers(
  context: Arithmetic,
  name: Comparison,
  a: Scalar,
  b: Scalar,
  kinds: [Integer, Integer],
): Register {
  const type = integerType(...kinds);
  if (type !== 's64' || kinds.every((kind) => fitsIn(kind, INT64))) return apply(context, name, type, a, b);
  // One is a uint64 and the other may be negative, which no single type can compare.
  const { builder } = context;
  const isFirstSigned = kinds[0].least < 0n;
  const isNegative = builder.compute(
    'less',
    registerAs(context, isFirstSigned ? a : b, 's64'),
    constant('s64', 0),
  );
  const ifNegative = name === 'notEqual' || (name !== 'equal' && isFirstSigned);
  return builder.select(isNegative, constant('pred', Number(ifNegative)), apply(context, name, 'u64', a, b));
}

/** The bounds that hold if `low + gap <= high`. */
function ordered(low: Scalar, high: Scalar, gap: bigint): Bound[] {
  const [a, b] = [low.kind, high.kind];
  if (a.name !== 'integer' || b.name !== 'integer') return [];
  return [
    [low.register, { ...a, greatest: greater(a.least, lesser(a.greatest, b.greatest - gap)) }],
    [high.register, { ...b, least: lesser(b.greatest, greater(b.least, a.least + gap)) }],
  ];
}
