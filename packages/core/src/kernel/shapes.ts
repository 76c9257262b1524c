// The shapes of a call's outputs.
import type { Region } from '../buffer/region.js';
import { type AxisLengths, lengthsFromOptions, matchShape, shapeFrom } from '../declaration/named-shapes.js';
import type { DTypeInfo } from '../dtype/dtype.js';
import { mismatch } from '../errors/wording.js';
import { broadcastShapes } from '../shape/broadcast.js';
import { checkShape, describeShape, endsWith, isSameShape, type Shape, toShape } from '../shape/shape.js';
import type { Argument, Layout, Slot } from './layout.js';

/** A copy, because a buffer's own shape is frozen, and V8's array methods are many times slower on a frozen array. */
function shapeOf(value: Argument): Shape {
  const copy: number[] = [];
  if (typeof value !== 'object') return copy;
  const { shape } = value;
  for (let axis = 0; axis < shape.length; axis++) copy.push(shape[axis] as number);
  return copy;
}

/** The shape of an elementwise kernel's result, once all inputs are known to fit it. */
export function elementwiseShape(layout: Layout, values: readonly Argument[], lead: Region): Shape {
  let widest = lead;
  let areAlike = true;
  for (let index = 0; index < layout.inputCount; index++) {
    const value = values[index];
    if (typeof value !== 'object' || value.hasShapeOf(lead)) continue;
    areAlike = false;
    if (value.rank > widest.rank) widest = value;
  }
  if (areAlike) return lead.shape;
  const shape = layout.broadcasts ? broadcastShape(layout, values, widest.shape) : widest.shape;
  checkUnbroadcast(layout, values, shape);
  return shape;
}

function broadcastShape({ name, inputCount }: Layout, values: readonly Argument[], widest: Shape): Shape {
  const shapes: Shape[] = [];
  for (let index = 0; index < inputCount; index++) shapes.push(shapeOf(values[index]));
  if (shapes.every((shape) => endsWith(widest, shape))) return widest;
  return checkShape(name, broadcastShapes(name, shapes));
}

/** An input that isn't broadcast has the result's shape. */
function checkUnbroadcast(layout: Layout, values: readonly Argument[], shape: Shape): void {
  const { inputs } = layout.descriptor.declaration;
  for (let index = 0; index < layout.inputCount; index++) {
    const [value, kind] = [values[index], inputs[index]?.kind];
    if (typeof value !== 'object' || kind === 'broadcast') continue;
    if (isSameShape(shape, value.shape)) continue;
    const expected = `the shape ${describeShape(shape)}`;
    const { subject } = layout.slots[index] as Slot;
    throw mismatch('ERR_SHAPE', subject, expected, describeShape(value.shape), "This input isn't broadcast.");
  }
}

/** One shape for each output, from the declaration's named shapes or its own rule. `slots` has the lists' items too. */
export function declaredShapes(
  layout: Layout,
  slots: readonly Slot[],
  values: readonly Argument[],
  options: Readonly<Record<string, unknown>>,
  callType: DTypeInfo,
  outputTypes: readonly DTypeInfo[],
): Shape[] {
  const { declaration } = layout.descriptor;
  const known =
    declaration.shape && layout.namedShapes.size === 0
      ? undefined
      : matchNamedShapes(layout, slots, values, options);
  const shapes = declaration.shape?.(
    inputShapes(layout, slots, values) as never,
    options as never,
    callType.name,
  );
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
    const { name, item } = slots[index] as Slot;
    inputs[name] = item ? [] : shapeOf(values[index]);
  }
  // The items of lists come last, under their lists' names.
  for (let index = layout.slots.length; index < slots.length; index++) {
    if (typeof values[index] !== 'object') continue;
    (inputs[(slots[index] as Slot).name] as Shape[]).push(shapeOf(values[index]));
  }
  return inputs;
}
