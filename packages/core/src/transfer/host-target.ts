import { constants } from 'node:buffer';
import type { DTypeInfo, HostArray } from '../dtype/dtype.js';
import { assertAttached, isTypedArray } from '../dtype/typed-array.js';
import { WarpdockError } from '../errors/error.js';
import { describeBytes, describeValue, mismatch } from '../errors/wording.js';
import { native } from '../native/load.js';

const HUGE_PAGE_THRESHOLD = 4 * 1024 * 1024;
/** From this size on, zeroing a new array takes longer than filling it from the card. */
const UNZEROED_THRESHOLD = 64 * 1024;
const READ_IN_PARTS = 'Read it in parts, with subarray().';

export function checkFitsOneArray(subject: string, count: number, unit: string, remedy: string): void {
  if (count <= constants.MAX_LENGTH) return;
  const expected = `at most ${constants.MAX_LENGTH} ${unit}, this Node's limit for one array`;
  throw mismatch('ERR_RANGE', subject, expected, String(count), remedy);
}

/** The array that a read fills: `into` once it is checked, or a new one. */
export function targetArray(subject: string, type: DTypeInfo, length: number, into: unknown): HostArray {
  if (into === undefined) return newHostArray(subject, type, length, READ_IN_PARTS);
  if (!isTypedArray(into) || into[Symbol.toStringTag] !== type.HostArray.name) {
    const code = isTypedArray(into) ? 'ERR_DTYPE' : 'ERR_ARGUMENT';
    throw mismatch(code, `${subject} into`, `${type.HostArray.name} for ${type.name}`, describeValue(into));
  }
  assertAttached(`${subject} into`, into);
  if (into.length !== length) {
    throw mismatch('ERR_SHAPE', `${subject} into`, `${length} elements`, String(into.length));
  }
  return into as HostArray;
}

/** Its contents are undefined, so the caller must fill all of it before anyone else sees it. */
export function newHostArray(subject: string, type: DTypeInfo, length: number, remedy: string): HostArray {
  checkFitsOneArray(subject, length, 'elements', remedy);
  const bytes = length * type.HostArray.BYTES_PER_ELEMENT;
  let array: HostArray;
  try {
    const isZeroed = bytes < UNZEROED_THRESHOLD || bytes > constants.MAX_LENGTH;
    array = isZeroed ? new type.HostArray(length) : new type.HostArray(Buffer.allocUnsafeSlow(bytes).buffer);
  } catch (cause) {
    const message = `${subject}: the host has no room for ${describeBytes(bytes)}. ${remedy}`;
    throw new WarpdockError('ERR_OUT_OF_MEMORY', message, { cause });
  }
  if (bytes >= HUGE_PAGE_THRESHOLD) native.preferHugePages(array);
  return array;
}

/** JavaScript can take an array's memory away at any await. */
export function assertStillHolds(array: HostArray, length: number): void {
  if (array.length >= length) return;
  throw new WarpdockError(
    'ERR_ARGUMENT',
    'read: `into` was shrunk, transferred or disposed while the read was pending. ' +
      'Leave it alone until the promise settles.',
  );
}
