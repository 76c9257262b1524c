import type { DeviceBuffer } from '@warpdock/core';
import { argmax, max, variance } from '@warpdock/kernels-stats';
import { cumsum, sum } from '@warpdock/kernels-sum';
import { checkEach, LARGE, randomBytes, randomFloats } from '../data.js';
import { sumLoop } from '../loops.js';
import type { Row } from '../row.js';

const FLOAT32_ROUNDING = 2 ** -23;

const ALONG_AXES = {
  sum: { kernel: sum, reference: sumLoop },
  max: { kernel: max, reference: (lane: Float32Array) => lane.reduce((a, b) => Math.max(a, b)) },
  variance: {
    kernel: variance,
    reference(lane: Float32Array) {
      const mean = sumLoop(lane) / lane.length;
      return lane.reduce((total, value) => total + (value - mean) ** 2, 0) / lane.length;
    },
  },
};

function axisRow(name: keyof typeof ALONG_AXES, shape: readonly [number, number], axis: 0 | 1): Row {
  const [rows, columns] = shape;
  const kernel = ALONG_AXES[name].kernel as (
    x: DeviceBuffer<'float32'>,
    options: object,
  ) => DeviceBuffer<'float32'>;
  return {
    id: `axis-${name}-${rows}-${axis}`,
    title: `\`${name}\` along axis ${axis} of ${rows > columns ? '1M × 256' : '256 × 1M'}`,
    targetShare: 0.8,
    bytes: 4 * LARGE,
    calls: 50,
    prepare(ctx) {
      const values = randomFloats(LARGE, 'a');
      const x = ctx.from(values, { shape });
      const out = kernel(x, { axis });
      const lane = (at: number): Float32Array =>
        axis === 1
          ? values.subarray(at * columns, (at + 1) * columns)
          : new Float32Array(rows).map((_, row) => values[row * columns + at] as number);
      // Eight lanes spread over the result, since gathering every column on the host would take minutes.
      const check = (): void => {
        const [results, picks] = [
          out.readSync(),
          Array.from({ length: 8 }, (_, pick) => Math.floor(((out.length - 1) * pick) / 7)),
        ];
        checkEach(
          picks.map((at) => results[at] as number),
          (pick) => ALONG_AXES[name].reference(lane(picks[pick] as number)),
          FLOAT32_ROUNDING,
        );
      };
      return { run: () => kernel(x, { axis, out }), check };
    },
  };
}

export const REDUCTION_ROWS: readonly Row[] = [
  {
    id: 'sum-float32',
    title: '`sum` float32, 2^28',
    target: 0.98,
    bytes: 4 * LARGE,
    calls: 100,
    prepare(ctx) {
      const values = randomFloats(LARGE, 'a');
      const [x, out] = [ctx.from(values), ctx.empty('float32', [])];
      return {
        run: () => sum(x, { out }),
        check: () => checkEach(out.readSync(), () => sumLoop(values), FLOAT32_ROUNDING),
      };
    },
  },
  {
    id: 'sum-uint8',
    title: '`sum` uint8, 2^28',
    target: 1,
    bytes: LARGE,
    calls: 100,
    prepare(ctx) {
      const values = randomBytes(LARGE);
      const [x, out] = [ctx.from(values), ctx.empty('uint64', [])];
      return {
        run: () => sum(x, { out }),
        check: () => checkEach([Number(out.itemSync())], () => sumLoop(values)),
      };
    },
  },
  {
    id: 'sum-item',
    title: '`sum` of 1,024, then `itemSync`',
    target: 1.1,
    calls: 3000,
    prepare(ctx) {
      const values = randomFloats(1024, 'a');
      const [x, out] = [ctx.from(values), ctx.empty('float32', [])];
      const run = (): number => sum(x, { out }).itemSync();
      return { run, check: () => checkEach([run()], () => sumLoop(values), FLOAT32_ROUNDING) };
    },
  },
  {
    id: 'cumsum',
    title: '`cumsum` float32, 2^28',
    target: 0.95,
    bytes: 8 * LARGE,
    calls: 30,
    prepare(ctx) {
      const values = randomFloats(LARGE, 'a');
      const [x, out] = [ctx.from(values), ctx.empty('float32', LARGE)];
      let total = 0;
      const next = (index: number): number => {
        total += values[index] as number;
        return total;
      };
      return {
        run: () => cumsum(x, { out }),
        check: () => checkEach(out.readSync(), next, FLOAT32_ROUNDING),
      };
    },
  },
  {
    id: 'argmax',
    title: '`argmax` float32, 2^28',
    target: 1,
    bytes: 4 * LARGE,
    calls: 50,
    prepare(ctx) {
      const values = randomFloats(LARGE, 'a');
      const [x, out] = [ctx.from(values), ctx.empty('int64', [])];
      const check = (): void => {
        let best = 0;
        for (let index = 1; index < LARGE; index++)
          if ((values[index] as number) > (values[best] as number)) best = index;
        checkEach([Number(out.itemSync())], () => best);
      };
      return { run: () => argmax(x, { out }), check };
    },
  },
  ...(['sum', 'max', 'variance'] as const).flatMap((name) =>
    (
      [
        [2 ** 20, 256],
        [256, 2 ** 20],
      ] as const
    ).flatMap((shape) => [axisRow(name, shape, 0), axisRow(name, shape, 1)]),
  ),
];
