import type { Device } from '../device/devices.js';
import { WarpdockError } from '../errors/error.js';
import { Pool } from '../memory/pool.js';
import { type Handle, NO_CARD } from '../native/addon.js';
import { listenForLoss } from '../native/failures.js';
import { loadAddon, native } from '../native/load.js';
import { failWaits } from '../native/waits.js';
import { Queues } from '../queue/queues.js';
import { OpenScopes } from '../scope/open-scopes.js';
import { ForeignMemory } from './foreign-memory.js';
import { DeviceLoss } from './loss.js';
import type { Recorder } from './recorder.js';

/** All that a runtime needs to know of an asynchronous read. */
interface ActiveDownload {
  readonly done: Promise<void>;
  finishSync(): void;
}

const openRuntimes = new Set<Runtime>();

function runtimesOn(card: number): Runtime[] {
  return [...openRuntimes].filter((runtime) => runtime.card === card);
}

function loseCard(card: number, cause: WarpdockError): void {
  for (const runtime of runtimesOn(card)) runtime.loss.report(cause);
  failWaits(native, card, cause);
}

export function readAllTimelines(): void {
  for (const runtime of openRuntimes) runtime.readTimeline();
}

/** The state behind a Context. It doesn't refer to the Context, so that a forgotten Context can be collected. */
export class Runtime {
  readonly card: number;
  readonly session: Handle;
  readonly queues: Queues;
  readonly pool: Pool;
  readonly loss: DeviceLoss;
  readonly foreign = new ForeignMemory(this);
  readonly downloads = new Set<ActiveDownload>();
  readonly scopes = new OpenScopes();
  /** Set while a graph is being captured. */
  recorder: Recorder | undefined = undefined;
  isDisposed = false;
  /** After disposal, the native side stays until pending promises have settled. */
  isClosed = false;
  #pendingPromises = 0;

  constructor(
    readonly device: Device,
    memoryLimit: number,
  ) {
    listenForLoss(loseCard);
    this.card = device.kind === 'cuda' ? device.index : NO_CARD;
    this.session = loadAddon().openSession(this.card);
    try {
      this.queues = new Queues(this.session, this.card, device.id);
    } catch (error) {
      native.closeSession(this.session);
      throw error;
    }
    this.pool = new Pool(memoryLimit, (isDeviceFull) => {
      for (const runtime of isDeviceFull ? runtimesOn(this.card) : [this]) runtime.#reclaim();
      // A `release` callback has had the chance to dispose of the context.
      this.assertUsable('allocating');
    });
    this.loss = new DeviceLoss(() => {
      for (const queue of this.queues.busy()) native.isIdle(queue.handle);
    });
    openRuntimes.add(this);
  }

  assertUsable(subject: string): void {
    if (this.isDisposed || this.loss.cause) throw this.#unusable(subject);
  }

  /** The check for work that must happen now, and so can't be recorded into a graph. */
  assertImmediate(subject: string): void {
    this.assertUsable(subject);
    this.assertNotCapturing(subject);
  }

  assertNotCapturing(subject: string): void {
    if (!this.recorder) return;
    throw new WarpdockError(
      'ERR_CAPTURE',
      `${subject} can't be part of a graph, which records kernel calls only. Move it out of capture().`,
    );
  }

  /** Runs an asynchronous call. Its errors reject the promise, but ERR_CAPTURE is thrown, to stop the capture. */
  promise<T>(subject: string, start: () => Promise<T>): Promise<T> {
    this.assertNotCapturing(subject);
    // `start` may dispose of the context before it has given its promise.
    this.#pendingPromises++;
    const promise = this.keepOpenUntil(this.#start(subject, start));
    this.#pendingPromises--;
    return promise;
  }

  trim(): void {
    this.assertImmediate('trim');
    const busy = this.queues.busy().filter((queue) => !queue.isIdle());
    this.pool.shrinkCacheTo(0);
    if (busy.length === 0) {
      this.#trimDrained();
      return;
    }
    // The driver can take memory back only once its work has ended. If that fails, a later call reports it.
    const drained = () => Promise.all(this.queues.busy().map((queue) => queue.drained()));
    this.promise('trim', () => drained().then(() => native.trim(this.session))).catch(() => {});
  }

  dispose(): void {
    this.isDisposed = true;
    this.loss.stopWatching();
    this.foreign.releaseAll();
    if (this.isClosed || this.#pendingPromises > 0) return;
    this.readTimeline();
    this.isClosed = true;
    openRuntimes.delete(this);
    native.closeSession(this.session);
  }

  /** Waits for the work that a profile of the whole program still lacks. */
  readTimeline(): void {
    try {
      for (const queue of this.queues.timed()) native.synchronize(queue.handle);
      this.queues.timeline.read();
    } catch (error) {
      // A lost device has no times to give, and the program has been told of the loss.
      if (!this.loss.cause) throw error;
    }
  }

  async keepOpenUntil<T>(promise: Promise<T>): Promise<T> {
    this.#pendingPromises++;
    try {
      return await promise;
    } finally {
      this.#pendingPromises--;
      if (this.isDisposed) this.dispose();
    }
  }

  /** This thread's open runtimes on the same device, this one included. */
  runtimesOnDevice(): Runtime[] {
    return runtimesOn(this.card);
  }

  drainSync(): void {
    this.queues.drainSync();
    this.foreign.runFinishedTasks();
  }

  async #start<T>(subject: string, start: () => Promise<T>): Promise<T> {
    this.assertUsable(subject);
    return start();
  }

  #unusable(subject: string): WarpdockError {
    const { cause } = this.loss;
    if (cause && !this.isDisposed) return new WarpdockError('ERR_CONTEXT_LOST', cause.message, { cause });
    return new WarpdockError('ERR_DISPOSED', `${subject}: the context has been disposed. Create another.`);
  }

  #reclaim(): void {
    if (this.isClosed) return;
    for (const download of this.downloads) download.finishSync();
    this.pool.shrinkCacheTo(0);
    this.#trimDrained();
  }

  #trimDrained(): void {
    this.drainSync();
    if (!this.isClosed) native.trim(this.session);
  }
}
