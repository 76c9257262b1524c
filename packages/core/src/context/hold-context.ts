import type { Context } from '../api/objects.js';
import { runtimeOf } from './create-context.js';

/**
 * Calls `start`, and keeps the context's memory until its promise settles, even if the context is disposed of
 * meanwhile. Errors reject the returned promise, except for ERR_CAPTURE, which is thrown at once.
 */
export function holdContext<T>(context: Context, subject: string, start: () => Promise<T>): Promise<T> {
  return runtimeOf(context).promise(subject, start);
}
