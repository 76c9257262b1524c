const SPIN_MILLISECONDS = 0.2;
const MAX_SLEEP_MILLISECONDS = 5;
const neverSignalled = new Int32Array(new SharedArrayBuffer(4));

/** The time that one request may take. */
export class Deadline {
  readonly #end: number;

  constructor(readonly timeout: number) {
    this.#end = performance.now() + timeout;
  }

  toString(): string {
    return `the timeout of ${this.timeout / 1000} s`;
  }

  /** Blocks this thread until `isDone`, and gives false if time ran out. The pauses grow with the wait. */
  waitUntil(isDone: () => boolean): boolean {
    const start = performance.now();
    while (!isDone()) {
      const now = performance.now();
      if (now > this.#end) return false;
      if (now - start > SPIN_MILLISECONDS)
        Atomics.wait(neverSignalled, 0, 0, Math.min((now - start) / 16, MAX_SLEEP_MILLISECONDS));
    }
    return true;
  }
}
