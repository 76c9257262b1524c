// The elements that a call computes, in as few axes as its broadcasting allows.
import type { Shape } from '@warpdock/core';

export interface Domain {
  /** At least one. */
  readonly extents: readonly number[];
  /** For each argument, bit j says that it varies along axis j. It is 0 for all but a broadcast buffer. */
  readonly masks: readonly number[];
}

/** A reduction sees the elements as [outer, length, inner], and reduces the middle axis. */
export interface Axes {
  readonly outer: number;
  readonly length: number;
  readonly inner: number;
}

/** The mask of an argument that has every element. */
export const fullMask = (rank: number): number => (2 ** rank - 1) | 0;

/** Drops axes of one element, and joins neighbours along which the same arguments vary. */
export function collapse(shape: Shape, argumentShapes: readonly Shape[]): Domain {
  const extents: number[] = [];
  const masks = argumentShapes.map(() => 0);
  let previous: boolean[] | undefined;
  shape.forEach((extent, axis) => {
    if (extent === 1) return;
    const varies = argumentShapes.map((own) => (own[axis - shape.length + own.length] ?? 1) !== 1);
    if (previous?.every((flag, index) => flag === varies[index])) {
      extents.push((extents.pop() as number) * extent);
      return;
    }
    varies.forEach((flag, index) => {
      if (flag) masks[index] = (masks[index] as number) | (1 << extents.length);
    });
    extents.push(extent);
    previous = varies;
  });
  return { extents: extents.length > 0 ? extents : [1], masks };
}
