// Metadata must come back as it was given, so what JSON would change in silence is refused.
import { types } from 'node:util';
import { describeValue, mismatch } from '@warpdock/core/extend';

const MAX_BYTES = 2 ** 20;
const MAX_DEPTH = 32;

/** The last test is for objects of another realm. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

export const isValidDate = (value: unknown): value is Date =>
  types.isDate(value) && !Number.isNaN(value.getTime());

/** `subject` is asked only for an error. */
export function metadataText(subject: () => string, metadata: unknown): string {
  if (metadata === undefined || metadata === null) return '{}';
  if (!isPlainObject(metadata))
    throw mismatch('ERR_ARGUMENT', subject(), 'a plain object', describeValue(metadata));
  const tooLarge = (): Error =>
    mismatch(
      'ERR_RANGE',
      subject(),
      `at most ${MAX_BYTES} bytes as JSON`,
      'more',
      'Keep large values elsewhere.',
    );
  const path: (string | number)[] = [];
  let leastBytes = 0;

  function check(value: unknown): void {
    leastBytes += typeof value === 'string' ? value.length + 2 : 1;
    if (leastBytes > MAX_BYTES) throw tooLarge();
    if (typeof value === 'string' || typeof value === 'boolean' || value === null) return;
    if (Number.isFinite(value) || isValidDate(value)) return;
    const isList = Array.isArray(value);
    if (!isList && !isPlainObject(value)) {
      const expected = 'a string, a finite number, a boolean, null, a Date, an array or a plain object';
      throw mismatch('ERR_ARGUMENT', [subject(), ...path].join('.'), expected, describeValue(value));
    }
    if (path.length >= MAX_DEPTH)
      throw mismatch(
        'ERR_RANGE',
        subject(),
        `at most ${MAX_DEPTH} levels`,
        'more, or an object within itself',
      );
    for (const key of isList ? value.keys() : Object.keys(value)) {
      const member = (value as Record<string, unknown>)[key];
      if (member === undefined && !isList) continue;
      path.push(key);
      check(member);
      path.pop();
    }
  }

  check(metadata);
  const text = JSON.stringify(metadata);
  if (3 * text.length > MAX_BYTES && Buffer.byteLength(text) > MAX_BYTES) throw tooLarge();
  return text;
}
