import { setImmediate } from 'node:timers/promises';

const TURN_MILLISECONDS = 4;

/** Lets the event loop run now and then, during work that would otherwise never wait. */
export class Pace {
  #lastTurn = performance.now();

  get isDue(): boolean {
    return performance.now() - this.#lastTurn > TURN_MILLISECONDS;
  }

  async pause(): Promise<void> {
    await setImmediate();
    this.#lastTurn = performance.now();
  }
}
