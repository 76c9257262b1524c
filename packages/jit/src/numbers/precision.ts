// Which float type each step is computed in, where a call's floats are float32.
//
// A step that has a float32 element as an operand is float32. Any other step is compiled twice, as float32 and as
// float64, and its origin tells each later use which to take. So a formula of constants, positions and small arguments
// that ends up in an element needs no float64, and integer data is never rounded on its own.
import { losesInFloat32 } from './choice.js';
import { DATA, DATA32, FLOAT32, LARGE, type Origin, originOfSmall, stepsNeedFloat64 } from './origin.js';
import {
  type Arithmetic,
  forStep,
  isElement,
  isExactIn,
  originOf,
  precisely,
  type Scalar,
} from './scalar.js';

export type Compile = (context: Arithmetic, ...operands: Scalar[]) => Scalar;

/**
 * How a step responds to a small error in its operands.
 * - `basic` is correctly rounded, as a sum is, and `smooth` is any other continuous function.
 * - `step` is a float that jumps, as Math.floor does.
 * - `test` gives an integer or a boolean, and looks at each operand alone.
 * - `comparison` compares two numbers.
 * - `choice` gives one of its operands, in all of its forms.
 */
export type Nature = 'basic' | 'smooth' | 'step' | 'test' | 'comparison' | 'choice';

export function inFloat64({ builder, host, settings }: Arithmetic): Arithmetic {
  return { builder, host, settings: { ...settings, floatType: 'f64' } };
}

export function originOfAll(context: Arithmetic, operands: readonly Scalar[]): Origin {
  return operands.reduce((origin, operand) => origin | originOf(context, operand), 0);
}

export function compileStep(
  context: Arithmetic,
  nature: Nature,
  compile: Compile,
  operands: readonly Scalar[],
): Scalar {
  const origin = originOfAll(context, operands);
  if (context.settings.floatType === 'f64' || nature === 'choice')
    return from(context, origin, compile(context, ...operands));
  if (nature === 'comparison') {
    return comparesInFloat64(context, operands)
      ? compile(inFloat64(context), ...operands.map(precisely))
      : compile(context, ...operands);
  }
  if (nature === 'test') {
    const taken = operands.map(forStep);
    const isNarrow = taken.some(({ register }) => register.type === 'f32');
    return from(context, origin | (isNarrow ? FLOAT32 : 0), compile(inFloat64(context), ...taken));
  }
  if (!operands.some((operand) => isElement(context, operand)))
    return inBothTypes(context, nature, compile, operands, origin);
  const result = compile(context, ...operands);
  // A rounded element counts as an integer when it meets integer data.
  if (nature !== 'step' || !result.isRounded) return result;
  return { ...result, origin: FLOAT32, precise: context.builder.convert(result.register, 'f64') };
}

function from(context: Arithmetic, origin: Origin, result: Scalar): Scalar {
  if (result.kind.name === 'boolean' || isElement(context, result)) return result;
  const all = origin | (result.origin ?? 0);
  return { ...result, origin: isExactIn('f32', result) ? originOfSmall(all) : all };
}

function inBothTypes(
  context: Arithmetic,
  nature: Nature,
  compile: Compile,
  operands: readonly Scalar[],
  given: Origin,
): Scalar {
  const wide = compile(inFloat64(context), ...operands.map(precisely));
  if (wide.kind.name !== 'float') return from(context, given, wide);
  const areIntegers = operands.every(({ kind }) => kind.name !== 'float');
  const hasOverflowed = nature === 'basic' && areIntegers && !wide.quotient;
  const mustStayWhole = nature === 'step' && (areIntegers || operands.some(({ quotient }) => quotient));
  // A root or a sine of an integer is inexact anyway, so rounding the integer first costs it nothing.
  const kept = nature === 'smooth' && !wide.isRounded && !wide.whole ? given & ~LARGE : given;
  const origin =
    kept | (wide.origin ?? 0) | (hasOverflowed ? DATA | DATA32 : 0) | (mustStayWhole ? LARGE : 0);

  const givesTheSame = nature === 'basic' && operands.every((operand) => isExactIn('f32', operand));
  const isFloat32Enough = nature === 'step' ? !stepsNeedFloat64(origin) : givesTheSame || !(origin & DATA);
  const register = isFloat32Enough
    ? compile(context, ...operands).register
    : context.builder.convert(wide.register, 'f32');
  return { ...wide, register, precise: wide.register, origin };
}

function comparesInFloat64(context: Arithmetic, operands: readonly Scalar[]): boolean {
  if (operands.some((operand) => isElement(context, operand))) return operands.some(losesInFloat32);
  const whole = operands.find(({ kind }) => kind.name !== 'float');
  if (!whole) return operands.some(({ precise, origin = 0 }) => precise && stepsNeedFloat64(origin));
  const float = operands.find(({ kind }) => kind.name === 'float');
  if (!float) return false;
  if (float.constant !== undefined) return !isExactIn('f32', float);
  const meetsData = ((whole.origin ?? 0) & DATA) !== 0 && !((float.origin ?? 0) & FLOAT32);
  return meetsData || forStep(float) !== float;
}
