import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout } from 'node:timers/promises';
import { median } from '../table.js';

export interface Timing {
  readonly milliseconds: number;
  /** The longest time for which a run held the event loop. */
  readonly hold: number;
}

const WARM_UP = { runs: 3, milliseconds: 300 };

/** The medians of some warm runs, by the host's clock. */
export async function timeWarm(rounds: number, run: () => Promise<unknown>): Promise<Timing> {
  const start = performance.now();
  for (let runs = 0; runs < WARM_UP.runs || performance.now() - start < WARM_UP.milliseconds; runs++)
    await run();
  const timings: Timing[] = [];
  for (let round = 0; round < rounds; round++) {
    const delays = monitorEventLoopDelay({ resolution: 1 });
    delays.enable();
    await setTimeout(2);
    const before = performance.now();
    await run();
    const milliseconds = performance.now() - before;
    await setTimeout(2);
    delays.disable();
    timings.push({ milliseconds, hold: delays.max / 1e6 });
  }
  return {
    milliseconds: median(timings.map(({ milliseconds }) => milliseconds)),
    hold: median(timings.map(({ hold }) => hold)),
  };
}
