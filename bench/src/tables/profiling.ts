// What a profile costs, and how well its times agree with Nsight Compute's.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Context, createContext } from '@warpdock/core';
import { profileProgram } from '@warpdock/core/extend';
import { writeArray } from '@warpdock/io';
import { elementwise, grid, randomNormal } from '@warpdock/jit';
import { add } from '@warpdock/kernels-sum';
import { temporaryFolder } from '../folder.js';
import { median, type Table } from '../table.js';

const CALLS = 20_000;
const ROUNDS = 7;

async function microsecondsOf(run: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await run();
  return (1000 * (performance.now() - start)) / CALLS;
}

async function costOf(
  ctx: Context,
  title: string,
  call: () => unknown,
): Promise<Record<string, string | number>> {
  const batch = (): Promise<void> => {
    for (let index = 0; index < CALLS; index++) call();
    return ctx.synchronize();
  };
  const [plain, profiled]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    plain.push(await microsecondsOf(batch));
    profiled.push(await microsecondsOf(() => ctx.profile(batch)));
  }
  const [before, after] = [median(plain), median(profiled)];
  return { Call: title, 'Unprofiled, µs': before, 'Profiled, µs': after, 'More, µs': after - before };
}

export const PROFILE_COST: Table = {
  id: 'profile-cost',
  async measure() {
    using ctx = createContext();
    const [small, out] = [ctx.from(new Float32Array(1024)), ctx.empty('float32', 1024)];
    const large = ctx.from(new Float32Array(2 ** 23));
    const twice = elementwise((x) => 2 * x);
    return [
      await costOf(ctx, '`add` of 1,024', () => add(small, small, { out })),
      await costOf(ctx, 'A JavaScript kernel of 1,024', () => twice(small, { out })),
      await costOf(ctx, '`add` of 2^23', () => add(large, large, { out: large })),
      await costOf(ctx, '`add` of 1,024, and a wait for it', () => [
        add(small, small, { out }),
        ctx.synchronizeSync(),
      ]),
    ];
  },
};

const K_MEANS = fileURLToPath(new URL('../../../examples/dist/k-means.js', import.meta.url));
const CLUSTERS = 16;
const LONG_MICROSECONDS = 100;

async function writePoints(path: string): Promise<void> {
  using ctx = createContext();
  const near = grid(([row, column]) => 4 * Math.sin((1 + (row % CLUSTERS)) * column) + randomNormal(), {
    uses: { CLUSTERS, randomNormal },
    to: 'float32',
  });
  await writeArray(path, near({ shape: [2 ** 22, 64], context: ctx, seed: 1 }));
}

/** By the name of each launch's NVTX range, which is the kernel's. */
function nsightMicroseconds(program: readonly string[]): Map<string, number> {
  const flags =
    '--clock-control none --cache-control none --nvtx --print-nvtx-rename kernel --csv --print-units base';
  const words = [...flags.split(' '), '--metrics', 'gpu__time_duration.sum', process.execPath, ...program];
  const totals = new Map<string, number>();
  for (const line of execFileSync('ncu', words, { encoding: 'utf8', maxBuffer: 2 ** 28 }).split('\n')) {
    const [, name, nanoseconds] = /"(\w+)\/.*"gpu__time_duration.sum","\w+","([\d,.]+)"/.exec(line) ?? [];
    if (name) totals.set(name, (totals.get(name) ?? 0) + Number(nanoseconds?.replaceAll(',', '')) / 1000);
  }
  return totals;
}

export const PROFILE_ACCURACY: Table = {
  id: 'profile-accuracy',
  async measure() {
    using folder = temporaryFolder();
    const program = [K_MEANS, join(folder.path, 'points.npy'), String(CLUSTERS)] as const;
    await writePoints(program[1]);
    const { entries } = await profileProgram(async (env) =>
      execFileSync(process.execPath, program, { env: { ...process.env, ...env } }),
    );
    const theirs = nsightMicroseconds(program);
    return entries.flatMap(({ kind, name, calls, microseconds }) => {
      const nsight = theirs.get(name) ?? 0;
      if (kind !== 'kernel' || nsight / calls < LONG_MICROSECONDS) return [];
      const ratio = `${(microseconds / nsight).toFixed(2)}×`;
      return {
        Kernel: `\`${name}\``,
        Calls: calls,
        'Profile, µs': microseconds,
        'Nsight, µs': nsight,
        Ratio: ratio,
      };
    });
  },
};
