// Keeps every other opener away from a store's file, whether it is a store or another SQLite client.
//
// SQLite's own locks can't do that. They are POSIX locks, which a process loses as soon as it closes any descriptor of
// the file, as `copyFile` does. Core's lock survives that, and SQLite's locks conflict with it.
import { accessSync, closeSync, constants, existsSync, openSync, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { lockFile } from '@warpdock/core/extend';
import { NO_STORE, NOT_A_STORE, Refusal } from './failures.js';

export class StoreLock implements Disposable {
  /** The file's path, with no link in it. */
  readonly path: string;
  readonly #identity: string | undefined;
  readonly #lock: Disposable;

  /** With `canCreate`, a missing file is made, and is empty. */
  constructor(path: string, canCreate: boolean) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats && !canCreate) throw new Refusal(NO_STORE);
    if (!existsSync(dirname(path))) throw new Refusal('its folder does not exist. Make that first.');
    if (stats && !stats.isFile()) throw new Refusal(NOT_A_STORE);
    if (!stats) closeSync(openSync(path, 'a', 0o644));
    accessSync(path, constants.R_OK | constants.W_OK);
    this.path = realpathSync(path);
    this.#identity = identityOf(this.path);
    const lock = lockFile(this.path);
    if (!lock)
      throw new Refusal(
        'it is open already, in this process or another, and a store has only one writer. Close it there first.',
      );
    this.#lock = lock;
  }

  /** The path no longer leads to the locked file, so whoever opens it next would not find a write that is made now. */
  get hasMoved(): boolean {
    return identityOf(this.path) !== this.#identity;
  }

  [Symbol.dispose](): void {
    this.#lock[Symbol.dispose]();
  }
}

function identityOf(path: string): string | undefined {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev} ${ino}`;
  } catch {
    return undefined;
  }
}
