// The shapes of a call's outputs.
import type { Region } from '../buffer/region.js';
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

/** One shape for each output, from the declaration's own rule. */
export function declaredShapes(
  layout: Layout,
  values: readonly Argument[],
  options: Readonly<Record<string, unknown>>,
  outputTypes: readonly DTypeInfo[],
): Shape[] {
  const inputs: Record<string, Shape> = {};
  for (let index = 0; index < layout.inputCount; index++) {
    const value = values[index];
    inputs[(layout.slots[index] as Slot).name] = typeof value === 'object' ? value.shape : SCALAR_SHAPE;
  }
  const shapes = layout.descriptor.declaration.shape?.(inputs, options as never);
  return outputTypes.map((type, output) => {
    const { name, subject } = layout.slots[layout.firstOutput + output] as Slot;
    return toShape(subject, Array.isArray(shapes) ? shapes : (shapes as Record<string, Shape>)?.[name], type);
  });
}
