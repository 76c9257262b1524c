// What a window finds beyond the ends of an axis.
import { deviceFunction } from '@warpdock/jit';
import type { FloatArray } from '../floats.js';

export const EDGES = ['zeros', 'nearest', 'reflect', 'mirror', 'wrap'] as const;
export type Edge = (typeof EDGES)[number];

const modulo = (index: number, period: number): number => {
  const rest = index % Math.max(period, 1);
  return rest < 0 ? rest + period : rest;
};

/** Each gives the index of the element that stands for one outside. */
const SOURCES: Record<Edge, (index: number, length: number) => number> = {
  zeros: (index) => index,
  nearest: (index, length) => Math.min(Math.max(index, 0), length - 1),
  reflect: (index, length) => Math.min(modulo(index, 2 * length), modulo(-1 - index, 2 * length)),
  mirror: (index, length) => Math.min(modulo(index, 2 * length - 2), modulo(-index, 2 * length - 2)),
  wrap: modulo,
};

export type Pixel = (image: FloatArray<2> | FloatArray<3>, y: number, x: number, channel: number) => number;

/** Reads an image at any position. One that `isFlat` has no axis for channels. */
export function pixelOf(edge: Edge, isFlat = false): Pixel {
  const [sourceOf, isZeros] = [SOURCES[edge], edge === 'zeros'];
  const inside = (index: number, length: number): number =>
    isZeros || (index >= 0 && index < length) ? index : sourceOf(index, length) | 0;
  return deviceFunction<Pixel>(
    (image, y, x, channel) => {
      const [row, column] = [inside(y, image.length), inside(x, image.shape[1])];
      return (
        (isFlat
          ? (image as FloatArray<2>)[row]?.[column]
          : (image as FloatArray<3>)[row]?.[column]?.[channel]) ?? 0
      );
    },
    { uses: { isZeros, isFlat, inside, sourceOf: deviceFunction(sourceOf, { uses: { modulo } }) } },
  );
}
