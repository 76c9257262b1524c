// Which element of each input an elementwise kernel reads.
import type { Shape } from '@warpdock/core';
import { broadcastShapes, type HostTensor, lengthOf } from '@warpdock/core/extend';

export function resultShapeOf(inputs: Readonly<Record<string, HostTensor>>): Shape {
  return broadcastShapes(
    'The example',
    Object.values(inputs).map(({ shape }) => shape),
  );
}

/** The input with one element for each of the result's, by NumPy's rule. */
export function broadcastTo({ data, shape }: HostTensor, result: Shape): ArrayLike<number | bigint> {
  const length = lengthOf(result);
  if (data.length === length) return data;
  const elements = new Array<number | bigint>(length);
  for (let index = 0; index < length; index++)
    elements[index] = data[sourceIndex(shape, result, index)] as number | bigint;
  return elements;
}

function sourceIndex(shape: Shape, result: Shape, index: number): number {
  let position = 0;
  let stride = 1;
  let rest = index;
  for (let back = 1; back <= shape.length; back++) {
    const length = shape[shape.length - back] as number;
    const resultLength = result[result.length - back] as number;
    if (length > 1) position += (rest % resultLength) * stride;
    rest = Math.floor(rest / resultLength);
    stride *= length;
  }
  return position;
}

export function positionOf(shape: Shape, index: number): number[] {
  return shape.map((length, axis) => Math.floor(index / lengthOf(shape.slice(axis + 1))) % length);
}
