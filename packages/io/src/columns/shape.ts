import { type Shape, type ShapeLike, WarpdockError } from '@warpdock/core';
import { describeShape, lengthOf } from '@warpdock/core/extend';

/** The shape that was asked for, if it fits, else the file's own. */
export function finalShape(name: string, own: Shape, shape: ShapeLike | undefined): Shape {
  if (shape === undefined) return own;
  const wanted = [shape].flat();
  const [length, wantedLength] = [lengthOf(own), lengthOf(wanted)];
  if (length === wantedLength) return wanted;
  throw new WarpdockError(
    'ERR_SHAPE',
    `${name}: the shape ${describeShape(wanted)} needs ${wantedLength} values, and the file holds ${length}.`,
  );
}

export function noRows(name: string): WarpdockError {
  return new WarpdockError(
    'ERR_SHAPE',
    `${name}: it holds a single value, which has no rows. Read it with readArray.`,
  );
}
