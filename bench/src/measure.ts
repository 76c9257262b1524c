import { type Context, createContext } from '@warpdock/core';
import { checkEach, LARGE, randomFloats } from './data.js';
import type { Peers, PeerTimes } from './peers.js';
import type { Row, Work } from './row.js';
import { median } from './table.js';

const ROUNDS = 5;
const [SHORT_ROUNDS, SHORT_ROUND_MICROSECONDS] = [3, 4000];

/** Microseconds a call, by the host's clock around a synchronised batch. */
export async function timeRound(
  ctx: Context,
  work: Pick<Work, 'run'>,
  { calls, per = 1 }: Pick<Row, 'calls' | 'per'>,
): Promise<number> {
  ctx.synchronizeSync();
  const start = performance.now();
  for (let call = 0; call < calls; call++) {
    const result = work.run();
    if (result instanceof Promise) await result;
  }
  ctx.synchronizeSync();
  return ((performance.now() - start) * 1000) / calls / per;
}

/** Medians. Our rounds and the peers' take turns, so that a slow spell of the host falls on both. */
export async function measure(row: Row, peers?: Peers): Promise<{ microseconds: number; peers: PeerTimes }> {
  using ctx = createContext();
  const work = await row.prepare(ctx);
  const ours: number[] = [];
  const theirs: PeerTimes[] = [];
  for (let round = 0; round <= ROUNDS; round++) {
    ours.push(await timeRound(ctx, work, row));
    theirs.push((await peers?.timeRound(row)) ?? {});
  }
  work.check();
  // The first round only warms up.
  const medians = Object.keys(theirs[0] ?? {}).map((peer) => [
    peer,
    median(theirs.slice(1).map((times) => times[peer] as number)),
  ]);
  return { microseconds: median(ours.slice(1)), peers: Object.fromEntries(medians) };
}

/** For the sweeps, whose many calls must each be quick to time. Gives our microseconds and PyTorch's. */
export async function timeBesidePyTorch(
  ctx: Context,
  peers: Peers,
  id: string,
  run: () => unknown,
): Promise<[number, number]> {
  const calls = Math.ceil(SHORT_ROUND_MICROSECONDS / (await timeRound(ctx, { run }, { calls: 3 })));
  const [ours, theirs]: [number[], number[]] = [[], []];
  for (let round = 0; round < SHORT_ROUNDS; round++) {
    ours.push(await timeRound(ctx, { run }, { calls }));
    theirs.push((await peers.timeRound({ id, calls })).PyTorch as number);
  }
  return [median(ours), median(theirs)];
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
