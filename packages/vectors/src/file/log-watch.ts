// Notices when a connection no longer shares SQLite's write-ahead log safely, so that a new one can be made.
//
// A process loses SQLite's locks on a file when it closes any descriptor of it, as in copying the store or its folder.
// Another process then takes itself for the only user. On closing it removes the log, and on opening it truncates the
// log's index, which would crash a process that is using that memory.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { identityOf } from './place.js';

/** Of the log and of its index, or undefined if there is neither. */
export function identityOfLog(path: string): string | undefined {
  const both = [identityOf(`${path}-wal`), identityOf(`${path}-shm`)];
  return both.some(Boolean) ? both.join() : undefined;
}

/** Descriptors come and go, and some systems have no /proc. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const hasLock = (descriptor: string): boolean | undefined =>
  attempt(() => readFileSync(`/proc/self/fdinfo/${descriptor}`, 'latin1').includes('\nlock:'));

export class LogWatch {
  readonly #identity: string | undefined;
  /** SQLite's descriptor of the index, if the system shows its lock. */
  readonly #descriptor: string | undefined;

  /** Make it while a connection to the store at `path` has the log open. */
  constructor(readonly path: string) {
    this.#identity = identityOfLog(path);
    this.#descriptor = attempt(() => readdirSync('/proc/self/fd'))?.find(
      (descriptor) =>
        attempt(() => readlinkSync(`/proc/self/fd/${descriptor}`)) === `${path}-shm` && hasLock(descriptor),
    );
  }

  get isRemoved(): boolean {
    return identityOfLog(this.path) !== this.#identity;
  }

  get isUnlocked(): boolean {
    return this.#descriptor !== undefined && hasLock(this.#descriptor) === false;
  }
}
