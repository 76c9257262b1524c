import type { Context, DeviceBuffer } from '@warpdock/core';
import { argsort, sort, topk } from '@warpdock/kernels-sort';
import { checkEach, noise } from '../data.js';
import type { Row } from '../row.js';

const LENGTH = 2 ** 26;
const K = 100;

type Floats = DeviceBuffer<'float32'>;

const ORDERS = {
  random: (ctx) => noise(ctx, LENGTH),
  sorted: (ctx) => sort(noise(ctx, LENGTH)),
  constant: (ctx) => ctx.from(new Float32Array(LENGTH).fill(1)),
  tied: (ctx) =>
    ctx.from(
      noise(ctx, LENGTH)
        .readSync()
        .map((value) => (Math.abs(value) < 0.5 ? 0 : Math.sign(value))),
    ),
} satisfies Record<string, (ctx: Context) => Floats>;

/** Rising values, with rising indices among equals, can only be the stable order. */
function checkOrder(values: Float32Array, indices: BigInt64Array): Float32Array {
  const sorted = new Float32Array(LENGTH);
  for (let rank = 0; rank < LENGTH; rank++) sorted[rank] = values[Number(indices[rank])] as number;
  for (let rank = 1; rank < LENGTH; rank++) {
    const step = (sorted[rank] as number) - (sorted[rank - 1] as number);
    if (step > 0 || (step === 0 && (indices[rank] as bigint) > (indices[rank - 1] as bigint))) continue;
    if (!Object.is(sorted[rank - 1], -0) || !Object.is(sorted[rank], 0))
      throw new Error(`rank ${rank} is out of order`);
  }
  return sorted;
}

function topkRow(order: keyof typeof ORDERS): Row {
  return {
    id: `topk-${order}`,
    title: `\`topk\` 100 of 2^26${order === 'random' ? '' : `, ${order}`}`,
    target: order === 'random' ? 4 : undefined,
    bytes: 4 * LENGTH,
    calls: 50,
    prepare(ctx) {
      const x = ORDERS[order](ctx);
      const out = { ...topk(x, { k: K }) };
      const check = (): void => {
        const [values, best, indices] = [x.readSync(), out.values.readSync(), out.indices.readSync()];
        const last = best[K - 1] as number;
        const reaching: number[] = [];
        for (let index = 0, ties = 0; index < LENGTH; index++) {
          if ((values[index] as number) > last || (values[index] === last && ties++ < K))
            reaching.push(index);
        }
        reaching.sort((a, b) => (values[b] as number) - (values[a] as number));
        checkEach(Array.from(indices, Number), (rank) => reaching[rank] as number);
        checkEach(best, (rank) => values[reaching[rank] as number] as number);
      };
      return { run: () => topk(x, { k: K, out }), check };
    },
  };
}

export const SORT_ROWS: readonly Row[] = [
  {
    id: 'sort',
    title: '`sort` float32, 2^26',
    target: 0.95,
    calls: 10,
    prepare(ctx) {
      const [x, out] = [noise(ctx, LENGTH), ctx.empty('float32', LENGTH)];
      const check = (): void => {
        const sorted = checkOrder(x.readSync(), argsort(x).readSync());
        checkEach(out.readSync(), (rank) => sorted[rank] as number);
      };
      return { run: () => sort(x, { out }), check };
    },
  },
  {
    id: 'argsort',
    title: '`argsort` float32, 2^26',
    target: 1,
    calls: 10,
    prepare(ctx) {
      const [x, out] = [noise(ctx, LENGTH), ctx.empty('int64', LENGTH)];
      return { run: () => argsort(x, { out }), check: () => checkOrder(x.readSync(), out.readSync()) };
    },
  },
  ...(['random', 'sorted', 'constant', 'tied'] as const).map(topkRow),
];
