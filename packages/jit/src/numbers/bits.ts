// JavaScript's bit operators, which work on 32 bits.
import { constant, isFloat, type Register } from '../ir/registers.js';
import { fitsIn, greater, INT32, type Integer, integer, lesser, numeric, UINT32 } from './kinds.js';
import { rounded } from './rounding.js';
import { type Arithmetic, type Scalar, scalar } from './scalar.js';

const POSITIVE = integer(0n, INT32.greatest);

/** What `value | 0` gives. */
export function toInt32(context: Arithmetic, value: Scalar): { register: Register; kind: Integer } {
  if (value.constant !== undefined) {
    const known = BigInt(Number(value.constant) | 0);
    return { register: constant('s32', known), kind: integer(known, known) };
  }
  const { builder } = context;
  const whole = value.quotient ? rounded(context, 'trunc', value) : value;
  const kind = numeric(whole.kind);
  return {
    register: isFloat(whole.register.type)
      ? builder.compute('wrapToS32', whole.register)
      : builder.convert(whole.register, 's32'),
    kind: kind.name === 'integer' && fitsIn(kind, INT32) ? integer(kind.least, kind.greatest) : INT32,
  };
}

export function bitwise(context: Arithmetic, name: 'and' | 'or' | 'xor', a: Scalar, b: Scalar): Scalar {
  const [x, y] = [toInt32(context, a), toInt32(context, b)];
  if (name === 'xor' && [x, y].some(({ register }) => register.constant === -1n)) {
    // This is ~value. The compiler of CUDA 13.0 makes that 0 where a branch has shown the value to be 0, but it
    // gets -1 - value right.
    const other = x.register.constant === -1n ? y : x;
    return scalar(INT32, context.builder.compute('subtract', constant('s32', -1), other.register));
  }
  const register = context.builder.compute(name, x.register, y.register);
  const limits = [x.kind, y.kind].filter((kind) => fitsIn(kind, POSITIVE)).map(({ greatest }) => greatest);
  if (name === 'and') return scalar(limits.length > 0 ? integer(0n, limits.reduce(lesser)) : INT32, register);
  if (limits.length < 2) return scalar(INT32, register);
  return scalar(integer(0n, 2n ** BigInt(limits.reduce(greater).toString(2).length) - 1n), register);
}

export function shift(
  context: Arithmetic,
  name: 'shiftLeft' | 'shiftRight' | 'shiftRightUnsigned',
  value: Scalar,
  count: Scalar,
): Scalar {
  const { builder } = context;
  const [x, y] = [toInt32(context, value), toInt32(context, count)];
  const register = builder.compute(name, x.register, builder.compute('and', y.register, constant('s32', 31)));
  const known = y.kind.least === y.kind.greatest ? y.kind.least & 31n : undefined;
  if (name === 'shiftLeft') {
    const kind = known === undefined ? INT32 : integer(x.kind.least << known, x.kind.greatest << known);
    return scalar(fitsIn(kind, INT32) ? kind : INT32, register);
  }
  const { least, greatest } = name === 'shiftRight' || x.kind.least >= 0n ? x.kind : UINT32;
  const kind = integer(lesser(least, 0n) >> (known ?? 0n), greater(greatest, 0n) >> (known ?? 0n));
  return scalar(kind, fitsIn(kind, INT32) ? register : builder.compute('zeroExtend', register));
}
