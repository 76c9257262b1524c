import type { Handle } from '../native/addon.js';
import { native } from '../native/load.js';
import { startWait } from '../native/waits.js';

/** A native stream, with a count of its work by which blocks remember their last use. */
export class Queue {
  readonly handle: Handle;
  /** Advanced after each piece of work is queued. */
  tick = 0;
  /** Work up to this tick is known to have ended. */
  completed = 0;
  /** The pieces of reads that are queued here and not yet received. */
  stagedPieces = 0;
  readonly #card: number;
  #pendingWait: { readonly tick: number; readonly promise: Promise<void> } | undefined;
  /** The tick of each other queue that this one already runs behind. */
  readonly #followed = new WeakMap<Queue, number>();

  constructor(session: Handle, card: number) {
    this.handle = native.createQueue(session);
    this.#card = card;
  }

  /** Whether work queued now would run after `tick` of `leader`. */
  isBehind(leader: Queue, tick: number): boolean {
    return leader === this || leader.completed >= tick || (this.#followed.get(leader) ?? 0) >= tick;
  }

  /** Events are recorded only here, on demand, which is why one stream pays nothing for ordering. */
  follow(leader: Queue, tick: number): void {
    if (this.isBehind(leader, tick)) return;
    native.follow(this.handle, leader.handle);
    this.#followed.set(leader, leader.tick);
  }

  isIdle(): boolean {
    if (this.completed < this.tick && native.isIdle(this.handle)) this.completed = this.tick;
    return this.completed === this.tick;
  }

  /** Waits for the same work share one event. */
  drained(): Promise<void> {
    const tick = this.tick;
    if (this.#pendingWait?.tick === tick) return this.#pendingWait.promise;
    const promise = startWait(native, this.handle, this.#card)
      .then(() => {
        this.completed = Math.max(this.completed, tick);
      })
      .finally(() => {
        if (this.#pendingWait?.promise === promise) this.#pendingWait = undefined;
      });
    this.#pendingWait = { tick, promise };
    return promise;
  }

  drainSync(): void {
    native.synchronize(this.handle);
    this.completed = this.tick;
  }
}
