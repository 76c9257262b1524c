// Shapes that a declaration gives by name, such as ['n', 'c'].
import { mismatch } from '../errors/wording.js';
import { describeShape, isSameShape, type Shape } from '../shape/shape.js';
import type { KernelDeclaration, NamedShape } from './declaration.js';

export const ANY_AXES = '...';

/** By name: the axes that it stands for in one call, and the argument that settled them. */
export type AxisLengths = Map<string, { readonly lengths: Shape; readonly from: string }>;

/** The inputs and buffer options that have one. */
export function namedShapesOf({
  inputs,
  options = {},
}: KernelDeclaration): [name: string, shape: NamedShape][] {
  return [...inputs.map((input) => [input.name, input] as const), ...Object.entries(options)].flatMap(
    ([name, declared]): [string, NamedShape][] =>
      'shape' in declared && declared.shape ? [[name, declared.shape]] : [],
  );
}

/** An integer option settles the axes that are named after it. */
export function lengthsFromOptions(
  { options = {} }: KernelDeclaration,
  values: Readonly<Record<string, unknown>>,
): AxisLengths {
  const known: AxisLengths = new Map();
  for (const [name, option] of Object.entries(options)) {
    const value = option.type === 'integer' ? (values[name] ?? option.default) : undefined;
    if (typeof value === 'number') known.set(name, { lengths: [value], from: `the option ${name}` });
  }
  return known;
}

/** Adds the names that the shape settles, and throws if it doesn't fit. */
export function matchShape(
  subject: string,
  from: string,
  named: NamedShape,
  shape: Shape,
  known: AxisLengths,
): void {
  const spare = shape.length - named.length;
  const refuse = (reason: string): Error =>
    mismatch('ERR_SHAPE', subject, `the shape [${named.join(', ')}]${reason}`, describeShape(shape));
  if (named.includes(ANY_AXES) ? spare < -1 : spare !== 0) throw refuse('');
  let at = 0;
  for (const axis of named) {
    const count = axis === ANY_AXES ? spare + 1 : 1;
    const lengths = shape.slice(at, at + count);
    at += count;
    if (typeof axis === 'number') {
      if (axis !== lengths[0]) throw refuse('');
      continue;
    }
    const earlier = known.get(axis);
    if (!earlier) known.set(axis, { lengths, from });
    else if (!isSameShape(earlier.lengths, lengths)) {
      const value = axis === ANY_AXES ? describeShape(earlier.lengths) : earlier.lengths[0];
      throw refuse(`, where ${axis} is ${value} as in ${earlier.from}`);
    }
  }
}

export function shapeFrom(named: NamedShape, known: AxisLengths): number[] {
  return named.flatMap((axis) => (typeof axis === 'number' ? axis : (known.get(axis)?.lengths ?? [])));
}
