// Each operator as JavaScript computes it, for constants, beside how a kernel does.
import { add, multiply, negate, power, subtract, toNumber } from './arithmetic.js';
import { bigintBitwise, bigintShift } from './bigints.js';
import { bitwise, type Logic, type Shift, shift } from './bits.js';
import { compare } from './comparison.js';
import { divide, remainder } from './division.js';
import { isBigint } from './kinds.js';
import type { Compile, Nature } from './precision.js';
import type { Fold, Primitive } from './primitive.js';
import { boolean, literal, lowBitsOf, type Scalar, truthOf } from './scalar.js';

const operator = (nature: Nature, fold: Fold, compile: Compile): Primitive => ({ nature, fold, compile });

function comparison(fold: Fold, name: Parameters<typeof compare>[1], isSwapped = false): Primitive {
  return operator('comparison', fold, (context, a, b) =>
    isSwapped ? compare(context, name, b, a) : compare(context, name, a, b),
  );
}

/** Whether a bit operator keeps 64 bits. `| 0` and `>>> 0` are how JavaScript asks for 32, so those two never do. */
function takesBigints(name: Logic | Shift, a: Scalar, b: Scalar): boolean {
  if (b.constant === 0 && (name === 'or' || name === 'shiftRightUnsigned')) return false;
  return [a, b].some((value) => isBigint(value.quotient?.[0].kind ?? lowBitsOf(value).kind));
}

function logicOperator(fold: Fold, name: Logic): Primitive {
  return operator('test', fold, (context, a, b) =>
    (takesBigints(name, a, b) ? bigintBitwise : bitwise)(context, name, a, b),
  );
}

function shiftOperator(fold: Fold, name: Shift): Primitive {
  return operator('test', limited(fold), (context, a, b) =>
    (takesBigints(name, a, b) ? bigintShift : shift)(context, name, a, b),
  );
}

/** A few bigint constants could make one that fills the memory. Those are left to the kernel, which wraps them. */
function limited(fold: Fold): Fold {
  return (a, b) => {
    const isHuge = typeof a === 'bigint' && (Math.abs(Number(a)) > 2 ** 128 || Math.abs(Number(b)) > 128);
    if (isHuge) throw new RangeError('The constant is too large.');
    return fold(a, b);
  };
}

// biome-ignore-start lint/suspicious/noDoubleEquals: a kernel compares booleans, numbers and bigints by their values
const EQUAL = comparison((a, b) => a == b, 'equal');
const NOT_EQUAL = comparison((a, b) => a != b, 'notEqual');
// biome-ignore-end lint/suspicious/noDoubleEquals: see above
const XOR = logicOperator((a, b) => a ^ b, 'xor');

export const BINARY_OPERATORS: Readonly<Record<string, Primitive>> = {
  '+': operator('basic', (a, b) => a + b, add),
  '-': operator('basic', (a, b) => a - b, subtract),
  '*': operator('basic', (a, b) => a * b, multiply),
  '/': operator('basic', (a, b) => a / b, divide),
  '%': operator('step', (a, b) => a % b, remainder),
  '**': operator(
    'smooth',
    limited((a, b) => a ** b),
    power,
  ),
  '<': comparison((a, b) => a < b, 'less'),
  '<=': comparison((a, b) => a <= b, 'lessOrEqual'),
  '>': comparison((a, b) => a > b, 'less', true),
  '>=': comparison((a, b) => a >= b, 'lessOrEqual', true),
  '===': EQUAL,
  '==': EQUAL,
  '!==': NOT_EQUAL,
  '!=': NOT_EQUAL,
  '&': logicOperator((a, b) => a & b, 'and'),
  '|': logicOperator((a, b) => a | b, 'or'),
  '^': XOR,
  '<<': shiftOperator((a, b) => a << b, 'shiftLeft'),
  '>>': shiftOperator((a, b) => a >> b, 'shiftRight'),
  '>>>': shiftOperator((a, b) => a >>> b, 'shiftRightUnsigned'),
};

export const UNARY_OPERATORS: Readonly<Record<string, Primitive>> = {
  '+': operator('smooth', (a) => +a, toNumber),
  '-': operator('basic', (a) => -a, negate),
  '~': operator(
    'test',
    (a) => ~a,
    (context, a) => XOR.compile(context, a, literal(-1)),
  ),
  '!': operator(
    'test',
    (a) => !a,
    (context, a) => ({
      ...boolean(context.builder.not(truthOf(context, a))),
      whenTrue: a.whenFalse,
      whenFalse: a.whenTrue,
    }),
  ),
};
