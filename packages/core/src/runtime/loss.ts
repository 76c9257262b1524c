import type { WarpdockError } from '../errors/error.js';

const POLL_MILLISECONDS = 50;

/** Whether a context has been lost, and the promise that says so. */
export class DeviceLoss {
  cause: WarpdockError | undefined = undefined;
  readonly #probe: () => void;
  #promise: Promise<WarpdockError> | undefined;
  #resolve: ((cause: WarpdockError) => void) | undefined;
  #poll: NodeJS.Timeout | undefined;
  #isOver = false;

  /** `probe` makes a native call that fails if the device has faulted. */
  constructor(probe: () => void) {
    this.#probe = probe;
  }

  /** The driver only reports a fault when it is called, so asking for this promise starts a poll. */
  get promise(): Promise<WarpdockError> {
    this.#promise ??= new Promise((resolve) => {
      this.#resolve = resolve;
      if (this.cause) resolve(this.cause);
      else if (!this.#isOver) this.#poll = setInterval(() => this.#check(), POLL_MILLISECONDS).unref();
    });
    return this.#promise;
  }

  report(cause: WarpdockError): void {
    this.cause ??= cause;
    this.#resolve?.(this.cause);
    this.stopWatching();
  }

  stopWatching(): void {
    this.#isOver = true;
    clearInterval(this.#poll);
  }

  #check(): void {
    try {
      this.#probe();
    } catch {
      // If this was a fault, `report` has already been called. The user's next call meets any other failure.
    }
  }
}
