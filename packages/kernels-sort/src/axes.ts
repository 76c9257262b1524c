import type { Shape } from '@warpdock/core';
import { mismatch } from '@warpdock/core/extend';

/** The shape of `x`, which every kernel here needs to have an axis. */
export function withAnAxis(kernel: string, x: Shape): Shape {
  if (x.length > 0) return x;
  throw mismatch('ERR_SHAPE', `${kernel} x`, 'at least one axis', 'none');
}
