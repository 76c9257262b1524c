import { mismatch } from '../errors/wording.js';
import { describeShape, type Shape } from './shape.js';

/** NumPy's rule: shapes are lined up at their last axes, and a length of 1, or a missing axis, is repeated. */
export function broadcastShapes(subject: string, shapes: readonly Shape[]): Shape {
  let rank = 0;
  for (const { length } of shapes) rank = Math.max(rank, length);
  const result: number[] = [];
  for (let back = rank; back > 0; back--) {
    let length = 1;
    let first: Shape = [];
    for (const shape of shapes) {
      const own = back > shape.length ? 1 : (shape[shape.length - back] as number);
      if (own === 1 || own === length) continue;
      if (length !== 1) throw clash(subject, first, shape);
      length = own;
      first = shape;
    }
    result.push(length);
  }
  return result;
}

function clash(subject: string, a: Shape, b: Shape): Error {
  const remedy = 'Counted from the last axis, lengths must be equal or 1. reshape() can add an axis of 1.';
  return mismatch(
    'ERR_SHAPE',
    subject,
    'shapes that broadcast',
    `${describeShape(a)} and ${describeShape(b)}`,
    remedy,
  );
}
