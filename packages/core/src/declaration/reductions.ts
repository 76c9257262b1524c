// What the declarations of reductions share.

import type { DType, Item } from '../dtype/dtype.js';
import { mismatch } from '../errors/wording.js';
import { describeShape, lengthOf, type Shape } from '../shape/shape.js';
import type { Example } from './declaration.js';
import type { HostTensor } from './reference.js';

/** To spread into the declaration of a kernel that reduces `x`, whole or along the option `axis`. */
export function reduction(name: string, { needsElements = false } = {}) {
  return {
    name,
    inputs: [{ name: 'x' }],
    options: {
      axis: {
        type: 'integer',
        optional: true,
        summary: 'The axis to reduce; a negative one counts from the end. All of them by default',
      },
    },
    scratch: true,
    shape: ({ x }: { readonly x: Shape }, { axis }: { readonly axis: number | undefined }): Shape =>
      reducedShape(name, x, axis, needsElements),
    examples: reductionExamples,
  } as const;
}

function reducedShape(kernel: string, shape: Shape, axis: number | undefined, needsElements: boolean): Shape {
  if (axis !== undefined && (axis < -shape.length || axis >= shape.length)) {
    throw mismatch(
      'ERR_RANGE',
      `${kernel} option axis`,
      `an axis of the shape ${describeShape(shape)}`,
      String(axis),
    );
  }
  if (needsElements && (axis === undefined ? lengthOf(shape) : shape.at(axis)) === 0) {
    throw mismatch(
      'ERR_SHAPE',
      kernel,
      'at least one element to reduce',
      `the shape ${describeShape(shape)}`,
    );
  }
  return axis === undefined ? [] : shape.filter((_, index) => index !== (axis + shape.length) % shape.length);
}

/** For a reference: the values that each element of the result is reduced from. */
export function lanesOf<D extends DType>(
  { data, shape }: HostTensor<D>,
  axis: number | undefined,
): Item<D>[][] {
  if (axis === undefined) return [Array.from(data)];
  const position = (axis + shape.length) % shape.length;
  const [length, inner] = [shape[position] as number, lengthOf(shape.slice(position + 1))];
  return Array.from({ length: lengthOf(shape.slice(0, position)) * inner }, (_, lane) => {
    const start = Math.floor(lane / inner) * length * inner + (lane % inner);
    return Array.from({ length }, (_, step) => data[start + step * inner] as Item<D>);
  });
}

/** The whole of `x`, then long and short rows and columns. */
function reductionExamples(size: number): Partial<Example>[] {
  const along = (axis: number, ...x: number[]): Partial<Example> => ({ shapes: { x }, options: { axis } });
  const rest = (taken: number): number => Math.ceil(size / taken);
  return [
    {},
    along(1, 3, rest(3)),
    along(-1, rest(100), 100),
    along(0, rest(8), 8),
    along(0, 3, rest(3)),
    along(1, 2, rest(10), 5),
  ];
}
