// Which element of each input an elementwise kernel reads.
import type { Shape } from '@warpdock/core';
import { broadcastShapes, type HostTensor, lengthOf } from '@warpdock/core/extend';

export function resultShapeOf(inputs: Readonly<Record<string, HostTensor>>): Shape {
  return broadcastShapes(
    'The example',
    Object.values(inputs).map(({ shape }) => shape),
  );
}

/** The input's element for the result's element `index`, by NumPy's rule. An operand's is a special case of it. */
export function elementFor({ data, shape }: HostTensor, result: Shape, index: number): number | bigint {
  if (data.length === lengthOf(result)) return data[index] as number | bigint;
  let [position, stride, rest] = [0, 1, index];
  for (let back = 1; back <= shape.length; back++) {
    const [length, resultLength] = [shape[shape.length - back], result[result.length - back]] as [
      number,
      number,
    ];
    if (length > 1) position += (rest % resultLength) * stride;
    rest = Math.floor(rest / resultLength);
    stride *= length;
  }
  return data[position] as number | bigint;
}

export function positionOf(shape: Shape, index: number): number[] {
  return shape.map((length, axis) => Math.floor(index / lengthOf(shape.slice(axis + 1))) % length);
}
