import { type Shape, WarpdockError } from '@warpdock/core';

/** The shape of `x`, which every kernel here needs to have an axis. */
export function withAnAxis(kernel: string, x: Shape): Shape {
  if (x.length > 0) return x;
  throw new WarpdockError('ERR_SHAPE', `${kernel} x: expected at least one axis, got none.`);
}
