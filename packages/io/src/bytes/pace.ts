import { setImmediate } from 'node:timers/promises';

const TURN_MILLISECONDS = 3;

let lastTurn = performance.now();

/** Lets the event loop run now and then, during work that would otherwise never wait. All such work shares one clock. */
export const pace = {
  get isDue(): boolean {
    return performance.now() - lastTurn > TURN_MILLISECONDS;
  },

  async pause(): Promise<void> {
    await setImmediate();
    lastTurn = performance.now();
  },
};

/** Calls `work` for ranges that cover `count` quick items, and lets the event loop run between them. */
export async function inSteps(
  count: number,
  work: (begin: number, end: number) => void,
  step = 8192,
): Promise<void> {
  for (let begin = 0; begin < count; begin += step) {
    work(begin, Math.min(count, begin + step));
    if (pace.isDue) await pace.pause();
  }
}
