// Every kernel beside eager PyTorch, on shapes, axes and dtypes that WARPDOCK_SEED chooses. WARPDOCK_KERNELS may name some of
// them. Both sides get the same data and allocate their results, whose checksums must agree. Each call's times go to standard error.
import { type Context, createContext, type DeviceBuffer } from '@warpdock/core';
import { describeKernel, type KernelDeclaration } from '@warpdock/core/extend';
import * as linalg from '@warpdock/kernels-linalg';
import * as math from '@warpdock/kernels-math';
import * as random from '@warpdock/kernels-random';
import { normalize, within } from '@warpdock/kernels-search';
import * as shape from '@warpdock/kernels-shape';
import * as signal from '@warpdock/kernels-signal';
import * as solve from '@warpdock/kernels-solve';
import * as sort from '@warpdock/kernels-sort';
import * as stats from '@warpdock/kernels-stats';
import * as sum from '@warpdock/kernels-sum';
import * as table from '@warpdock/kernels-table';
import * as zero from '@warpdock/kernels-zero';
import { timeBesidePyTorch, timeRound } from '../measure.js';
import { type Peers, startPeers } from '../peers.js';
import { type Case, describeCase } from '../sweep/case.js';
import { checksumOf, makeInput } from '../sweep/data.js';
import { drawCases, isElementwise } from '../sweep/draw.js';
import { logTimes, summarizeLeads } from '../sweep/leads.js';
import { Random } from '../sweep/random.js';
import type { Figures, Table } from '../table.js';

type Result = DeviceBuffer | Record<string, DeviceBuffer>;
type Kernel = (...args: unknown[]) => Result;
type Timed = Case & { readonly lead: number; readonly isRight: boolean };

/** PyTorch rounds more often than we do, and the random numbers of the two differ. */
const TOLERANCES: Readonly<Record<string, number>> = {
  bfloat16: 0.02,
  float16: 0.005,
  uniform: 0.05,
  normal: 0.05,
  within: 0.2,
  // PyTorch adds a group's values one at a time in float32, where we use float64.
  groupBy: 0.01,
};

/** The output that PyTorch's form gives too. */
function mainOutputOf(result: Result): DeviceBuffer {
  if ('dtype' in result) return result as DeviceBuffer;
  return (result.values ?? result.scores ?? result.indices) as DeviceBuffer;
}

/** Gives nothing for a call that PyTorch can't make. */
async function time(ctx: Context, peers: Peers, kernel: Kernel, drawn: Case): Promise<Timed[]> {
  const inputs = drawn.inputs.map((input, at) =>
    typeof input === 'number' ? input : makeInput(ctx, input, at),
  );
  const args = [...(drawn.kernel === 'concat' ? [inputs] : inputs), drawn.options];
  const result = mainOutputOf(kernel(...args));
  const id = JSON.stringify({ ...drawn, resultDtype: result.dtype });
  const [ours, theirs] = await timeBesidePyTorch(ctx, peers, id, () => ctx.scope(() => void kernel(...args)));
  if (theirs === undefined) return [];
  logTimes(ours, theirs, describeCase(drawn));

  const names = [drawn.kernel, ...drawn.inputs.map((input) => Object(input).dtype)];
  const tolerance = Math.max(1e-4, ...names.map((name) => TOLERANCES[name] ?? 0));
  // PyTorch's rolling windows have no results until they are full.
  const { window } = drawn.options ?? {};
  const compared = typeof window === 'number' ? shape.slice(result, { axis: -1, begin: window - 1 }) : result;
  const [own, other] = [checksumOf(compared), await peers.checksum(id)];
  const isRight = Math.abs(own - other) <= tolerance * other;
  if (!isRight) console.error(`Our checksum is ${own}, and PyTorch's is ${other}.`);
  return [{ ...drawn, lead: theirs / ours, isRight }];
}

function summaryOf(title: string, timed: readonly Timed[]): Figures[number] {
  const { typical, slow, worst } = summarizeLeads(timed);
  return {
    Kernels: title,
    Calls: timed.length,
    ...typical,
    'At 0.95× or more': `${Math.floor((100 * timed.filter(({ lead }) => lead >= 0.95).length) / timed.length)}%`,
    ...slow,
    'Worst call': describeCase(worst),
  };
}

const sweepOf = (id: string, packages: readonly object[]): Table => ({
  id,
  async measure() {
    using ctx = createContext();
    using peers = await startPeers();
    const seed = Number(process.env.WARPDOCK_SEED ?? 1);
    const chosen = process.env.WARPDOCK_KERNELS?.split(',');
    const draws = new Random(ctx, seed);
    // V8 takes some thousands of calls to compile the paths of a call, which would otherwise slow the first kernels.
    const tiny = ctx.empty('float32', 8);
    for (const call of [() => sum.add(tiny, tiny), () => signal.rfft(tiny)])
      await timeRound(ctx, { run: () => ctx.scope(() => void call()) }, { calls: 20_000 });

    const groups = new Map<string, Timed[]>();
    for (const kernel of packages.flatMap(Object.values) as Kernel[]) {
      const cases = drawCases(draws, describeKernel(kernel)?.declaration as KernelDeclaration);
      const title = isElementwise(kernel.name) ? 'Elementwise' : `\`${kernel.name}\``;
      for (const drawn of chosen && !chosen.includes(kernel.name) ? [] : cases)
        groups.set(title, [
          ...(groups.get(title) ?? []),
          ...(await ctx.scopeAsync(() => time(ctx, peers, kernel, drawn))),
        ]);
    }
    const all = [...groups.values()].flat();
    const wrong = all.filter(({ isRight }) => !isRight).map(describeCase);
    if (wrong.length > 0) throw new Error(`These disagree with PyTorch:\n${wrong.join('\n')}`);
    const lines = [...groups].map(([title, timed]) => summaryOf(title, timed));
    return [summaryOf(`All, with the seed ${seed}`, all), ...lines];
  },
});

export const SWEEP = sweepOf('sweep-kernels', [
  linalg,
  math,
  random,
  { normalize, within },
  shape,
  sort,
  stats,
  sum,
  table,
  zero,
]);
/** These compile for each size, which would make one sweep of everything too long. */
export const SIGNAL_SWEEP = sweepOf('sweep-signals', [signal, solve]);
