// Keeps a second writer away from a store's file.
//
// SQLite's own locks can't do that. They are POSIX locks, which a process loses as soon as it closes any descriptor of
// the file, as `copyFile` does. Core's lock survives that. It would keep readers out too, so it is on a file of its own.
import { accessSync, closeSync, constants, existsSync, openSync, rmSync, statSync } from 'node:fs';
import { lockFile } from '@warpdock/core/extend';
import { Refusal } from './failures.js';
import { identityOf } from './place.js';

const TAKEN =
  'it is open already, in this process or another, and a store has only one writer. ' +
  'Close it there first, or make the change there. A program that only reads it can pass readOnly.';

export const lockPathOf = (path: string): string => `${path}-lock`;

export class WriterLock implements Disposable {
  readonly #path: string;
  readonly #identity: string | undefined;
  readonly #lock: Disposable;

  /** `path` is the store's, with no symbolic link in it. */
  constructor(path: string) {
    accessSync(path, constants.R_OK | constants.W_OK);
    // Side files go by name, so only the file itself shows that it is open through another hard link.
    if (statSync(path).nlink > 1 && !existsSync(`${path}-shm`)) take(path)[Symbol.dispose]();
    this.#path = lockPathOf(path);
    closeSync(openSync(this.#path, 'a'));
    this.#identity = identityOf(this.#path);
    this.#lock = take(this.#path);
    if (this.isHeld) return;
    // The last writer was still closing, and has removed the file meanwhile.
    this.#lock[Symbol.dispose]();
    throw new Refusal(TAKEN);
  }

  /** If the lock's file is gone, another writer can make a new one. */
  get isHeld(): boolean {
    return this.#identity !== undefined && identityOf(this.#path) === this.#identity;
  }

  [Symbol.dispose](): void {
    try {
      if (this.isHeld) rmSync(this.#path);
    } catch {
      // The file does no harm where it is, and the next writer uses it again.
    }
    this.#lock[Symbol.dispose]();
  }
}

function take(path: string): Disposable {
  const lock = lockFile(path);
  if (!lock) throw new Refusal(TAKEN);
  return lock;
}
