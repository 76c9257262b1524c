// What the declarations of reductions share.

import type { DType, Item } from '../dtype/dtype.js';
import { mismatch } from '../errors/wording.js';
import { describeShape, lengthOf, type Shape } from '../shape/shape.js';
import type { Example } from './declaration.js';
import type { HostTensor } from './reference.js';

/** The dtype of a sum, where it differs from that of the elements. */
export const SUM_DTYPES = {
  bool: 'int64',
  int8: 'int64',
  int16: 'int64',
  int32: 'int64',
  uint8: 'uint64',
  uint16: 'uint64',
  uint32: 'uint64',
  float16: 'float32',
  bfloat16: 'float32',
} as const;

/** The dtype of a mean, where it differs from that of the elements. */
export const MEAN_DTYPES = {
  bool: 'float64',
  int8: 'float64',
  uint8: 'float64',
  int16: 'float64',
  uint16: 'float64',
  int32: 'float64',
  uint32: 'float64',
  int64: 'float64',
  uint64: 'float64',
  float16: 'float32',
  bfloat16: 'float32',
} as const;

const AXIS = {
  type: 'integer',
  optional: true,
  summary: 'The axis to reduce; a negative one counts from the end. All of them by default',
} as const;

/**
 * These are added only on request, because a new option changes a kernel's signature and so makes its built library
 * stale.
 */
const FLAGS = {
  keepDims: { type: 'boolean', default: false, summary: 'Keeps each reduced axis, with the length 1' },
  skipNaN: { type: 'boolean', default: false, summary: 'Leaves out the elements that are NaN' },
} as const;

type Flag = keyof typeof FLAGS;

interface Reduced {
  readonly axis: number | undefined;
  readonly keepDims?: boolean;
}

/** To spread into the declaration of a kernel that reduces `x`, whole or along the option `axis`. */
export function reduction<Chosen extends Flag = never>(
  name: string,
  { needsElements = false, flags = [] }: { needsElements?: boolean; flags?: readonly Chosen[] } = {},
) {
  const chosen = Object.fromEntries(flags.map((flag) => [flag, FLAGS[flag]]));
  const has = (flag: Flag): boolean => flag in chosen;
  return {
    name,
    inputs: [{ name: 'x' }],
    options: { axis: AXIS, ...chosen } as { readonly axis: typeof AXIS } & {
      readonly [F in Chosen]: (typeof FLAGS)[F];
    },
    scratch: true,
    shape: ({ x }: { readonly x: Shape }, { axis, keepDims }: Reduced): Shape =>
      reducedShape(name, x, { axis, keepDims: has('keepDims') && keepDims }, needsElements),
    examples: (size: number): Partial<Example>[] => [
      ...reductionExamples(size),
      ...(has('keepDims') ? [along(0, [3, Math.ceil(size / 3)], { keepDims: true })] : []),
      ...(has('skipNaN') ? examplesWithNaN(size) : []),
    ],
  } as const;
}

/**
 * The position of an axis in a shape. A negative axis counts from the end, and one that the shape doesn't have is
 * ERR_RANGE.
 */
export function axisOf(subject: string, axis: number, shape: Shape): number {
  if (axis >= -shape.length && axis < shape.length) return axis < 0 ? axis + shape.length : axis + 0;
  throw mismatch('ERR_RANGE', subject, `an axis of the shape ${describeShape(shape)}`, String(axis));
}

function reducedShape(
  kernel: string,
  shape: Shape,
  { axis, keepDims }: Reduced,
  needsElements: boolean,
): Shape {
  const position = axis === undefined ? undefined : axisOf(`${kernel} option axis`, axis, shape);
  if (needsElements && (position === undefined ? lengthOf(shape) : shape[position]) === 0) {
    throw mismatch(
      'ERR_SHAPE',
      kernel,
      'at least one element to reduce',
      `the shape ${describeShape(shape)}`,
    );
  }
  return shape.flatMap((length, index) => (index !== (position ?? index) ? length : keepDims ? 1 : []));
}

/** For a reference: the values that each element of the result is reduced from. */
export function lanesOf<D extends DType>(
  { data, shape }: HostTensor<D>,
  axis: number | undefined,
  skipNaN = false,
): Item<D>[][] {
  if (skipNaN)
    return lanesOf<D>({ data, shape }, axis).map((lane) => lane.filter((value) => !Number.isNaN(value)));
  if (axis === undefined) return lanesOf<D>({ data, shape: [data.length] }, 0);
  const position = (axis + shape.length) % shape.length;
  const [length, inner] = [shape[position] as number, lengthOf(shape.slice(position + 1))];
  return Array.from({ length: lengthOf(shape.slice(0, position)) * inner }, (_, lane) => {
    const start = Math.floor(lane / inner) * length * inner + (lane % inner);
    const values = new Array<Item<D>>(length);
    for (let step = 0; step < length; step++) values[step] = data[start + step * inner] as Item<D>;
    return values;
  });
}

function along(axis: number, x: Shape, options = {}): Partial<Example> {
  return { shapes: { x }, options: { axis, ...options } };
}

/** The whole of `x`, then long and short rows and columns. */
function reductionExamples(size: number): Partial<Example>[] {
  const rest = (taken: number): number => Math.ceil(size / taken);
  return [
    {},
    along(1, [3, rest(3)]),
    along(-1, [rest(100), 100]),
    along(0, [rest(8), 8]),
    along(0, [3, rest(3)]),
    along(1, [2, rest(10), 5]),
  ];
}

/** Two examples with NaNs among their values. In the second, one column is all NaN. */
function examplesWithNaN(size: number): Partial<Example>[] {
  const x = (index: number): number => (index % 5 === 1 || index % 7 < 2 ? Number.NaN : (index * 37) % 101);
  return [{ options: { skipNaN: true } }, along(0, [Math.ceil(size / 5), 5], { skipNaN: true })].map(
    (example) => ({ ...example, values: { x } }),
  );
}
