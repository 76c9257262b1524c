import type { BufferOf, DType } from '@warpdock/core';
import { viewBytes } from '@warpdock/core/extend';
import { bytesOf, isHalf, type Values } from '../host/values.js';

/** 16-bit floats come either as their bits, or as numbers that have yet to be rounded. */
export function upload(target: BufferOf<DType>, values: Values): void {
  if (isHalf(target.dtype) && !(values instanceof Uint16Array)) {
    const rounded = target.context.from(values, { dtype: target.dtype });
    target.copyFrom(rounded);
    rounded.dispose();
  } else viewBytes(target).write(bytesOf(values));
}
