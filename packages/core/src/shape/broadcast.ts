import { mismatch } from '../errors/wording.js';
import { describeShape, type Shape } from './shape.js';

/** NumPy's rule: shapes are lined up at their last axes, and a length of 1, or a missing axis, is repeated. */
export function broadcastShapes(subject: string, shapes: readonly Shape[]): Shape {
  const rank = Math.max(0, ...shapes.map(({ length }) => length));
  return Array.from({ length: rank }, (_, axis) => {
    const lengthIn = (shape: Shape): number => shape[axis - rank + shape.length] ?? 1;
    const [first, ...others] = shapes.filter((shape) => lengthIn(shape) !== 1);
    if (!first) return 1;
    const clash = others.find((shape) => lengthIn(shape) !== lengthIn(first));
    if (!clash) return lengthIn(first);
    const got = `${describeShape(first)} and ${describeShape(clash)}`;
    const remedy = 'Counted from the last axis, lengths must be equal or 1. reshape() can add an axis of 1.';
    throw mismatch('ERR_SHAPE', subject, 'shapes that broadcast', got, remedy);
  });
}
