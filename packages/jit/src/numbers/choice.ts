// A value that may be any of several. Its format holds each of them without rounding, in a few registers.
import { FALSE, type Register, TRUE } from '../ir/registers.js';
import { fitsIn, hull, type Integer, isSame, join, type Kind, needsSign, numeric, SAFE32 } from './kinds.js';
import { DATA, FLOAT32, LARGE, type Origin } from './origin.js';
import {
  type Arithmetic,
  isElement,
  isExactIn,
  isLong,
  isNegative,
  literal,
  originOf,
  precisely,
  registerAs,
  type Scalar,
  scalar,
  typeOf,
  unwrappedTypeOf,
} from './scalar.js';

export interface Format {
  readonly kind: Kind;
  readonly origin: Origin;
  /** The bounds of those of the values that are integers. A number in the source serves as a float too. */
  readonly whole: Integer | undefined;
  /** One of the values is a float32 element. */
  readonly hasElement: boolean;
  /** One of them must not be rounded to float32. */
  readonly needsFloat64: boolean;
  /** One of them is a product that may have wrapped. */
  readonly mayHaveWrapped: boolean;
  /** All of them are integers that float32 holds. */
  readonly fitsFloat32: boolean;
  /** All of them are integers, or come from rounding. */
  readonly isRounded: boolean;
  /** One of them is a boolean that came from outside. */
  readonly isStored: boolean;
}

export function formatOf(context: Arithmetic, value: Scalar): Format {
  const { kind } = value;
  const origin = originOf(context, value);
  const isCounted = kind.name === 'integer' && typeof value.constant !== 'number';
  return {
    kind,
    origin,
    whole: isCounted ? kind : value.whole,
    hasElement: isElement(context, value),
    needsFloat64: isCounted
      ? (origin & (DATA | LARGE)) !== 0 && !isExactIn('f32', value)
      : losesInFloat32(value),
    mayHaveWrapped: value.unwrapped !== undefined,
    fitsFloat32: kind.name !== 'float' && isExactIn('f32', value),
    isRounded: kind.name !== 'float' || value.isRounded === true,
    isStored: value.isStored === true,
  };
}

/** For a float: whether float32 would round integer data in it. */
export function losesInFloat32({ precise, origin = 0, whole, isRounded }: Scalar): boolean {
  if (!precise) return false;
  if (origin & DATA) return true;
  return (
    (origin & LARGE) !== 0 && (whole ? !fitsIn(whole, SAFE32) : isRounded === true && !(origin & FLOAT32))
  );
}

export function joinFormats(a: Format, b: Format): Format {
  return {
    kind: join(a.kind, b.kind),
    origin: a.origin | b.origin,
    whole: a.whole && b.whole ? hull(a.whole, b.whole) : (a.whole ?? b.whole),
    hasElement: a.hasElement || b.hasElement,
    needsFloat64: a.needsFloat64 || b.needsFloat64,
    mayHaveWrapped: a.mayHaveWrapped || b.mayHaveWrapped,
    fitsFloat32: a.fitsFloat32 && b.fitsFloat32,
    isRounded: a.isRounded && b.isRounded,
    isStored: a.isStored || b.isStored,
  };
}

export function isSameFormat(a: Format, b: Format): boolean {
  const flags = [
    'origin',
    'hasElement',
    'needsFloat64',
    'mayHaveWrapped',
    'fitsFloat32',
    'isRounded',
    'isStored',
  ] as const;
  return (
    isSame(a.kind, b.kind) &&
    (a.whole && b.whole ? isSame(a.whole, b.whole) : a.whole === b.whole) &&
    flags.every((flag) => a[flag] === b[flag])
  );
}

function hasPrecise({ settings }: Arithmetic, { hasElement, needsFloat64 }: Format): boolean {
  return settings.floatType === 'f32' && (needsFloat64 || !hasElement);
}

/** The kind of the integer that is kept beside the float, if one is. */
export function exactKindOf(context: Arithmetic, { kind, whole }: Format): Integer | undefined {
  return kind.name === 'float' && whole && isLong(context, whole) ? whole : undefined;
}

function integerParts(context: Arithmetic, value: Scalar, kind: Kind): Register[] {
  const bits = registerAs(context, value, typeOf(context, kind));
  return kind.name === 'integer' && needsSign(kind) ? [bits, isNegative(context, value)] : [bits];
}

/** False where an integer has wrapped. */
function isIntact(context: Arithmetic, value: Scalar): Register {
  const { unwrapped } = value;
  if (!unwrapped) return TRUE;
  const own = registerAs(context, { ...value, unwrapped: undefined }, unwrapped.type);
  return context.builder.compute('equal', own, unwrapped);
}

/** The registers that hold a value in a format. */
export function partsOf(context: Arithmetic, value: Scalar, format: Format): Register[] {
  if (format.kind.name !== 'float') {
    const magnitude = format.mayHaveWrapped ? [registerAs(context, value, unwrappedTypeOf(context))] : [];
    return [...integerParts(context, value, format.kind), ...magnitude];
  }
  const parts = [registerAs(context, value, context.settings.floatType)];
  if (hasPrecise(context, format)) parts.push(registerAs(context, precisely(value), 'f64'));
  const exactKind = exactKindOf(context, format);
  if (!exactKind) return parts;
  const own = numeric(value.kind);
  const { integer, holds } =
    own.name === 'integer' && fitsIn(own, exactKind)
      ? { integer: value, holds: isIntact(context, value) }
      : (value.exact ?? { integer: literal(0), holds: FALSE });
  return [...parts, holds, ...integerParts(context, integer, exactKind)];
}

export function fromParts(context: Arithmetic, format: Format, parts: readonly Register[]): Scalar {
  const { kind, origin, whole, fitsFloat32, isRounded, isStored } = format;
  const [register, ...rest] = parts as [Register, ...Register[]];
  if (kind.name !== 'float') {
    // Its bounds show whether it is large, and a condition may tighten them.
    const own = origin & FLOAT32 ? origin : origin & ~LARGE;
    const unwrapped = format.mayHaveWrapped ? rest.pop() : undefined;
    return { ...scalar(kind, register), origin: own, fitsFloat32, isStored, unwrapped, negative: rest[0] };
  }
  const precise = hasPrecise(context, format) ? rest.shift() : undefined;
  const [holds, bits, negative] = rest as [Register, Register, Register?];
  const exactKind = exactKindOf(context, format);
  const isNarrow = context.settings.floatType === 'f32' && !precise;
  return {
    ...scalar(kind, register),
    origin: isNarrow ? FLOAT32 : origin,
    precise,
    whole,
    isRounded,
    exact: exactKind && { holds, integer: { ...scalar(exactKind, bits), origin, negative } },
  };
}

/** Combines the two values part by part. */
export function combine(
  context: Arithmetic,
  a: Scalar,
  b: Scalar,
  ofParts: (a: Register, b: Register) => Register,
): Scalar {
  const format = joinFormats(formatOf(context, a), formatOf(context, b));
  const others = partsOf(context, b, format);
  const parts = partsOf(context, a, format).map((part, index) => ofParts(part, others[index] as Register));
  return fromParts(context, format, parts);
}

export function select(context: Arithmetic, condition: Register, yes: Scalar, no: Scalar): Scalar {
  return combine(context, yes, no, (a, b) => context.builder.select(condition, a, b));
}
