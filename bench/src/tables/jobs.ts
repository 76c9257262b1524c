// Whole jobs, from a file in the page cache to one number on the host. peers/jobs.py writes the files, and its answers must agree.
import { join } from 'node:path';
import { type Context, createContext, type DeviceBuffer } from '@warpdock/core';
import { readArray, readTable } from '@warpdock/io';
import { elementwise, erf } from '@warpdock/jit';
import { greaterEqual } from '@warpdock/kernels-math';
import { knn } from '@warpdock/kernels-search';
import { scatter } from '@warpdock/kernels-shape';
import { sum } from '@warpdock/kernels-sum';
import { filter, groupBy } from '@warpdock/kernels-table';
import { temporaryFolder } from '../folder.js';
import { timeRound } from '../measure.js';
import { type PeerTimes, startPeers } from '../peers.js';
import { formatLead } from '../report.js';
import { type Figures, formatNumber, median, type Table } from '../table.js';

type Floats = DeviceBuffer<'float32'>;

const [ROUNDS, TOLERANCE] = [3, 1e-3];
const [CENTRES, STEPS] = [256, 20];

const cdf = (x: number): number => 0.5 * (1 + erf(x * Math.SQRT1_2));
const callPrice = elementwise(
  (spot, strike, years) => {
    const spread = 0.3 * Math.sqrt(years);
    const d = (Math.log(spot / strike) + 0.065 * years) / spread;
    return spot * cdf(d) - strike * Math.exp(-0.02 * years) * cdf(d - spread);
  },
  { uses: { cdf } },
);

async function columnsOf(ctx: Context, path: string, ...columns: string[]): Promise<DeviceBuffer[]> {
  const table = await readTable(ctx, path, { columns });
  return columns.map((name) => table.columns[name]?.values as DeviceBuffer);
}

async function priceOptions(ctx: Context, path: string): Promise<number> {
  const [spot, strike, years] = (await columnsOf(ctx, path, 'spot', 'strike', 'years')) as [
    Floats,
    Floats,
    Floats,
  ];
  return callPrice.sum(spot, strike, years).item();
}

async function kMeans(ctx: Context, path: string): Promise<number> {
  const points = await readArray(ctx, path, { dtype: 'float32' });
  const centres = points.subarray(0, CENTRES).clone();
  const nearestOf = () => knn(centres, points, { k: 1, metric: 'l2' });
  for (let step = 0; step < STEPS; step++) {
    await ctx.scopeAsync(async () => {
      const means = await groupBy(nearestOf().indices.reshape([-1]), points, { op: 'mean' }).trimmed();
      scatter(centres, means.keys, means.values);
    });
  }
  return sum(nearestOf().scores).item();
}

async function recentMeans(ctx: Context, path: string): Promise<number> {
  const [shop, year, amount] = (await columnsOf(ctx, path, 'shop', 'year', 'amount')) as [
    DeviceBuffer<'int32'>,
    DeviceBuffer<'int16'>,
    DeviceBuffer<'float64'>,
  ];
  const isRecent = greaterEqual(year, 2020);
  const [shops, amounts] = await Promise.all([
    filter(shop, isRecent).trimmed(),
    filter(amount, isRecent).trimmed(),
  ]);
  return sum((await groupBy(shops.values, amounts.values, { op: 'mean' }).trimmed()).values).item();
}

const CASES = [
  ['Price 10M options from Arrow', 'options.arrow', priceOptions],
  ['Price 10M options from Parquet', 'options.parquet', priceOptions],
  [`k-means of 1M × 128 from .npy, ${CENTRES} centres, ${STEPS} steps`, 'points.npy', kMeans],
  ['Filter 10M sales from Arrow, and average by shop', 'sales.arrow', recentMeans],
  ['Filter 10M sales from Parquet, and average by shop', 'sales.parquet', recentMeans],
] as const;

async function measure(): Promise<Figures> {
  using ctx = createContext();
  using peers = await startPeers();
  using folder = temporaryFolder();
  const figures: Figures[number][] = [];
  for (const [title, file, job] of CASES) {
    const path = join(folder.path, file);
    const run = (): Promise<number> => ctx.scopeAsync(() => job(ctx, path));
    const [wanted, answer] = [await peers.checksum(path), await run()];
    if (!(Math.abs(answer - wanted) <= TOLERANCE * wanted))
      throw new Error(`${title}: we got ${answer}, and PyTorch ${wanted}.`);
    const rounds: PeerTimes[] = [];
    for (let round = 0; round < ROUNDS; round++)
      rounds.push({
        Warpdock: await timeRound(ctx, { run }, { calls: 1 }),
        ...(await peers.timeRound({ id: path, calls: 1 })),
      });
    const [ours, torch, arrow] = ['Warpdock', 'PyTorch', 'pyarrow'].map((who) =>
      median(rounds.map((times) => (times[who] ?? Infinity) / 1000)),
    ) as [number, number, number];
    figures.push({
      Job: title,
      'Warpdock, ms': ours,
      'PyTorch, ms': torch,
      'pyarrow, ms': Number.isFinite(arrow) ? formatNumber(arrow) : '',
      Lead: formatLead(Math.min(torch, arrow) / ours),
    });
  }
  return figures;
}

export const JOBS: Table = { id: 'jobs-times', measure };
