// The shapes of a call's outputs.
import type { Region } from '../buffer/region.js';
import { type AxisLengths, lengthsFromOptions, matchShape, shapeFrom } from '../declaration/named-shapes.js';
import type { DTypeInfo } from '../dtype/dtype.js';
import { mismatch } from '../errors/wording.js';
import { describeShape, endsWith, type Shape, toShape } from '../shape/shape.js';
import type { Argument, Layout, Slot } from './layout.js';

const SCALAR_SHAPE: Shape = Object.freeze([]);

/** The input with the most axes, once the others are known to fit it. */
export function widestInput(layout: Layout, values: readonly Argument[], lead: Region): Region {
  let widest = lead;
  let areAlike = true;
  for (let index = 0; index < layout.inputCount; index++) {
    const value = values[index];
    if (typeof value !== 'object' || value.hasShapeOf(lead)) continue;
    areAlike = false;
    if (value.rank > widest.rank) widest = value;
  }
  if (!areAlike) checkBroadcast(layout, values, widest.shape);
  return widest;
}

function checkBroadcast(layout: Layout, values: readonly Argument[], shape: Shape): void {
  for (let index = 0; index < layout.inputCount; index++) {
    const value = values[index];
    if (typeof value !== 'object') continue;
    const { takesScalar: isOperand, subject } = layout.slots[index] as Slot;
    if (endsWith(shape, value.shape) && (isOperand || value.rank === shape.length)) continue;
    const expected = `the shape ${describeShape(shape)}${isOperand ? ', its trailing axes, or a number' : ''}`;
    throw mismatch(
      'ERR_SHAPE',
      subject,
      expected,
      describeShape(value.shape),
      'There is no other broadcasting.',
    );
  }
}

/** One shape for each output, from the declaration's named shapes or its own rule. `slots` has the lists' items too. */
export function declaredShapes(
  layout: Layout,
  slots: readonly Slot[],
  values: readonly Argument[],
  options: Readonly<Record<string, unknown>>,
  outputTypes: readonly DTypeInfo[],
): Shape[] {
  const { declaration } = layout.descriptor;
  const known =
    declaration.shape && layout.namedShapes.size === 0
      ? undefined
      : matchNamedShapes(layout, slots, values, options);
  const shapes = declaration.shape?.(inputShapes(layout, slots, values) as never, options as never);
  return outputTypes.map((type, output) => {
    const { name, subject } = layout.slots[layout.firstOutput + output] as Slot;
    const named = declaration.outputs?.[name]?.shape;
    if (named && known) return toShape(subject, shapeFrom(named, known), type);
    return toShape(subject, Array.isArray(shapes) ? shapes : (shapes as Record<string, Shape>)?.[name], type);
  });
}

function matchNamedShapes(
  layout: Layout,
  slots: readonly Slot[],
  values: readonly Argument[],
  options: Readonly<Record<string, unknown>>,
): AxisLengths {
  const known = lengthsFromOptions(layout.descriptor.declaration, options);
  slots.forEach(({ name, subject }, index) => {
    const [value, named] = [values[index], layout.namedShapes.get(name)];
    if (named && typeof value === 'object') matchShape(subject, name, named, value.shape, known);
  });
  return known;
}

function inputShapes(
  layout: Layout,
  slots: readonly Slot[],
  values: readonly Argument[],
): Record<string, Shape | Shape[]> {
  const inputs: Record<string, Shape | Shape[]> = {};
  for (let index = 0; index < layout.inputCount; index++) {
    const [{ name, item }, value] = [slots[index] as Slot, values[index]];
    if (item)
      inputs[name] = values
        .filter((_, at) => at > index && slots[at]?.name === name)
        .map((buffer) => (buffer as Region).shape);
    else inputs[name] = typeof value === 'object' ? value.shape : SCALAR_SHAPE;
  }
  return inputs;
}
