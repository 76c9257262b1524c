import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { median } from '../table.js';

export async function secondsOf(run: () => unknown): Promise<number> {
  const start = performance.now();
  await run();
  return (performance.now() - start) / 1000;
}

/** The median milliseconds of calls that are made one after another, for up to 1,000 calls or 2 seconds. */
export async function latencyOf(call: (index: number) => unknown): Promise<number> {
  const times: number[] = [];
  for (let total = 0; times.length < 1000 && total < 2; total += times.at(-1) as number)
    times.push(await secondsOf(() => call(times.length)));
  return 1000 * median(times);
}

/** The longest gap between the ticks of a timer of 1 ms, which includes that period and garbage collection. */
export async function longestHoldOf(run: () => Promise<unknown>): Promise<number> {
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  await sleep(5);
  await run();
  await sleep(5);
  delay.disable();
  return delay.max / 1e6;
}
