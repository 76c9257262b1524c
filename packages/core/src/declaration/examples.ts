import type { DType } from '../dtype/dtype.js';
import type { Shape } from '../shape/shape.js';
import type { Example, KernelDeclaration, NamedShape, OptionDeclaration } from './declaration.js';
import {
  ANY_AXES,
  type AxisLengths,
  lengthsFromOptions,
  matchShape,
  namedShapesOf,
  shapeFrom,
} from './named-shapes.js';

const LIST_LENGTH = 3;

/**
 * Calls whose largest input has about `size` elements. By default there is one, with all inputs of that length. With
 * named shapes there are two: one with axes of similar lengths, and one with a long first axis.
 */
export function examplesOf(declaration: KernelDeclaration, size: number, dtype?: DType): Example[] {
  const named = new Map(namedShapesOf(declaration));
  const required = Object.entries(declaration.options ?? {}).flatMap(([name, option]) =>
    option.type === 'buffer' || 'default' in option || 'optional' in option
      ? []
      : [[name, anyValueOf(option)]],
  );
  const examples = declaration.examples?.(size, dtype) ?? (named.size > 0 ? [{}, {}] : [{}]);
  return examples.map(({ shapes: given = {}, options: chosen, values = {} }, index) => {
    const options = { ...Object.fromEntries(required), ...chosen };
    const known = lengthsFromOptions(declaration, options);
    for (const [key, shape] of Object.entries(given)) {
      const own = named.get(key.replace(/\[.*/, ''));
      if (own) matchShape(`${declaration.name} example ${key}`, key, own, shape, known);
    }
    chooseLengths([...named.values()], known, size, index > 0);
    const shapes: Record<string, Shape> = {};
    for (const { name, kind } of declaration.inputs) {
      if (kind === 'scalar' || `${name}[0]` in given) continue;
      const keys =
        kind === 'list' ? Array.from({ length: LIST_LENGTH }, (_, item) => `${name}[${item}]`) : [name];
      const own = named.get(name);
      for (const key of keys) shapes[key] = own ? shapeFrom(own, known) : [size];
    }
    // The second call also passes the buffer options whose shapes are known.
    for (const [name, own] of named)
      if (index > 0 && !declaration.examples && declaration.options?.[name])
        shapes[name] = shapeFrom(own, known);
    return { shapes: { ...shapes, ...given }, options, values };
  });
}

/** Each name gets another length, so that a kernel which confuses two axes is found out. */
function chooseLengths(
  shapes: readonly NamedShape[],
  known: AxisLengths,
  size: number,
  isLong: boolean,
): void {
  const isOpen = (axis: string | number): axis is string => typeof axis === 'string' && !known.has(axis);
  const rank = Math.max(1, ...shapes.map((shape) => shape.filter(isOpen).length));
  const side = Math.ceil(size ** (1 / rank));
  [...new Set(shapes.flat().filter(isOpen))].forEach((name, index) => {
    const isLongAxis = isLong && index === 0;
    const length = isLongAxis
      ? Math.ceil(size / 3 ** (rank - 1))
      : (isLong ? Math.min(side, 2) : side) + index;
    known.set(name, {
      lengths: name === ANY_AXES && isLong ? [2, Math.ceil(length / 2)] : [length],
      from: name,
    });
  });
}

function anyValueOf(option: OptionDeclaration): unknown {
  if ('values' in option) return option.values[0];
  if (option.type === 'boolean') return false;
  const { min = -Infinity, max = Infinity } = option as { min?: number; max?: number };
  const value = Math.min(Math.max(1, min), max);
  return option.type === 'integers' || option.type === 'numbers' ? [value] : value;
}
