// The functions and constants that every kernel may name.
import { erf } from '../erf.js';
import type { OperationName } from '../ir/operations.js';
import { constant, isFloat, TRUE } from '../ir/registers.js';
import { absolute, apply, inFloats, integersOf, power, subtract, toNumber } from './arithmetic.js';
import { toInt32 } from './bits.js';
import { compare } from './comparison.js';
import { FLOAT, greater, INT32, integer, join, lesser, numeric } from './kinds.js';
import { applyPrimitive, type Primitive } from './operators.js';
import { rounded } from './rounding.js';
import {
  type Arithmetic,
  boolean,
  literal,
  precisely,
  registerAs,
  type Scalar,
  scalar,
  truthOf,
  typeOf,
} from './scalar.js';

export interface BuiltIn {
  readonly form: 'built-in';
  readonly name: string;
  /** How many arguments it takes, or undefined for any number. */
  readonly arity: number | undefined;
  /** The function itself, by which it is recognised in `uses`. */
  readonly original: unknown;
  call(context: Arithmetic, operands: readonly Scalar[]): Scalar;
}

type Fold = Primitive['fold'];
type Compile = Primitive['compile'];

function builtIn(
  name: string,
  fold: Fold,
  compile: Compile,
  arity: number | undefined = fold.length,
): BuiltIn {
  const call: BuiltIn['call'] = (context, operands) => applyPrimitive(context, { fold, compile }, operands);
  return { form: 'built-in', name, arity, original: fold, call };
}

const math = (name: string, compile: Compile): BuiltIn =>
  builtIn(`Math.${name}`, Reflect.get(Math, name), compile);

/** Takes its arguments two at a time. */
function variadic(
  name: string,
  pair: (context: Arithmetic, a: Scalar, b: Scalar) => Scalar,
  first: Compile,
): BuiltIn {
  const compile: Compile = (context, head, ...rest) =>
    rest.reduce((a, b) => pair(context, a, b), first(context, head));
  return { ...math(name, compile), arity: undefined };
}

function onFloats(name: OperationName): Compile {
  return (context, ...operands) => scalar(FLOAT, apply(context, name, context.floatType, ...operands));
}

function extreme(name: 'min' | 'max') {
  return (context: Arithmetic, a: Scalar, b: Scalar): Scalar => {
    const kinds = integersOf(a, b);
    if (!kinds) return inFloats(context, name, a, b);
    const [[x, y], pick] = [kinds, name === 'min' ? lesser : greater];
    const kind = integer(pick(x.least, y.least), pick(x.greatest, y.greatest), x.wraps || y.wraps);
    const type = typeOf(context, join(x, y));
    const isFirst = name === 'min' ? compare(context, 'less', a, b) : compare(context, 'less', b, a);
    const chosen = context.builder.select(
      isFirst.register,
      registerAs(context, a, type),
      registerAs(context, b, type),
    );
    return scalar(kind, context.builder.convert(chosen, typeOf(context, kind)));
  };
}

function sign(context: Arithmetic, value: Scalar): Scalar {
  const kind = numeric(value.kind);
  if (kind.name !== 'integer') return scalar(kind, apply(context, 'sign', typeOf(context, kind), value));
  return subtract(
    context,
    compare(context, 'less', literal(0), value),
    compare(context, 'less', value, literal(0)),
  );
}

/** Rounds to a narrower float, and gives that back as the call's float type. */
function narrowing(narrow: (context: Arithmetic, value: Scalar) => Scalar['register']): Compile {
  return (context, value) =>
    scalar(FLOAT, context.builder.convert(narrow(context, precisely(context, value)), context.floatType));
}

const toFloat16 = narrowing((context, value) =>
  context.builder.compute(
    'fromFloat16',
    apply(context, 'toFloat16', isFloat(value.register.type) ? value.register.type : 'f32', value),
  ),
);

function isFiniteValue({ builder }: Arithmetic, { register }: Scalar): Scalar {
  if (!isFloat(register.type)) return boolean(TRUE);
  return boolean(
    builder.compute('less', builder.compute('abs', register), constant(register.type, Infinity)),
  );
}

function isInteger(context: Arithmetic, given: Scalar): Scalar {
  const value = precisely(context, given);
  const isWhole = compare(context, 'equal', rounded(context, 'trunc', value), value);
  return boolean(context.builder.and(isWhole.register, isFiniteValue(context, value).register));
}

const isNotANumber: Compile = (context, value) => compare(context, 'notEqual', value, value);

const ON_FLOATS =
  'acos acosh asin asinh atan atan2 atanh cbrt cos cosh exp expm1 log log10 log1p log2 sin sinh sqrt tan tanh';

const FUNCTIONS: readonly BuiltIn[] = [
  ...ON_FLOATS.split(' ').map((name) => math(name, onFloats(name as OperationName))),
  ...(['floor', 'ceil', 'trunc', 'round'] as const).map((name) =>
    math(name, (context, value) => rounded(context, name, value)),
  ),
  math('abs', absolute),
  math('sign', sign),
  math('pow', power),
  variadic('min', extreme('min'), toNumber),
  variadic('max', extreme('max'), toNumber),
  variadic('hypot', onFloats('hypot'), absolute),
  math(
    'fround',
    narrowing((context, value) => registerAs(context, value, 'f32')),
  ),
  // Node 20 has no Math.f16round to fold a constant with.
  {
    form: 'built-in',
    name: 'Math.f16round',
    arity: 1,
    original: Reflect.get(Math, 'f16round'),
    call: (context, operands) => toFloat16(context, ...operands),
  },
  math('clz32', (context, value) =>
    scalar(integer(0n, 32n), context.builder.compute('leadingZeros', toInt32(context, value).register)),
  ),
  math('imul', (context, a, b) =>
    scalar(
      INT32,
      context.builder.compute('multiply', toInt32(context, a).register, toInt32(context, b).register),
    ),
  ),
  builtIn('erf', erf, onFloats('erf')),
  // biome-ignore-start lint/suspicious: kernels may name the global functions too
  builtIn('isNaN', globalThis.isNaN, isNotANumber),
  builtIn('isFinite', globalThis.isFinite, isFiniteValue),
  // biome-ignore-end lint/suspicious: see above
  builtIn('Number.isNaN', Number.isNaN, isNotANumber),
  builtIn('Number.isFinite', Number.isFinite, isFiniteValue),
  builtIn('Number.isInteger', Number.isInteger, isInteger),
  builtIn('Number', Number, toNumber),
  builtIn('Boolean', Boolean, (context, value) => boolean(truthOf(context, value))),
];

const CONSTANTS = Object.entries({ Math, Number }).flatMap(([owner, object]) =>
  Object.getOwnPropertyNames(object)
    .filter((name) => /^[A-Z]/.test(name))
    .map((name) => [`${owner}.${name}`, literal(Reflect.get(object, name))] as const),
);

/** By names such as `Math.sin`, `Math.PI` and `NaN`. */
export const BUILT_INS: ReadonlyMap<string, BuiltIn | Scalar> = new Map<string, BuiltIn | Scalar>([
  ...FUNCTIONS.map((entry) => [entry.name, entry] as const),
  ...CONSTANTS,
  ['NaN', literal(Number.NaN)],
  ['Infinity', literal(Infinity)],
]);

export function builtInFor(fn: unknown): BuiltIn | undefined {
  return FUNCTIONS.find(({ original }) => original === fn);
}
