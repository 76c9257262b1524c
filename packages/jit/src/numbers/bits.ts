// JavaScript's bit operators on numbers, which work on 32 bits.
import { constant, isFloat, type Register } from '../ir/registers.js';
import { rounded } from './division.js';
import { fitsIn, greater, INT32, type Integer, integer, lesser, numeric, UINT32 } from './kinds.js';
import { type Arithmetic, type Scalar, scalar } from './scalar.js';

export type Logic = 'and' | 'or' | 'xor';
export type Shift = 'shiftLeft' | 'shiftRight' | 'shiftRightUnsigned';

/** What `value | 0` gives. */
export function toInt32(context: Arithmetic, value: Scalar): { register: Register; kind: Integer } {
  const known = value.constant;
  if (known !== undefined) {
    const low = typeof known === 'bigint' ? BigInt.asIntN(32, known) : BigInt(Number(known) | 0);
    return { register: constant('s32', low), kind: integer(low, low) };
  }
  const { builder } = context;
  const whole = value.quotient ? rounded(context, 'trunc', value) : value;
  const { exact, register: given } = whole;
  const low = isFloat(given.type) ? builder.compute('wrapToS32', given) : builder.convert(given, 's32');
  const kind = numeric(whole.kind);
  return {
    register: exact ? builder.select(exact.holds, builder.convert(exact.integer.register, 's32'), low) : low,
    kind: kind.name === 'integer' && fitsIn(kind, INT32) ? integer(kind.least, kind.greatest) : INT32,
  };
}

export function logic({ builder }: Arithmetic, name: Logic, a: Register, b: Register): Register {
  const isAllOnes = ({ type, constant: known }: Register): boolean =>
    typeof known === 'bigint' && BigInt.asIntN(type === 's32' ? 32 : 64, known) === -1n;
  if (name !== 'xor' || !(isAllOnes(a) || isAllOnes(b))) return builder.compute(name, a, b);
  // This is ~value. The compiler of CUDA 13.0 makes that 0 where a branch has shown the value to be 0, but it gets
  // -1 - value right.
  return builder.compute('subtract', constant(a.type, -1), isAllOnes(a) ? b : a);
}

/** The bounds of the result, where operands that are never negative give it any. */
export function logicBounds(name: Logic, x: Integer, y: Integer): Integer | undefined {
  const limits = [x, y].filter(({ least }) => least >= 0n).map(({ greatest }) => greatest);
  if (limits.length < (name === 'and' ? 1 : 2)) return undefined;
  if (name === 'and') return integer(0n, limits.reduce(lesser));
  return integer(0n, 2n ** BigInt(limits.reduce(greater).toString(2).length) - 1n);
}

export function bitwise(context: Arithmetic, name: Logic, a: Scalar, b: Scalar): Scalar {
  const [x, y] = [toInt32(context, a), toInt32(context, b)];
  return scalar(logicBounds(name, x.kind, y.kind) ?? INT32, logic(context, name, x.register, y.register));
}

export function shift(context: Arithmetic, name: Shift, value: Scalar, count: Scalar): Scalar {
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
