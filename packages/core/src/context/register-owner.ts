import type { Context } from '../api/objects.js';
import { createOwnership, type Ownership } from '../scope/ownership.js';
import { runtimeOf } from './create-context.js';

/**
 * Makes scopes treat `owner` as they treat a buffer. It joins the current scope, which calls its
 * `[Symbol.dispose]` unless it is returned or kept. Give what it holds to the result's `add`.
 */
export function registerOwner(context: Context, owner: Disposable): Ownership {
  const runtime = runtimeOf(context);
  runtime.assertUsable('registerOwner');
  return createOwnership(owner, runtime.scopes.current);
}
