// Finds a store's file, and tells whether a path still leads to the same file.
import { closeSync, existsSync, openSync, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { NO_FOLDER, NO_STORE, NOT_A_STORE, Refusal } from './failures.js';

/** The path with no symbolic link in it. With `canCreate`, a missing file is made, and is empty. */
export function findFile(path: string, canCreate: boolean): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats && !canCreate) throw new Refusal(NO_STORE);
  if (!existsSync(dirname(path))) throw new Refusal(NO_FOLDER);
  if (stats && !stats.isFile()) throw new Refusal(NOT_A_STORE);
  if (!stats) closeSync(openSync(path, 'a', 0o644));
  return realpathSync(path);
}

export function identityOf(path: string): string | undefined {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev} ${ino}`;
  } catch {
    return undefined;
  }
}
