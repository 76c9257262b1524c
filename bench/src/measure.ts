import type { Context } from '@warpdock/core';
import { checkEach, LARGE, randomFloats } from './data.js';
import type { Row } from './row.js';

export const ROUNDS = 5;

/** Microseconds a call: the median of the rounds, by the host's clock around a synchronised batch. */
export async function measure(ctx: Context, { prepare, calls, per = 1 }: Row): Promise<number> {
  const work = prepare(ctx);
  const times: number[] = [];
  // The first round only warms up.
  for (let round = 0; round <= ROUNDS; round++) {
    ctx.synchronizeSync();
    const start = performance.now();
    for (let call = 0; call < calls; call++) {
      const result = work.run();
      if (result instanceof Promise) await result;
    }
    ctx.synchronizeSync();
    times.push(((performance.now() - start) * 1000) / calls / per);
  }
  work.check();
  return times.slice(1).sort((a, b) => a - b)[ROUNDS >> 1] as number;
}

/** The limit for work that memory bounds. Both directions count. */
export const COPY_ROW = {
  id: 'copy',
  title: 'A copy of 1 GiB on the device',
  bytes: 8 * LARGE,
  calls: 20,
  prepare(ctx: Context) {
    const values = randomFloats(LARGE, 'a');
    const [source, target] = [ctx.from(values), ctx.empty('float32', LARGE)];
    return {
      run: () => target.copyFrom(source),
      check: () => checkEach(target.readSync(), (index) => values[index] as number),
    };
  },
} satisfies Row;
