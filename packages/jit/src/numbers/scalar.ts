// Numbers and booleans while a function is being compiled, and the conversions among them.
//
// A number may have several forms, each in a register of its own. Each use takes the form that it needs, and the code
// of the forms that nothing took is removed at the end.
import type { Builder } from '../ir/builder.js';
import { constant, FALSE, isFloat, type Register, TRUE, type Type } from '../ir/registers.js';
import type { Host } from './host.js';
import {
  BOOLEAN,
  FLOAT,
  fitsIn,
  INT32,
  INT64,
  INT65,
  type Integer,
  integer,
  type Kind,
  needsSign,
  SAFE,
  SAFE32,
  UINT64,
} from './kinds.js';
import { FLOAT32, LARGE, type Origin, stepsNeedFloat64 } from './origin.js';

export type Constant = number | boolean | bigint;

export function isConstant(value: unknown): value is Constant {
  return typeof value === 'number' || typeof value === 'boolean' || typeof value === 'bigint';
}

export interface Scalar {
  readonly form: 'scalar';
  readonly kind: Kind;
  /** For a float, it has the call's float type. */
  readonly register: Register;
  /** Its value in JavaScript, if that is known now. */
  readonly constant?: Constant | undefined;
  readonly origin?: Origin | undefined;
  /** The step by which the host computes it, if it depends only on number arguments. */
  readonly onHost?: number | undefined;
  /** False where it stands for `undefined`, as after a read outside a buffer. */
  readonly present?: Register | undefined;
  /** For an element that was read: the same value where it is present, and 0 where it isn't. */
  readonly unchecked?: Register | undefined;

  /** For an integer that neither int64 nor uint64 always holds: its sign. */
  readonly negative?: Register | undefined;
  /** For a product of 64-bit data, which may have wrapped: a float with its true magnitude. */
  readonly unwrapped?: Register | undefined;
  /** For an integer: float32 holds this one, although not all within its bounds. */
  readonly fitsFloat32?: boolean | undefined;

  /** For a float32 that has met no float32 element: the same in float64. */
  readonly precise?: Register | undefined;
  /** For a float that may be one of the call's integers, unchanged: their bounds. */
  readonly whole?: Integer | undefined;
  /** Where those have 64 bits: the integer itself. */
  readonly exact?: Exact | undefined;
  /** For a float: it is an integer unless it is infinite or NaN, as after rounding. */
  readonly isRounded?: boolean | undefined;
  /** The two integers that it is the quotient of. Rounding it, or indexing with it, goes back to them. */
  readonly quotient?: readonly [Scalar, Scalar] | undefined;

  /** For a boolean: it came from outside, where it may also be written as 0 or 1. */
  readonly isStored?: boolean | undefined;
  /** For a condition: the tighter bounds that it proves. */
  readonly whenTrue?: readonly Bound[] | undefined;
  readonly whenFalse?: readonly Bound[] | undefined;
}

export interface Exact {
  readonly integer: Scalar;
  /** True for the elements where the float is that integer. */
  readonly holds: Register;
}

export type Bound = readonly [Register, Integer];

/** How a call's numbers are computed. */
export interface Settings {
  readonly floatType: 'f32' | 'f64';
  /** The definition asks for float32, also for floats that are made from integers. */
  readonly prefersFloat32: boolean;
  /** The result is a 64-bit integer, so exact low bits matter more than magnitude, and every integer wraps. */
  readonly keepsIntegers: boolean;
  /** The function has a bigint in it. So it is written for bigints, whose quotient is a whole number. */
  readonly hasBigints: boolean;
}

/** What arithmetic needs of the compiler. */
export interface Arithmetic {
  readonly builder: Builder;
  readonly host: Host;
  readonly settings: Settings;
}

/** It names every field, since V8 makes a new hidden class each time that a spread's copy is given another. */
export function scalar(kind: Kind, register: Register): Scalar {
  return {
    form: 'scalar',
    kind,
    register,
    constant: undefined,
    origin: undefined,
    onHost: undefined,
    present: undefined,
    unchecked: undefined,
    negative: undefined,
    unwrapped: undefined,
    fitsFloat32: undefined,
    precise: undefined,
    whole: undefined,
    exact: undefined,
    isRounded: undefined,
    quotient: undefined,
    isStored: undefined,
    whenTrue: undefined,
    whenFalse: undefined,
  } satisfies Scalar & Record<keyof Scalar, unknown>;
}

export function boolean(register: Register): Scalar {
  return register.constant === undefined ? scalar(BOOLEAN, register) : literal(register === TRUE);
}

/** An integer from its low 64 bits. If its kind needs a sign, `mayBeNegative` says how to read a top bit that is set. */
export function fromBits(
  { builder }: Arithmetic,
  kind: Integer,
  bits: Register,
  mayBeNegative: () => Register,
): Scalar {
  const register = builder.convert(bits, integerType(kind));
  if (!needsSign(kind)) return scalar(kind, register);
  const hasTopBit = builder.compute('less', register, constant('s64', 0));
  return { ...scalar(kind, register), negative: builder.and(hasTopBit, mayBeNegative()) };
}

/** Unrolled loops make the same few again and again. */
const SMALL_LITERALS = new Array<Scalar | undefined>(1024);

/** A number or a bigint that is beyond 64 bits is a float, though its constant stays exact. */
export function literal(value: Constant): Scalar {
  if (typeof value !== 'number' || !Object.is(value, value & 1023)) return literalOf(value);
  SMALL_LITERALS[value] ??= literalOf(value);
  return SMALL_LITERALS[value];
}

function literalOf(value: Constant): Scalar {
  if (typeof value === 'boolean') return { ...scalar(BOOLEAN, value ? TRUE : FALSE), constant: value };
  const isInteger =
    typeof value === 'bigint'
      ? fitsIn(integer(value, value), INT65)
      : Number.isInteger(value) && !Object.is(value, -0) && Math.abs(value) < 2 ** 63;
  if (!isInteger)
    return { ...scalar(FLOAT, constant('f64', value)), constant: value, isRounded: !Number.isFinite(value) };
  const kind = integer(BigInt(value), BigInt(value), typeof value === 'bigint');
  return { ...scalar(kind, constant(integerType(kind), value)), constant: value };
}

/** The same value, but a bigint beyond 64 bits is wrapped. */
export function lowBitsOf(value: Scalar): Scalar {
  const known = value.constant;
  if (typeof known !== 'bigint' || value.kind.name === 'integer') return value;
  return literal(known < 0n ? BigInt.asIntN(64, known) : BigInt.asUintN(64, known));
}

/** What `undefined` is in arithmetic. */
export const ABSENT: Scalar = { ...literal(Number.NaN), present: FALSE };

/** The narrowest type that holds them all, or else s64. */
export function integerType(...kinds: readonly Integer[]): Type {
  if (kinds.every((kind) => fitsIn(kind, INT32))) return 's32';
  const needsUnsigned = kinds.some((kind) => !fitsIn(kind, INT64));
  return needsUnsigned && kinds.every((kind) => fitsIn(kind, UINT64)) ? 'u64' : 's64';
}

export function typeOf({ settings }: Arithmetic, kind: Kind): Type {
  if (kind.name === 'integer') return integerType(kind);
  return kind.name === 'boolean' ? 'pred' : settings.floatType;
}

export function registerAs({ builder }: Arithmetic, value: Scalar, type: Type): Register {
  const { kind, register, constant: known, negative, unwrapped } = value;
  if (known !== undefined && (kind.name !== 'float' || isFloat(type)))
    return constant(type, typeof known === 'boolean' ? Number(known) : known);
  if (unwrapped && isFloat(type)) return builder.convert(unwrapped, type);
  if (!negative || !isFloat(type)) return builder.convert(register, type);
  const unsigned = builder.convert(register, 'u64');
  return builder.select(negative, builder.convert(register, type), builder.convert(unsigned, type));
}

/** The type of `unwrapped`. */
export const unwrappedTypeOf = ({ settings }: Arithmetic): Type => (settings.prefersFloat32 ? 'f32' : 'f64');

/** As a float, if it may have wrapped. */
export function withoutWrapping(value: Scalar): Scalar {
  return value.unwrapped ? scalar(FLOAT, value.unwrapped) : value;
}

/** For an integer or a boolean. */
export function isNegative({ builder }: Arithmetic, { kind, register, negative }: Scalar): Register {
  if (kind.name !== 'integer' || kind.least >= 0n) return FALSE;
  if (kind.greatest < 0n) return TRUE;
  return negative ?? builder.compute('less', register, constant(register.type, 0));
}

/** Whether JavaScript counts it as true. */
export function truthOf(context: Arithmetic, value: Scalar): Register {
  if (value.constant !== undefined) return value.constant ? TRUE : FALSE;
  const { builder } = context;
  const { register } = value.quotient ? value : forStep(value);
  if (!isFloat(register.type)) return builder.convert(register, 'pred');
  return builder.compute('less', constant(register.type, 0), builder.compute('abs', register));
}

/** Whether that float type is known to hold it. */
export function isExactIn(type: 'f32' | 'f64', { kind, constant: known, fitsFloat32 }: Scalar): boolean {
  if (known !== undefined) {
    const held = type === 'f32' ? Math.fround(Number(known)) : Number(known);
    // biome-ignore lint/suspicious/noDoubleEquals: this compares a bigint with a number exactly
    return held == known || Number.isNaN(held);
  }
  if (kind.name !== 'integer') return kind.name === 'boolean';
  return fitsFloat32 === true || fitsIn(kind, type === 'f32' ? SAFE32 : SAFE);
}

/** Whether such an integer is worth keeping beside a float that stands for it. */
export function isLong({ settings }: Arithmetic, kind: Integer): boolean {
  return fitsIn(kind, SAFE) ? kind.isBigint && settings.hasBigints : kind.isBigint || settings.keepsIntegers;
}

/** Whether it is a float32 element, or has met one. */
export function isElement({ settings }: Arithmetic, value: Scalar): boolean {
  const isComputed = value.kind.name === 'float' && value.constant === undefined;
  return isComputed && settings.floatType === 'f32' && !value.precise;
}

export function originOf(context: Arithmetic, value: Scalar): Origin {
  if (isElement(context, value)) return FLOAT32;
  const { kind, origin = 0 } = value;
  const isLarge = kind.name === 'integer' && !isExactIn('f32', value) && !(origin & FLOAT32);
  return isLarge && !context.settings.prefersFloat32 ? origin | LARGE : origin;
}

/** In float64, if it has that form. */
export function precisely(value: Scalar): Scalar {
  return value.precise ? { ...value, register: value.precise, precise: undefined } : value;
}

/** The form for a use that a small error would change by a whole step, such as an index. */
export function forStep(value: Scalar): Scalar {
  return value.quotient || stepsNeedFloat64(value.origin ?? 0) ? precisely(value) : value;
}
