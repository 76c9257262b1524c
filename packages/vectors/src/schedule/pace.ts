// Long loops run in slices, so that timers and sockets are served in between.
import { setImmediate as nextTurn } from 'node:timers/promises';

/** A write, a filter's first use and a search may each take a slice in one turn of the event loop. */
const SLICE_MILLISECONDS = 1.5;

/** A computation that yields wherever it may be paused. */
export type Steps<Result> = Generator<void, Result>;

/** Measures the time that one task has held the event loop. */
export class Pace {
  #deadline = performance.now() + SLICE_MILLISECONDS;

  get isDue(): boolean {
    return performance.now() > this.#deadline;
  }

  async pause(): Promise<void> {
    await nextTurn();
    this.#deadline = performance.now() + SLICE_MILLISECONDS;
  }

  async run<Result>(steps: Steps<Result>): Promise<Result> {
    for (let step = steps.next(); ; step = steps.next()) {
      if (step.done) return step.value;
      if (this.isDue) await this.pause();
    }
  }

  async repeat(count: number, step: (index: number) => void): Promise<void> {
    for (let index = 0; index < count; index++) {
      if (this.isDue) await this.pause();
      step(index);
    }
  }
}
