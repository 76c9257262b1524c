// Each operator as JavaScript computes it, for constants, beside how a kernel does.
import { add, divide, multiply, negate, power, remainder, subtract, toNumber } from './arithmetic.js';
import { bitwise, shift } from './bits.js';
import { compare } from './comparison.js';
import { type Arithmetic, boolean, literal, type Scalar, truthOf } from './scalar.js';

/** An operator or a built-in function. */
export interface Primitive {
  fold(...operands: number[]): number | boolean;
  compile(context: Arithmetic, ...operands: Scalar[]): Scalar;
}

export function applyPrimitive(
  context: Arithmetic,
  { fold, compile }: Primitive,
  operands: readonly Scalar[],
): Scalar {
  if (operands.some(({ constant }) => constant === undefined)) return compile(context, ...operands);
  return literal(fold(...operands.map(({ constant }) => Number(constant))));
}

// A boolean is 0 or 1 in a kernel, so == and === agree.
const EQUAL: Primitive = {
  fold: (a, b) => a === b,
  compile: (context, a, b) => compare(context, 'equal', a, b),
};
const NOT_EQUAL: Primitive = {
  fold: (a, b) => a !== b,
  compile: (context, a, b) => compare(context, 'notEqual', a, b),
};

export const BINARY_OPERATORS: Readonly<Record<string, Primitive>> = {
  '+': { fold: (a, b) => a + b, compile: add },
  '-': { fold: (a, b) => a - b, compile: subtract },
  '*': { fold: (a, b) => a * b, compile: multiply },
  '/': { fold: (a, b) => a / b, compile: divide },
  '%': { fold: (a, b) => a % b, compile: remainder },
  '**': { fold: (a, b) => a ** b, compile: power },
  '<': { fold: (a, b) => a < b, compile: (context, a, b) => compare(context, 'less', a, b) },
  '<=': { fold: (a, b) => a <= b, compile: (context, a, b) => compare(context, 'lessOrEqual', a, b) },
  '>': { fold: (a, b) => a > b, compile: (context, a, b) => compare(context, 'less', b, a) },
  '>=': { fold: (a, b) => a >= b, compile: (context, a, b) => compare(context, 'lessOrEqual', b, a) },
  '===': EQUAL,
  '==': EQUAL,
  '!==': NOT_EQUAL,
  '!=': NOT_EQUAL,
  '&': { fold: (a, b) => a & b, compile: (context, a, b) => bitwise(context, 'and', a, b) },
  '|': { fold: (a, b) => a | b, compile: (context, a, b) => bitwise(context, 'or', a, b) },
  '^': { fold: (a, b) => a ^ b, compile: (context, a, b) => bitwise(context, 'xor', a, b) },
  '<<': { fold: (a, b) => a << b, compile: (context, a, b) => shift(context, 'shiftLeft', a, b) },
  '>>': { fold: (a, b) => a >> b, compile: (context, a, b) => shift(context, 'shiftRight', a, b) },
  '>>>': { fold: (a, b) => a >>> b, compile: (context, a, b) => shift(context, 'shiftRightUnsigned', a, b) },
};

export const UNARY_OPERATORS: Readonly<Record<string, Primitive>> = {
  '+': { fold: (a) => a, compile: toNumber },
  '-': { fold: (a) => -a, compile: negate },
  '~': { fold: (a) => ~a, compile: (context, a) => bitwise(context, 'xor', a, literal(-1)) },
  '!': {
    fold: (a) => !a,
    compile: (context, a) => ({
      ...boolean(context.builder.not(truthOf(context, a))),
      whenTrue: a.whenFalse,
      whenFalse: a.whenTrue,
    }),
  },
};
