// Keeps SQLite's write-ahead log in place while a connection uses it.
//
// SQLite's locks say that the log is in use, but a process loses them when it closes any descriptor of the files, as in copying
// the store or its folder. Another process would then remove the log on closing, or truncate its index on opening. So core holds
// the same bytes with locks that last.
import { lockFile } from '@warpdock/core/extend';
import { identityOf } from './place.js';

/** The bytes that every connection holds a shared lock on, by SQLite's file format. */
const IN_USE = { file: { start: 2 ** 30 + 2, length: 510 }, index: { start: 128, length: 1 } };

/** Of the log and of its index, or undefined if there is neither. */
export function identityOfLog(path: string): string | undefined {
  const both = [identityOf(`${path}-wal`), identityOf(`${path}-shm`)];
  return both.some(Boolean) ? both.join() : undefined;
}

export class LogGuard implements Disposable {
  readonly #identity: string | undefined;
  readonly #locks: readonly (Disposable | undefined)[];

  /** Make it while a connection to the store at `path` has the log open. */
  constructor(readonly path: string) {
    this.#identity = identityOfLog(path);
    this.#locks = [
      lockFile(path, { shared: IN_USE.file }),
      lockFile(`${path}-shm`, { shared: IN_USE.index }),
    ];
  }

  /** No lock stops a person from deleting them. */
  get isRemoved(): boolean {
    return identityOfLog(this.path) !== this.#identity;
  }

  [Symbol.dispose](): void {
    for (const lock of this.#locks) lock?.[Symbol.dispose]();
  }
}
