import type { Context } from '../api/objects.js';
import { describeValue, mismatch } from '../errors/wording.js';
import type { Ownership } from '../scope/ownership.js';
import { REGISTER_OWNER } from './create-context.js';

/**
 * Makes scopes treat `owner` as they treat a buffer. It joins the current scope, which calls its
 * `[Symbol.dispose]` unless it is returned or kept. Give what it holds to the result's `add`.
 */
export function registerOwner(context: Context, owner: Disposable): Ownership {
  const register: unknown = Object(context)[REGISTER_OWNER];
  if (typeof register === 'function') return register.call(context, owner);
  throw mismatch('ERR_ARGUMENT', 'context', 'a Context of this version of core', describeValue(context));
}
