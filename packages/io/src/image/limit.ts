import type { DType, Shape } from '@warpdock/core';
import { MAX_IMAGE } from '../limits.js';
import { byteLengthOf } from '../write/source.js';

/** Says why an image is too large to hold whole on the host, if it is. */
export function excessOf(dtype: DType, shape: Shape): string | undefined {
  const [height = 0, width = 0] = shape;
  const bytes = byteLengthOf({ dtype, shape });
  if (height * width <= MAX_IMAGE.pixels && bytes <= MAX_IMAGE.bytes) return undefined;
  return (
    `an image may have ${MAX_IMAGE.pixels} pixels that take ${MAX_IMAGE.bytes} bytes, and this one has ` +
    `${width} by ${height} that take ${bytes}. Cut it into tiles, or make it smaller.`
  );
}
