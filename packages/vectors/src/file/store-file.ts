// A store's file as the main thread sees it: its lock, its thread and its transactions.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { WarpdockError } from '@warpdock/core';
import { awaitedLater } from '../schedule/awaited-later.js';
import type { Settings } from '../settings.js';
import { describeFailure } from './failures.js';
import { lockPathOf, WriterLock } from './lock.js';
import { identityOfLog, LogGuard } from './log-guard.js';
import type { Moment } from './moment.js';
import { memoryOf, type Piece, rowsPerPiece } from './piece.js';
import { findFile, identityOf } from './place.js';
import { fileError, Thread } from './thread.js';

/** The arrays that these are given go to the worker, and are empty afterwards. */
export interface Changes {
  /** Gives a promise to wait for if the worker has fallen behind. */
  put(piece: Piece): Promise<void> | undefined;
  remove(keys: Float64Array): void;
}

/** This bounds the memory between the threads, when one of them is the slower. */
const MAX_PIECES_AHEAD = 16;

export class StoreFile {
  /** The absolute path, or ':memory:'. */
  readonly location: string;
  /** The same with no symbolic link in it, once the file is open. */
  realPath: string;
  /** The moment of the file that the searched copy has. */
  moment: Moment | undefined;
  /** Resolves once the last write is in the file itself, as far as readers allow. It is safe before that. */
  checkpointed: Promise<void> | undefined;
  #thread: Thread;
  #lock: WriterLock | undefined;
  #identity: string | undefined;
  #log: LogGuard | undefined;
  #isConnected = true;
  #rowsPerPiece = 0;

  constructor(
    readonly path: string,
    readonly isReadOnly: boolean,
  ) {
    this.realPath = this.location = path === ':memory:' ? path : resolve(path);
    this.#thread = new Thread(path);
  }

  /** A missing or empty file becomes a store if `settings` are given. */
  async open(settings: Settings | undefined): Promise<Settings> {
    try {
      if (this.location !== ':memory:') {
        this.realPath = findFile(this.location, settings !== undefined);
        this.#identity = identityOf(this.realPath);
        if (!this.isReadOnly) this.#lock = new WriterLock(this.realPath);
      }
    } catch (error) {
      throw this.error(describeFailure(error));
    }
    const stored = await this.call('open', [this.realPath, this.isReadOnly, settings]);
    this.#rowsPerPiece = rowsPerPiece(stored.dimension);
    return stored;
  }

  /** Call it once every record has been read and checked, since it may change the file. */
  async startWriting(): Promise<void> {
    await this.call('startWriting', [this.moment as Moment]);
    this.#noteLog();
  }

  readonly call: Thread['call'] = (...parameters) => this.#thread.call(...parameters);

  /** Every read of `task` finds the file as it is at `moment`, whatever another process writes meanwhile. */
  async reading<T>(task: (moment: Moment) => Promise<T>): Promise<T> {
    await this.#keepUpWithLog();
    try {
      const moment = await this.call('beginReading', []);
      this.#noteLog();
      return await task(moment);
    } finally {
      await this.call('rollBack', []);
    }
  }

  /**
   * The records with these keys, or else all of them after `beginScan`. The worker reads ahead, so that neither thread
   * waits for the other.
   */
  async *readPieces(keys?: Float64Array): AsyncGenerator<Piece> {
    const ahead: Promise<Piece>[] = [];
    for (let asked = 0; ; ) {
      for (; ahead.length < MAX_PIECES_AHEAD && (!keys || asked < keys.length); asked += this.#rowsPerPiece) {
        const some = keys?.slice(asked, asked + this.#rowsPerPiece);
        ahead.push(awaitedLater(some ? this.call('read', [some]) : this.call('readNext', [])));
      }
      const piece = await ahead.shift();
      if (!piece?.keys.length) return;
      yield piece;
    }
  }

  /**
   * `fill` hands over the changes without waiting for each, so that both threads work at once. It gives the size that the
   * store will have.
   */
  async transact(fill: (changes: Changes) => number | Promise<number>): Promise<void> {
    await this.#keepUpWithLog();
    const steps: Promise<void>[] = [];
    const track = (step: Promise<void>): void => void steps.push(awaitedLater(step));
    try {
      track(this.call('begin', [this.moment as Moment]));
      const size = await fill({
        put: (piece) => {
          track(this.call('put', [piece], memoryOf(piece)));
          return steps.at(-MAX_PIECES_AHEAD);
        },
        remove: (keys) => track(this.call('remove', [keys], [keys.buffer as ArrayBuffer])),
      });
      await Promise.all(steps);
      this.#assertLogInPlace();
      const committed = this.call('commit', [size]);
      this.checkpointed = this.call('checkpoint', []).catch(() => {});
      const moment = await committed;
      this.#assertLogInPlace();
      this.moment = moment;
    } catch (error) {
      await this.call('rollBack', []);
      throw error;
    }
  }

  error(message: string): WarpdockError {
    return fileError(this.path, message);
  }

  /** Resolves once the lock is released. Every write is on the disk already, so nothing here can lose one. */
  async close(): Promise<void> {
    this.#log?.[Symbol.dispose]();
    await this.#thread[Symbol.asyncDispose]();
    this.#lock?.[Symbol.dispose]();
    if (!this.moment || this.#hasMoved || !identityOfLog(this.realPath)) return;
    if (this.location === ':memory:' || existsSync(lockPathOf(this.realPath))) return;
    await using thread = new Thread(this.path);
    await thread.call('removeSideFiles', [this.realPath]).catch(() => {});
  }

  /** Otherwise whoever opens the path next would not find a write that is made now, nor this store theirs. */
  assertInPlace(): void {
    if (this.#hasMoved)
      throw this.error('it was moved, replaced or deleted while it was open. Close it, and open it again.');
    if (this.#lock?.isHeld === false)
      throw this.error('its -lock file was removed while it was open. Close it, and open it again.');
  }

  get #hasMoved(): boolean {
    return this.#identity !== undefined && identityOf(this.realPath) !== this.#identity;
  }

  #noteLog(): void {
    if (!this.#log && this.location !== ':memory:' && identityOfLog(this.realPath))
      this.#log = new LogGuard(this.realPath);
  }

  #assertLogInPlace(): void {
    this.assertInPlace();
    if (this.#log?.isRemoved)
      throw this.error('its -wal or -shm file was removed during a write. Close it, and open it again.');
  }

  /** Connects again if the log has been removed. After a failure, the next call tries again. */
  async #keepUpWithLog(): Promise<void> {
    this.assertInPlace();
    if (this.#isConnected && !this.#log?.isRemoved) return;
    this.#log?.[Symbol.dispose]();
    [this.#isConnected, this.#log] = [false, undefined];
    const old = this.#thread;
    this.#thread = new Thread(this.path);
    await old[Symbol.asyncDispose]();
    await this.call('open', [this.realPath, this.isReadOnly, undefined]);
    if (!this.isReadOnly) await this.startWriting();
    this.#isConnected = true;
  }
}
