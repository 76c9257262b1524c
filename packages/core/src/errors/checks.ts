import { describeValue, mismatch, oneOf } from './wording.js';

const NO_OPTIONS = Object.freeze({});

/** Accepts undefined or a plain object. It refuses unknown keys, so that a misspelt option is never ignored. */
export function checkOptions(
  subject: string,
  options: unknown,
  known: readonly string[],
): Readonly<Record<string, unknown>> {
  if (options === undefined) return NO_OPTIONS;
  if (!isPlainObject(options)) {
    throw mismatch('ERR_ARGUMENT', subject, 'an object of options', describeValue(options));
  }
  for (const key in options) {
    if (!isAmong(key, known)) throw mismatch('ERR_ARGUMENT', `${subject} option`, oneOf(known), `"${key}"`);
  }
  return options;
}

/** Quicker than `includes`, which V8 doesn't inline here, and every kernel call comes this way. */
function isAmong(key: string, known: readonly string[]): boolean {
  for (let index = 0; index < known.length; index++) if (known[index] === key) return true;
  return false;
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  // The last test is for objects of another realm.
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

export function checkFunction(subject: string, fn: unknown): asserts fn is (...args: never) => unknown {
  if (typeof fn !== 'function') throw mismatch('ERR_ARGUMENT', subject, 'a function', describeValue(fn));
}

/** For callbacks whose effects must all happen before they return. */
export function checkSynchronousFunction(subject: string, fn: unknown, remedy: string): void {
  checkFunction(subject, fn);
  const kind: unknown = Reflect.get(fn, Symbol.toStringTag);
  if (kind === undefined) return;
  const got = kind === 'AsyncFunction' ? 'an async function' : 'a generator';
  throw mismatch('ERR_ARGUMENT', subject, 'an ordinary function', got, remedy);
}
