// Nested JavaScript arrays, to and from the flat arrays that transfers use.
import type { NestedNumbers } from '../api/values.js';
import type { DTypeInfo, HostArray } from '../dtype/dtype.js';
import { unfitScalar } from '../dtype/scalar.js';
import { assertAttached, isHostArrayOf, isTypedArray, typeOfArray } from '../dtype/typed-array.js';
import type { ErrorCode, WarpdockError } from '../errors/error.js';
import { describeValue, mismatch } from '../errors/wording.js';
import { describeShape, lengthOf, MAX_RANK, type Shape } from '../shape/shape.js';
import {
  conversionArray,
  convertedSource,
  convertValues,
  type HostSource,
  naturalType,
  sourceOf,
} from './host-source.js';

/** Node ends the process when its heap is full, so `toArray` refuses to make more numbers and arrays than this. */
const MAX_NESTED_VALUES = 2 ** 25;

const isList = (value: unknown): value is ArrayLike<unknown> => Array.isArray(value) || isTypedArray(value);

/** Values that are ready to upload, with the dtype and the shape that they have. */
interface Flattened {
  readonly source: HostSource;
  readonly type: DTypeInfo;
  readonly shape: Shape;
}

/** Takes arrays of any depth. Without `dtype`, the innermost ones must be typed arrays of one kind. */
export function flatten(subject: string, values: unknown, dtype: DTypeInfo | undefined): Flattened {
  const { shape, firstRow } = measure(subject, values);
  const type = dtype ?? naturalType(subject, firstRow);
  if (!Array.isArray(values)) {
    const source = convertedSource(subject, values, type);
    return { source, type, shape: [source.length] };
  }
  const array = conversionArray(subject, type, lengthOf(shape));
  const path: number[] = [];
  const place = (): string => `${subject} element ${path.length === 1 ? path[0] : `[${path.join('][')}]`}`;
  const unlikeFirst = (code: ErrorCode, expected: string, got: string, remedy?: string): WarpdockError =>
    mismatch(code, place(), `${expected}, as the first one is`, got, remedy);
  let filled = 0;

  function visit(list: unknown): void {
    const length = shape[path.length] as number;
    if (isTypedArray(list)) assertAttached(subject, list);
    if (!isList(list) || list.length !== length) {
      const got = isList(list) ? `one of ${list.length}` : describeValue(list);
      throw unlikeFirst('ERR_SHAPE', `an array of ${length}`, got);
    }
    if (path.length === shape.length - 1) {
      copyRow(list, length);
      filled += length;
      return;
    }
    for (let index = 0; index < length; index++) {
      path.push(index);
      visit(list[index]);
      path.pop();
    }
  }

  function copyRow(row: ArrayLike<unknown>, length: number): void {
    if (!dtype && !(isTypedArray(row) && typeOfArray(row) === type)) {
      const remedy = 'To convert the rows, pass a dtype.';
      throw unlikeFirst('ERR_DTYPE', describeValue(firstRow), describeValue(row), remedy);
    }
    if (isTypedArray(row) && type.name !== 'bool' && isHostArrayOf(row, type)) {
      array.set(row as never, filled);
      return;
    }
    const unfit = convertValues(row, length, type, array, filled);
    if (unfit < 0) return;
    path.push(unfit);
    const given = row[unfit];
    throw isList(given)
      ? unlikeFirst('ERR_SHAPE', 'a number', 'an array')
      : unfitScalar(place(), given, type);
  }

  visit(values);
  return { source: sourceOf(array, type), type, shape };
}

/** The shape that the first element of each level gives. */
function measure(subject: string, values: unknown): { shape: Shape; firstRow: unknown } {
  const shape: number[] = [];
  let firstRow = values;
  for (let list: unknown = values; isList(list); list = list[0]) {
    if (shape.push(list.length) > MAX_RANK) {
      throw mismatch('ERR_SHAPE', subject, `at most ${MAX_RANK} axes`, 'arrays that are nested more deeply');
    }
    firstRow = list;
  }
  return { shape, firstRow };
}

export function checkNestable(subject: string, shape: Shape): void {
  const count = shape.reduce((total, _, axis) => total + lengthOf(shape.slice(0, axis + 1)), 0);
  if (count <= MAX_NESTED_VALUES) return;
  const expected = `at most ${MAX_NESTED_VALUES} numbers and inner arrays`;
  const remedy = 'Use read(), which gives a typed array, or take a subarray() first.';
  throw mismatch('ERR_RANGE', subject, expected, `the shape ${describeShape(shape)}`, remedy);
}

/** A 0-d shape gives a number. */
export function nestValues(subject: string, flat: HostArray, shape: Shape): NestedNumbers {
  let next = 0;
  const build = (axis: number): NestedNumbers => {
    const length = shape[axis];
    if (length === undefined) return exactNumber(subject, flat[next] as number | bigint, next++);
    // Growing by push would give each short row room for 17 elements.
    const list = new Array<NestedNumbers>(length);
    for (let index = 0; index < length; index++) list[index] = build(axis + 1);
    return list;
  };
  return build(0);
}

function exactNumber(subject: string, value: number | bigint, index: number): number {
  if (typeof value === 'number' || (value >= -(2n ** 53n) && value <= 2n ** 53n)) return Number(value);
  const remedy = 'A number would round it. Use read(), which gives bigints.';
  throw mismatch(
    'ERR_RANGE',
    `${subject} element ${index}`,
    'an integer from -2^53 to 2^53',
    String(value),
    remedy,
  );
}
