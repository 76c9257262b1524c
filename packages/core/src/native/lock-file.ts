import { getSystemErrorName } from 'node:util';
import { WarpdockError } from '../errors/error.js';
import { loadAddon } from './load.js';

/**
 * Locks an existing file for writing, or gives undefined if any part of it is locked already. The lock ends when it is
 * disposed of or garbage-collected, or when its thread ends. With `shared`, it only keeps writers from locking those bytes.
 */
export function lockFile(
  path: string,
  { shared }: { readonly shared?: { readonly start: number; readonly length: number } } = {},
): Disposable | undefined {
  const outcome = loadAddon().lockFile(path, shared?.start ?? 0, shared?.length ?? 0);
  if (typeof outcome === 'function') return { [Symbol.dispose]: outcome };
  const reason = getSystemErrorName(-outcome);
  if (reason === 'EAGAIN') return undefined;
  throw new WarpdockError(
    'ERR_FILE',
    `${path} can't be locked (${reason}). It must be a file that you may write, on a file system that has locks.`,
  );
}
