// Keeps a read-only store up with the writer, which may be in another process or not be running at all.

/** Each reader looks at the same times by the clock. Between those none holds the write-ahead log, so it can start again. */
const PERIOD_MILLISECONDS = 100;
/** A search doesn't answer from a copy that is older than this, as after the event loop was blocked. */
const MAX_AGE_MILLISECONDS = 900;

export class Follower {
  /** When the copy was last known to have every write. */
  #currentAt = Number.NEGATIVE_INFINITY;
  #looking: Promise<void> | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isStopped = false;

  constructor(readonly catchUp: () => Promise<void>) {
    this.#schedule();
  }

  /** Gives a promise to wait for if the copy may be too old. It rejects if the copy can't be brought up to date. */
  recent(): Promise<void> | undefined {
    const least = performance.now() - MAX_AGE_MILLISECONDS;
    return this.#currentAt >= least ? undefined : this.#reach(least);
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    clearTimeout(this.#timer);
    await this.#looking?.catch(() => {});
  }

  async #reach(time: number): Promise<void> {
    while (this.#currentAt < time) await this.#look();
  }

  #look(): Promise<void> {
    const start = performance.now();
    this.#looking ??= this.catchUp()
      .then(() => {
        this.#currentAt = start;
      })
      .finally(() => {
        this.#looking = undefined;
      });
    return this.#looking;
  }

  #schedule(): void {
    if (this.#isStopped) return;
    const next = (): void => this.#schedule();
    // A failure that lasts reaches the caller of the next search, through `recent`.
    const look = (): void => void this.#look().then(next, next);
    this.#timer = setTimeout(look, PERIOD_MILLISECONDS - (Date.now() % PERIOD_MILLISECONDS)).unref();
  }
}
