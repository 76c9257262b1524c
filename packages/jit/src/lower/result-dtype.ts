// The dtype of a result for which the definition gives none. It holds every integer of the call that may reach it.
import type { DType } from '@warpdock/core';
import { sizeOf } from '@warpdock/core/extend';
import { fitsIn, INT64, type Integer, magnitudeOf, needsSign, SAFE, SAFE32 } from '../numbers/kinds.js';
import { ARGUMENT, DATA, DATA16, DATA32, FLOAT32, LARGE, type Origin } from '../numbers/origin.js';
import { type Arithmetic, isElement, isExactIn, originOf, type Scalar } from '../numbers/scalar.js';
import { EXACT_UP_TO, type Signature } from './signature.js';

/** It is undefined if no dtype holds all that the value may be. */
export function defaultDtypeOf(context: Arithmetic, signature: Signature, value: Scalar): DType | undefined {
  const { kind } = value;
  const { hasBigints } = context.settings;
  if (kind.name === 'boolean') return 'bool';
  const whole = kind.name === 'integer' ? kind : value.whole;
  const isLong = whole?.isBigint && (!fitsIn(whole, SAFE) || hasBigints);
  const { reduction, floatDtype } = signature;
  if (!isLong) {
    const isCount = reduction === 'sum' && kind.name === 'integer';
    return isCount ? 'float64' : (floatDtypeFor(context, signature, value, whole) ?? floatDtype);
  }
  // A total can pass 64 bits. Only a function of bigints asks for it to wrap.
  if (reduction === 'mean' || (reduction === 'sum' && !hasBigints)) return 'float64';
  if (kind.name === 'integer' && (hasBigints || !needsSign(kind))) return longDtypeFor(signature, kind);
  return fitsIn(whole, SAFE) ? 'float64' : undefined;
}

function longDtypeFor({ args }: Signature, kind: Integer): DType {
  const has = (dtype: DType): boolean => args.some((arg) => 'rank' in arg && arg.dtype === dtype);
  if (needsSign(kind)) return has('int64') && !has('uint64') ? 'int64' : 'uint64';
  return kind.least >= 0n && (has('uint64') || !fitsIn(kind, INT64)) ? 'uint64' : 'int64';
}

/** A float dtype that is wider than the call's, if the value needs one. */
function floatDtypeFor(
  context: Arithmetic,
  signature: Signature,
  value: Scalar,
  whole: Integer | undefined,
): DType | undefined {
  const { floatDtype } = signature;
  const origin = originOf(context, value);
  const isInteger = value.kind.name === 'integer';
  if (sizeOf(floatDtype) === 8 || (isInteger && origin === FLOAT32)) return undefined;
  const isLargeInteger = value.isRounded && !whole && (origin & (LARGE | FLOAT32)) === LARGE;
  if (!isInteger && (origin & DATA32 || isLargeInteger)) return 'float64';
  const isHeld = !whole || magnitudeOf(whole) <= (EXACT_UP_TO[floatDtype] as number);
  if (isHeld) return !isInteger && origin & DATA16 ? 'float32' : undefined;
  const isFromFloat32 = origin & FLOAT32 && !(origin & (DATA | LARGE));
  const isFloat32Enough =
    isElement(context, value) ||
    isFromFloat32 ||
    fitsIn(whole, SAFE32) ||
    (isInteger ? isExactIn('f32', value) : !(origin & (DATA | LARGE))) ||
    isShortCount(signature, origin, whole);
  return isFloat32Enough ? 'float32' : 'float64';
}

/** A variable that goes up in small steps has no bound. But it counts elements or rounds, and this call has few. */
function isShortCount({ hasShortBuffers, args }: Signature, origin: Origin, whole: Integer): boolean {
  const isUnbounded = magnitudeOf(whole) >> 53n === 1n;
  const hasSmallNumbers = args.every((arg) => 'rank' in arg || !arg.bounds || fitsIn(arg.bounds, SAFE32));
  return isUnbounded && (origin & ~ARGUMENT) === LARGE && hasShortBuffers && hasSmallNumbers;
}
