// The store beside usearch's HNSW index, on Fashion-MNIST (Zalando Research) by squared distance.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { createContext, type DeviceChoice } from '@warpdock/core';
import { writeArray } from '@warpdock/io';
import { importFile, openStore, type StoreOptions } from '@warpdock/vectors';
import { temporaryFolder } from '../folder.js';
import { rowsOr } from '../store/embeddings.js';
import { checkBest, recallOf, squaredDistance } from '../store/exact.js';
import { latencyOf, secondsOf } from '../store/timing.js';
import type { Figures, Table } from '../table.js';

const [ROWS, DIMENSION, K] = [60_000, 784, 10];
/** By NumPy in float64, the nearest training image has the right label for this many of the 10,000 test images. */
const RIGHT_LABELS = 8497;
/** Where Debian's dataset-fashion-mnist puts it. */
const FOLDER = process.env.FASHION_MNIST ?? '/usr/share/datasets/fashion-mnist';

interface Images {
  readonly pixels: Float32Array;
  readonly rows: Float32Array[];
  readonly labels: Uint8Array;
}

interface Index extends AsyncDisposable {
  readonly buildSeconds: number;
  /** The rows that are nearest to each query. */
  find(queries: Float32Array[]): number[][] | Promise<number[][]>;
}

function readImages(name: string, count: number): Images {
  const read = (kind: string): Buffer => gunzipSync(readFileSync(join(FOLDER, `${name}-${kind}-ubyte.gz`)));
  const pixels = new Float32Array(read('images-idx3').subarray(16, 16 + count * DIMENSION));
  const rows = Array.from({ length: count }, (_, row) =>
    pixels.subarray(row * DIMENSION, (row + 1) * DIMENSION),
  );
  return { pixels, rows, labels: read('labels-idx1').subarray(8) };
}

/** Its build is an import to the disk. It is then closed and opened again. */
async function storeOf(
  file: string,
  device: DeviceChoice | undefined,
  options: StoreOptions,
): Promise<Index> {
  const [folder, ctx] = [temporaryFolder(), createContext({ device })];
  const path = join(folder.path, 'store.db');
  const buildSeconds = await secondsOf(() =>
    importFile(ctx, path, file, { store: { metric: 'l2', ...options } }),
  );
  const store = await openStore(ctx, path);
  return {
    buildSeconds,
    find: async (queries) =>
      (await store.search(queries, { k: K })).map((matches) => matches.map(({ id }) => Number(id))),
    async [Symbol.asyncDispose]() {
      await store.close();
      ctx.dispose();
      folder[Symbol.dispose]();
    },
  };
}

/** With its default settings but for `expansion`. It is built in memory, and uses every core except for a lone query. */
async function usearchOf({ pixels, rows }: Images, expansion: number): Promise<Index> {
  const { Index: Hnsw, MetricKind, ScalarKind } = await import('usearch');
  const index = new Hnsw(DIMENSION, MetricKind.L2sq, ScalarKind.F32, 0, 0, expansion);
  return {
    buildSeconds: await secondsOf(() => index.add(BigUint64Array.from(rows.keys(), BigInt), pixels, 0)),
    find(queries) {
      if (queries.length === 1)
        return [Array.from(index.search(queries[0] as Float32Array, K, 1).keys, Number)];
      const found = index.search(queries, K, 0);
      return queries.map((_, query) => Array.from(found.get(query).keys, Number));
    },
    async [Symbol.asyncDispose]() {},
  };
}

async function measure(): Promise<Figures> {
  const count = rowsOr(ROWS);
  const [train, test] = [readImages('train', count), readImages('t10k', Math.ceil(count / 6))];
  const sample = test.rows.slice(0, 2000);
  const costOf = (query: number, row: number): number =>
    squaredDistance(test.rows[query] as Float32Array, train.rows[row] as Float32Array);
  using folder = temporaryFolder();
  const file = join(folder.path, 'train.npy');
  using host = createContext({ device: 'cpu' });
  await writeArray(file, host.from(train.pixels, { shape: [count, DIMENSION] }));

  const { kind } = createContext().device;
  const place = kind === 'cpu' ? 'the CPU' : 'the card';
  const makers: Record<string, () => Promise<Index>> = {
    [`Store on ${place}, float32`]: () => storeOf(file, undefined, {}),
    [`Store on ${place}, float16`]: () => storeOf(file, undefined, { dtype: 'float16' }),
    [`Store on ${place}, int8`]: () => storeOf(file, undefined, { quantize: 'int8' }),
    [`Store on ${place}, binary`]: () => storeOf(file, undefined, { quantize: 'binary' }),
    'Store on the CPU, float32': () => storeOf(file, 'cpu', {}),
    'usearch, expansion 64 (its default)': () => usearchOf(train, 64),
    'usearch, expansion 256': () => usearchOf(train, 256),
  };
  const figures: Figures[number][] = [];
  let truth: number[][] | undefined;
  for (const [title, make] of Object.entries(makers)) {
    await using index = await make();
    if (!truth) {
      truth = await index.find(test.rows);
      for (const [query, rows] of truth.slice(0, 10).entries())
        checkBest(rows, K, count, (row) => costOf(query, row));
      const right = truth.filter(([row = -1], query) => train.labels[row] === test.labels[query]).length;
      console.error(`${title}, imported and reopened: ${right} of ${truth.length} labels are right.`);
      if (count === ROWS && right !== RIGHT_LABELS) throw new Error(`${RIGHT_LABELS} should be.`);
    }
    await index.find(sample.slice(0, 200));
    const latency = await latencyOf((query) => index.find([sample[query % sample.length] as Float32Array]));
    let found: number[][] = [];
    const seconds = await secondsOf(async () => {
      found = await index.find(sample);
    });
    figures.push({
      Index: title,
      'Build, s': index.buildSeconds,
      'One query, median, ms': latency,
      'Many queries, a second': Math.round(sample.length / seconds),
      'Recall of 10': recallOf(found, truth, costOf).toFixed(4),
    });
  }
  return figures;
}

export const STORE_PEERS: Table = { id: 'store-peers', measure };
