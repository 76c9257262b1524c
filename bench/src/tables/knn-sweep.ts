// `knn` beside PyTorch on shapes from tiny to huge: every corner of a grid, and then random ones, which
// WARPDOCK_SEED chooses. Each shape's times go to standard error.
import { type BufferOf, type Context, createContext } from '@warpdock/core';
import { sizeOf } from '@warpdock/core/extend';
import { knn } from '@warpdock/kernels-search';
import { timeBesidePyTorch, timeRound } from '../measure.js';
import { checkNearest } from '../nearest.js';
import { type Peers, startPeers } from '../peers.js';
import { logTimes, summarizeLeads } from '../sweep/leads.js';
import { Random } from '../sweep/random.js';
import { type Figures, formatNumber, type Table } from '../table.js';
import { type Metric, randomVectors } from '../vectors.js';

type Dtype = (typeof DTYPES)[number];

interface Case {
  readonly metric: Metric;
  readonly dtype: Dtype;
  readonly rows: number;
  readonly dimension: number;
  readonly queries: number;
  readonly k: number;
}

interface Timed extends Case {
  readonly ours: number;
  readonly lead: number;
}

const DTYPES = ['float16', 'float32'] as const;
const METRICS = ['dot', 'cosine', 'l2'] as const;
const ROWS = [8, 256, 10_000, 300_000, 4e6];
const QUERIES = [1, 20, 500, 20_000, 1e6];
const DIMENSIONS = [3, 32, 768, 16_384, 1e6];
const DRAWS = 200;
/** What PyTorch can hold, and can compute in some tens of milliseconds. */
const [MAX_ELEMENTS, MAX_PAIRS, MAX_RESULTS, MAX_TERM_BYTES] = [2 ** 29, 2 ** 30, 2 ** 26, 2e12];

function fits({ dtype, rows, dimension, queries, k }: Case): boolean {
  const pairs = rows * queries;
  return (
    Math.max(rows, queries) * dimension <= MAX_ELEMENTS &&
    pairs <= MAX_PAIRS &&
    queries * k <= MAX_RESULTS &&
    pairs * dimension * sizeOf(dtype) <= MAX_TERM_BYTES
  );
}

const CORNERS: readonly Case[] = DTYPES.flatMap((dtype) =>
  ROWS.flatMap((rows) =>
    QUERIES.flatMap((queries) =>
      DIMENSIONS.flatMap((dimension) =>
        [1, Math.min(10, rows)].map((k) => ({ metric: 'dot' as const, dtype, rows, dimension, queries, k })),
      ),
    ),
  ),
).filter(fits);

function drawCases(random: Random): Case[] {
  const upTo = (most: number): number => random.between(1, most);
  const cases: Case[] = [];
  while (cases.length < DRAWS) {
    const [rows, length] = [upTo(4e6), upTo(30_000)];
    // Most real dimensions are multiples of 8.
    const dimension = random.next() < 0.5 ? length : Math.ceil(length / 8) * 8;
    const drawn = {
      metric: random.among(METRICS),
      dtype: random.among(DTYPES),
      rows,
      dimension,
      queries: upTo(1e6),
      k: random.next() < 0.25 ? 1 : upTo(Math.min(rows, 2048)),
    };
    if (fits(drawn)) cases.push(drawn);
  }
  return cases;
}

const describe = ({ metric, dtype, rows, dimension, queries, k }: Case): string =>
  `${metric}, ${formatNumber(rows, 0)} × ${formatNumber(dimension, 0)} ${dtype}, ${formatNumber(queries, 0)} ${queries === 1 ? 'query' : 'queries'}, k = ${k}`;

async function time(ctx: Context, peers: Peers, pool: BufferOf<Dtype>, drawn: Case): Promise<Timed> {
  const { metric, dtype, rows, dimension, k } = drawn;
  const cut = (first: number, count: number): BufferOf<Dtype> =>
    pool.subarray(first, first + count * dimension).reshape([count, dimension]);
  const [vectors, queries] = [cut(0, rows), cut(MAX_ELEMENTS, drawn.queries)];
  const out = { ...knn(vectors, queries, { k, metric }) };
  const id = ['shape', metric, dtype, rows, dimension, drawn.queries, k].join('-');
  const [ours, theirs] = await timeBesidePyTorch(ctx, peers, id, () =>
    knn(vectors, queries, { k, metric, out }),
  );
  logTimes(ours, theirs, describe(drawn));
  // Rounding grows with the number of terms, and a few rows may have no score that is wide for their length.
  checkNearest(
    { vectors, queries, metric },
    out,
    1,
    1e-5 * Math.max(1, Math.sqrt(dimension / 768)),
    'widest',
  );
  return { ...drawn, ours, lead: theirs / ours };
}

function summaryOf(title: string, timed: readonly Timed[]): Figures[number] {
  const { typical, slow, worst } = summarizeLeads(timed);
  return {
    Shapes: title,
    Count: timed.length,
    ...typical,
    ...slow,
    'Worst shape': describe(worst),
  };
}

export const KNN_SWEEP: Table = {
  id: 'knn-sweep',
  async measure() {
    using ctx = createContext();
    using peers = await startPeers();
    const seed = Number(process.env.WARPDOCK_SEED ?? 1);
    const figures: Figures[number][] = [];
    // V8 takes some thousands of calls to compile the call path, which would otherwise slow the first shapes.
    for (const dtype of DTYPES) {
      const tiny = randomVectors(ctx, dtype, 8, 8, 1);
      const out = { ...knn(tiny, tiny, { k: 1 }) };
      await timeRound(ctx, { run: () => knn(tiny, tiny, { k: 1, metric: 'dot', out }) }, { calls: 20_000 });
    }
    const groups = { Corners: CORNERS, [`Drawn with the seed ${seed}`]: drawCases(new Random(ctx, seed)) };
    for (const dtype of DTYPES) {
      using pool = randomVectors(ctx, dtype, (2 * MAX_ELEMENTS) / 1024, 1024, 1);
      for (const [title, cases] of Object.entries(groups)) {
        const timed: Timed[] = [];
        for (const drawn of cases.filter((other) => other.dtype === dtype))
          timed.push(await ctx.scopeAsync(() => time(ctx, peers, pool.reshape([-1]), drawn)));
        figures.push(summaryOf(`${title}, ${dtype}`, timed));
      }
    }
    return figures;
  },
};
