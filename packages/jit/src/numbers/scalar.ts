// Numbers and booleans while a function is being compiled, and the conversions among them.
import type { Builder } from '../ir/builder.js';
import { constant, FALSE, isFloat, type Register, TRUE, type Type } from '../ir/registers.js';
import {
  BOOLEAN,
  FLOAT,
  fitsIn,
  INT32,
  INT64,
  type Integer,
  integer,
  type Kind,
  UINT64,
  WIDE,
} from './kinds.js';

export interface Scalar {
  readonly form: 'scalar';
  readonly kind: Kind;
  readonly register: Register;
  /** Its value in JavaScript, if that is known now. */
  readonly constant?: number | boolean | undefined;
  /** False where it stands for `undefined`, as after a read outside a buffer. */
  readonly present?: Register | undefined;
  /** For an element that was read: the same value where it is present, and 0 where it isn't. */
  readonly unchecked?: Register | undefined;
  /** The two integers that it is the quotient of. Rounding it, or indexing with it, goes back to them. */
  readonly quotient?: readonly [Scalar, Scalar] | undefined;
  /** For a condition: the tighter bounds that it proves. */
  readonly whenTrue?: readonly Bound[] | undefined;
  readonly whenFalse?: readonly Bound[] | undefined;
}

export type Bound = readonly [Register, Integer];

/** What arithmetic needs to know about the call. */
export interface Arithmetic {
  readonly builder: Builder;
  readonly floatType: 'f32' | 'f64';
  /** The result is a 64-bit integer, so exact low bits matter more than magnitude, and no integer becomes `wide`. */
  readonly keepsIntegers: boolean;
}

export function scalar(kind: Kind, register: Register): Scalar {
  return { form: 'scalar', kind, register };
}

export function boolean(register: Register): Scalar {
  return register.constant === undefined ? scalar(BOOLEAN, register) : literal(register === TRUE);
}

export function literal(value: number | boolean): Scalar {
  if (typeof value === 'boolean') return { ...scalar(BOOLEAN, value ? TRUE : FALSE), constant: value };
  if (!Number.isInteger(value) || Object.is(value, -0) || Math.abs(value) >= 2 ** 63) {
    return { ...scalar(FLOAT, constant('f64', value)), constant: value };
  }
  const kind = integer(BigInt(value), BigInt(value));
  return { ...scalar(kind, constant(integerType(kind), value)), constant: value };
}

/** What `undefined` is in arithmetic. Unlike a float, it costs the integers beside it no precision. */
export const NOT_A_NUMBER: Scalar = { ...literal(Number.NaN), kind: WIDE };

/** The narrowest type that holds them all, or else s64. */
export function integerType(...kinds: readonly Integer[]): Type {
  if (kinds.every((kind) => fitsIn(kind, INT32))) return 's32';
  const needsUnsigned = kinds.some((kind) => !fitsIn(kind, INT64));
  return needsUnsigned && kinds.every((kind) => fitsIn(kind, UINT64)) ? 'u64' : 's64';
}

export function typeOf({ floatType }: Arithmetic, kind: Kind): Type {
  if (kind.name === 'integer') return integerType(kind);
  return { boolean: 'pred', float: floatType, wide: 'f64' }[kind.name] as Type;
}

export function registerAs({ builder }: Arithmetic, value: Scalar, type: Type): Register {
  const isExact = value.kind.name === 'integer' || value.kind.name === 'boolean' || isFloat(type);
  if (value.constant === undefined || !isExact) return builder.convert(value.register, type);
  return constant(type, Number(value.constant));
}

/** Whether JavaScript counts it as true. */
export function truthOf({ builder }: Arithmetic, { register, constant: known }: Scalar): Register {
  if (known !== undefined) return known ? TRUE : FALSE;
  if (!isFloat(register.type)) return builder.convert(register, 'pred');
  return builder.compute('less', constant(register.type, 0), builder.compute('abs', register));
}

/** A quotient of integers as JavaScript has it, in float64. Anything else stays as it is. */
export function precisely(context: Arithmetic, value: Scalar): Scalar {
  if (value.kind.name === 'float' && value.constant !== undefined) return { ...value, kind: WIDE };
  if (!value.quotient) return value;
  const [top, bottom] = value.quotient;
  return scalar(
    WIDE,
    context.builder.compute('divide', registerAs(context, top, 'f64'), registerAs(context, bottom, 'f64')),
  );
}
