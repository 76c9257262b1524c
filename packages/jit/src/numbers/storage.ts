// Between a dtype's bits and the value that the function sees.
import type { DType } from '@warpdock/core';
import { sizeOf } from '@warpdock/core/extend';
import { isSigned, storageTypeOf } from '../ir/program.js';
import { constant, isFloat, type Register } from '../ir/registers.js';
import { toInt32 } from './bits.js';
import { BOOLEAN, FLOAT, type Integer, integer } from './kinds.js';
import { type Arithmetic, precisely, registerAs, type Scalar, scalar, truthOf } from './scalar.js';

export const isFloatDtype = (dtype: DType): boolean => dtype.includes('float');

export function rangeOf(dtype: DType): Integer {
  const count = 2n ** BigInt(8 * sizeOf(dtype));
  const least = isSigned(dtype) ? -count / 2n : 0n;
  return integer(least, least + count - 1n, sizeOf(dtype) === 8);
}

export function fromStorage({ builder, floatType }: Arithmetic, dtype: DType, bits: Register): Scalar {
  if (dtype === 'bool') return scalar(BOOLEAN, builder.convert(bits, 'pred'));
  if (!isFloatDtype(dtype))
    return scalar(rangeOf(dtype), dtype === 'uint32' ? builder.compute('zeroExtend', bits) : bits);
  const value =
    sizeOf(dtype) > 2 ? bits : builder.compute(dtype === 'float16' ? 'fromFloat16' : 'fromBfloat16', bits);
  return scalar(FLOAT, builder.convert(value, floatType));
}

/** As `cast` does: an integer wraps, and a float is truncated and saturates, with 0 for NaN. */
export function toStorage(context: Arithmetic, dtype: DType, value: Scalar): Register {
  const { builder } = context;
  const type = storageTypeOf(dtype);
  if (dtype === 'bool') return builder.convert(truthOf(context, value), type);
  if (isFloat(type)) return registerAs(context, value, type);
  if (isFloatDtype(dtype)) {
    const float =
      value.kind.name === 'float' && value.constant === undefined
        ? value.register
        : registerAs(context, value, 'f64');
    return builder.compute(dtype === 'float16' ? 'toFloat16' : 'toBfloat16', float);
  }
  if (sizeOf(dtype) === 8) return registerAs(context, precisely(context, value), type);
  if (value.kind.name !== 'float') return wrapped(context, dtype, toInt32(context, value).register);
  const { least, greatest } = rangeOf(dtype);
  const whole = builder.convert(precisely(context, value).register, dtype === 'uint32' ? 's64' : 's32');
  const atLeast = builder.compute('max', whole, constant(whole.type, least));
  return builder.convert(builder.compute('min', atLeast, constant(whole.type, greatest)), type);
}

/** A store would drop the upper bits by itself, but a reduction uses the value without storing it. */
function wrapped({ builder }: Arithmetic, dtype: DType, bits: Register): Register {
  if (sizeOf(dtype) === 4) return bits;
  const spare = constant('s32', 32 - 8 * sizeOf(dtype));
  return builder.compute(
    isSigned(dtype) ? 'shiftRight' : 'shiftRightUnsigned',
    builder.compute('shiftLeft', bits, spare),
    spare,
  );
}
