import type { Context } from '../api/objects.js';
import { runtimeOf } from './create-context.js';

/**
 * Runs `start` as core runs its own asynchronous calls. If the context is disposed of meanwhile, its memory stays until
 * the promise settles. Errors reject the promise, except that ERR_CAPTURE is thrown.
 */
export function holdContext<T>(context: Context, subject: string, start: () => Promise<T>): Promise<T> {
  return runtimeOf(context).promise(subject, start);
}
