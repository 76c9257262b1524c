// Index arithmetic for cutting an array into boxes.
import type { Shape } from '@warpdock/core';
import { lengthOf } from '@warpdock/core/extend';

/** A box of at most `budget` elements that is long on both the first and the last axes. */
export function tileExtents(shape: Shape, budget: number): number[] {
  const extents = shape.map(() => 1);
  const grow = (axes: readonly number[], limit: number): void => {
    for (const axis of axes) {
      const room = Math.floor(limit / (lengthOf(extents) / (extents[axis] as number)));
      extents[axis] = Math.min(shape[axis] as number, Math.max(room, extents[axis] as number));
      if (extents[axis] !== shape[axis]) return;
    }
  };
  const axes = [...shape.keys()];
  grow(axes, Math.sqrt(budget));
  grow(axes.toReversed(), budget);
  grow(axes, budget);
  return extents;
}

/** Every index below `limits` in row-major order, in one array that is reused. */
function* indicesOf(limits: Shape, steps: Shape = limits.map(() => 1)): Generator<readonly number[]> {
  const index = limits.map(() => 0);
  for (;;) {
    yield index;
    let axis = limits.length - 1;
    for (; axis >= 0; axis--) {
      index[axis] = (index[axis] as number) + (steps[axis] as number);
      if ((index[axis] as number) < (limits[axis] as number)) break;
      index[axis] = 0;
    }
    if (axis < 0) return;
  }
}

export function* tilesOf(shape: Shape, most: Shape): Generator<{ origin: Shape; extents: Shape }> {
  for (const origin of indicesOf(shape, most)) {
    const extents = most.map((extent, axis) =>
      Math.min(extent, (shape[axis] as number) - (origin[axis] as number)),
    );
    yield { origin: [...origin], extents };
  }
}

/** The consecutive stretches that a box makes in a row-major array, as offsets and lengths. */
export function* runsOf(shape: Shape, origin: Shape, extents: Shape): Generator<[number, number]> {
  const lastPartial = Math.max(
    0,
    extents.findLastIndex((extent, axis) => extent !== shape[axis]),
  );
  const length = lengthOf(extents.slice(lastPartial));
  for (const index of indicesOf(extents.slice(0, lastPartial))) {
    const offset = shape.reduce(
      (sum, extent, axis) => sum * extent + (origin[axis] as number) + (index[axis] ?? 0),
      0,
    );
    yield [offset, length];
  }
}

/** From column-major to row-major order, for elements of `size` bytes. */
export function transposeInto(to: Uint8Array, from: Uint8Array, extents: Shape, size: number): void {
  const Word = size === 1 ? Uint8Array : size === 2 ? Uint16Array : Uint32Array;
  const [target, source] = [new Word(to.buffer as ArrayBuffer), new Word(from.buffer as ArrayBuffer)];
  const words = size / Word.BYTES_PER_ELEMENT;
  const rows = extents[0] as number;
  const columns = extents.at(-1) as number;
  const middle = extents.slice(1, -1);
  const [rowStride, columnStride] = [lengthOf(middle) * columns * words, lengthOf(middle) * rows * words];
  // In square blocks, so that neither side is walked a cache line at a time.
  const block = 32;
  let targetBase = 0;
  for (const index of indicesOf(middle)) {
    const sourceBase =
      middle.reduceRight((sum, extent, axis) => sum * extent + (index[axis] as number), 0) * rows * words;
    for (let top = 0; top < rows; top += block) {
      const bottom = Math.min(rows, top + block);
      for (let column = 0; column < columns; column++) {
        let read = sourceBase + column * columnStride + top * words;
        let write = targetBase + top * rowStride + column * words;
        for (let row = top; row < bottom; row++, read += words, write += rowStride) {
          target[write] = source[read] as number;
          if (words === 2) target[write + 1] = source[read + 1] as number;
        }
      }
    }
    targetBase += columns * words;
  }
}
