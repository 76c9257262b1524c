// What work needs beyond its inputs and outputs.
import { join } from 'node:path';
import { type Context, createContext } from '@warpdock/core';
import { writeArray } from '@warpdock/io';
import { knn } from '@warpdock/kernels-search';
import { argsort, sort, topk } from '@warpdock/kernels-sort';
import { variance } from '@warpdock/kernels-stats';
import { add, cumsum, sum } from '@warpdock/kernels-sum';
import { LARGE, noise } from '../data.js';
import { temporaryFolder } from '../folder.js';
import type { Table } from '../table.js';
import { type Growth, runApart } from './files.js';

const MIB = 2 ** 20;

const WORK: [title: string, limit: string, run: (ctx: Context) => unknown][] = [
  ['`add`, 2^28', '0', (ctx) => add(noise(ctx, LARGE), 1)],
  ['`sum`, 2^28', '64', (ctx) => sum(noise(ctx, LARGE))],
  ['`cumsum`, 2^28', '64', (ctx) => cumsum(noise(ctx, LARGE))],
  ['`variance` along axis 0 of 1M × 256', '64', (ctx) => variance(noise(ctx, 2 ** 20, 256), { axis: 0 })],
  ['`knn`, 1M × 768, 1 query, k = 10', '64', (ctx) => knn(noise(ctx, 1e6, 768), noise(ctx, 768), { k: 10 })],
  [
    'The same, 1,024 queries, k = 1,024',
    '64',
    (ctx) => knn(noise(ctx, 1e6, 768), noise(ctx, 1024, 768), { k: 1024 }),
  ],
  ['`topk` 100 of 2^26', '', (ctx) => topk(noise(ctx, 2 ** 26), { k: 100 })],
  ['`sort`, 2^26', '', (ctx) => sort(noise(ctx, 2 ** 26))],
  ['`argsort`, 2^26', '', (ctx) => argsort(noise(ctx, 2 ** 26))],
];

function scratchOf(run: (ctx: Context) => unknown): number {
  using ctx = createContext();
  return ctx.scope(() => {
    run(ctx);
    // Once the work has ended, its scratch is all that the pool can give back.
    ctx.synchronizeSync();
    const { reserved } = ctx.memory();
    ctx.trim();
    return (reserved - ctx.memory().reserved) / MIB;
  });
}

/** In a process of its own, whose peak nothing else has raised. */
async function hostGrowthOfFile(): Promise<number> {
  using ctx = createContext();
  using folder = temporaryFolder();
  const file = join(folder.path, 'large.npy');
  await writeArray(file, noise(ctx, LARGE));
  return runApart<Growth>('growth.js', [file]).host;
}

export const MEMORY: Table = {
  id: 'memory',
  measure: async () => [
    ...WORK.map(([title, limit, run]) => ({ 'Work, on float32': title, MiB: scratchOf(run), Limit: limit })),
    {
      'Work, on float32': 'On the host, reading and writing a .npy of 1 GiB',
      MiB: await hostGrowthOfFile(),
      Limit: '256',
    },
  ],
};
