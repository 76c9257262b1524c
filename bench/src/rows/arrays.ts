import type { Context, DeviceBuffer } from '@warpdock/core';
import { subtract } from '@warpdock/kernels-math';
import { concat, scatter, slice, transpose } from '@warpdock/kernels-shape';
import { argsort } from '@warpdock/kernels-sort';
import { quantile } from '@warpdock/kernels-stats';
import { sum } from '@warpdock/kernels-sum';
import { checkEach, checkSample, LARGE, noise, randomFloats } from '../data.js';
import type { Row, Work } from '../row.js';

type Floats = DeviceBuffer<'float32'>;

/** For a row that moves 1 GiB in and 1 GiB out. */
const COPYING = { bytes: 8 * LARGE, calls: 50 };
const SHARE = 0.85;

/** `elementAt` gives an element of the result from the input's values. */
function copying(
  ctx: Context,
  shape: readonly number[],
  call: (x: Floats, out?: Floats) => Floats,
  elementAt: (at: (index: number) => number, index: number) => number,
): Work {
  const values = randomFloats(LARGE, 'a');
  const x = ctx.from(values, { shape });
  const out = call(x);
  const at = (index: number): number => values[index] as number;
  return {
    run: () => call(x, out),
    check: () => checkSample(out.readSync(), (index) => elementAt(at, index), 0),
  };
}

export const ARRAY_ROWS: readonly Row[] = [
  {
    id: 'arrays-column',
    title: 'Subtract a column from 65,536 × 4,096',
    target: 0.97,
    ...COPYING,
    prepare(ctx) {
      const values = randomFloats(65_536, 'b');
      const column = ctx.from(values, { shape: [65_536, 1] });
      return copying(
        ctx,
        [65_536, 4096],
        (x, out) => subtract(x, column, { out }),
        (at, index) => Math.fround(at(index) - (values[index >> 12] as number)),
      );
    },
  },
  {
    id: 'arrays-transpose',
    title: '`transpose`, 16,384²',
    target: 0.95,
    ...COPYING,
    prepare: (ctx) =>
      copying(
        ctx,
        [16_384, 16_384],
        (x, out) => transpose(x, { out }),
        (at, index) => at((index % 16_384) * 16_384 + (index >> 14)),
      ),
  },
  {
    id: 'arrays-slice',
    title: '`slice` of all but the first column of 65,536 × 4,096',
    targetShare: SHARE,
    ...COPYING,
    prepare: (ctx) =>
      copying(
        ctx,
        [65_536, 4096],
        (x, out) => slice(x, { axis: 1, begin: 1, out }),
        (at, index) => at(index + 1 + Math.floor(index / 4095)),
      ),
  },
  {
    id: 'arrays-concat',
    title: '`concat` of two halves of 1M × 128, side by side',
    targetShare: SHARE,
    ...COPYING,
    prepare: (ctx) =>
      copying(
        ctx,
        [2 ** 21, 128],
        (x, out) => concat([x.subarray(0, 2 ** 20), x.subarray(2 ** 20)], { axis: 1, out }),
        (at, index) => at(((index >> 7) & 1) * 2 ** 27 + (index >> 8) * 128 + (index % 128)),
      ),
  },
  {
    id: 'arrays-scatter',
    title: '`scatter` of 1M rows of 256, in random order',
    targetShare: SHARE,
    ...COPYING,
    prepare(ctx) {
      const indices = argsort(noise(ctx, 2 ** 20));
      const sources = new Int32Array(indices.length);
      for (const [source, row] of indices.readSync().entries()) sources[Number(row)] = source;
      return copying(
        ctx,
        [2 ** 20, 256],
        (x, out) => scatter(out ?? ctx.empty('float32', x.shape), indices, x),
        (at, index) => at((sources[index >> 8] as number) * 256 + (index % 256)),
      );
    },
  },
  {
    id: 'arrays-sum',
    title: '`sum` along axis 1 of 64 × 1,024 × 1,024',
    target: 1,
    bytes: LARGE,
    calls: 200,
    prepare(ctx) {
      const values = randomFloats(2 ** 26, 'a');
      const x = ctx.from(values, { shape: [64, 1024, 1024] });
      const [out, sums] = [sum(x, { axis: 1 }), new Float64Array(64 * 1024)];
      values.forEach((value, index) => {
        const at = (index >> 20) * 1024 + (index % 1024);
        sums[at] = (sums[at] as number) + value;
      });
      return {
        run: () => sum(x, { axis: 1, out }),
        check: () => checkEach(out.readSync(), (index) => sums[index] as number, 2 ** -23),
      };
    },
  },
  {
    id: 'arrays-read',
    title: '`readSync` of 1 MiB into a new array',
    target: 1,
    calls: 500,
    prepare(ctx) {
      const values = randomFloats(2 ** 18, 'a');
      const x = ctx.from(values);
      return {
        run: () => x.readSync(),
        check: () => checkEach(x.readSync(), (index) => values[index] as number),
      };
    },
  },
  {
    id: 'arrays-median',
    title: 'The median of 2^26, with `quantile`',
    target: 4,
    calls: 30,
    prepare(ctx) {
      const [x, out] = [noise(ctx, 2 ** 26), ctx.empty('float32', [])];
      const check = (): void => {
        // The median of normal values is near 0, so only those need sorting.
        const near: number[] = [];
        let rank = x.length / 2;
        for (const value of x.readSync()) {
          if (value <= -0.01) rank--;
          else if (value < 0.01) near.push(value);
        }
        const sorted = Float64Array.from(near).sort();
        checkEach(
          out.readSync(),
          () => ((sorted[rank - 1] as number) + (sorted[rank] as number)) / 2,
          2 ** -23,
        );
      };
      return { run: () => quantile(x, { q: 0.5, out }), check };
    },
  },
];
