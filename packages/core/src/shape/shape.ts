import { type DTypeInfo, dtypeInfo } from '../dtype/dtype.js';
import { describeValue, mismatch } from '../errors/wording.js';

export type Shape = readonly number[];

/** A shape, or the length of a one-dimensional one. */
export type ShapeLike = number | Shape;

export const MAX_RANK = 32;

export function describeShape(shape: Shape): string {
  return `[${shape.join(', ')}]`;
}

export function lengthOf(shape: Shape): number {
  let length = 1;
  for (let axis = 0; axis < shape.length; axis++) length *= shape[axis] as number;
  return length;
}

/** A checked, frozen copy. */
export function toShape(subject: string, value: unknown, type: DTypeInfo): Shape {
  const extents: unknown = typeof value === 'number' ? [value] : value;
  if (!Array.isArray(extents)) {
    throw mismatch('ERR_SHAPE', subject, 'a length or an array of lengths', describeValue(value));
  }
  if (extents.length > MAX_RANK) {
    throw mismatch('ERR_SHAPE', subject, `at most ${MAX_RANK} axes`, String(extents.length));
  }
  const shape: number[] = [];
  // Empty axes are left out, so that they can't hide an overflow among the others.
  let bytes = type.size;
  for (let axis = 0; axis < extents.length; axis++) {
    const extent = extents[axis];
    if (!Number.isSafeInteger(extent) || extent < 0) {
      throw mismatch('ERR_SHAPE', subject, 'whole lengths from 0 to 2^53 - 1', describeValue(extent));
    }
    shape.push(extent + 0);
    bytes *= extent || 1;
  }
  if (bytes > Number.MAX_SAFE_INTEGER) {
    throw mismatch('ERR_RANGE', subject, 'fewer than 2^53 bytes', `${describeShape(shape)} of ${type.name}`);
  }
  return Object.freeze(shape);
}

/** Checks a length or an array of lengths, and returns it as a frozen shape. It needs no dtype. */
export function checkShape(subject: string, value: unknown): Shape {
  return toShape(subject, value, dtypeInfo('uint8'));
}

/** A checked shape that must hold exactly `length` elements. One of its lengths may be -1, to be inferred. */
export function toShapeOfLength(subject: string, value: unknown, type: DTypeInfo, length: number): Shape {
  const shape = toShape(subject, withInferredAxis(subject, value, type, length), type);
  if (lengthOf(shape) === length) return shape;
  const got = `${describeShape(shape)}, which holds ${lengthOf(shape)}`;
  throw mismatch('ERR_SHAPE', subject, `a shape of ${length} elements`, got);
}

function withInferredAxis(subject: string, value: unknown, type: DTypeInfo, length: number): unknown {
  if (value === -1) return length;
  const axis = Array.isArray(value) && value.length <= MAX_RANK ? value.indexOf(-1) : -1;
  if (axis < 0) return value;
  const given = value as Shape;
  if (given.includes(-1, axis + 1))
    throw mismatch('ERR_SHAPE', subject, 'at most one length of -1', 'several');
  const others = lengthOf(toShape(subject, given.with(axis, 1), type));
  if (others > 0 && length % others === 0) return given.with(axis, length / others);
  const problem = others > 0 ? `which holds a multiple of ${others}` : 'in which -1 could be any length';
  throw mismatch(
    'ERR_SHAPE',
    subject,
    `a shape of ${length} elements`,
    `${describeShape(given)}, ${problem}`,
  );
}

export function endsWith(shape: Shape, tail: Shape): boolean {
  if (shape === tail) return true;
  const skipped = shape.length - tail.length;
  if (skipped < 0) return false;
  for (let axis = 0; axis < tail.length; axis++) if (tail[axis] !== shape[skipped + axis]) return false;
  return true;
}

export function isSameShape(a: Shape, b: Shape): boolean {
  return a.length === b.length && endsWith(a, b);
}
