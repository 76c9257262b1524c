// Device time over lengths and shapes of float32, to show any cliff. The test suite is what checks these results.
import { createContext, type DeviceBuffer } from '@warpdock/core';
import { normal } from '@warpdock/kernels-random';
import { knn, normalize } from '@warpdock/kernels-search';
import { argsort, sort, topk } from '@warpdock/kernels-sort';
import { argmax, histogram, variance } from '@warpdock/kernels-stats';
import { add, cumsum, sum } from '@warpdock/kernels-sum';
import { noise } from '../data.js';
import { type Figures, median, type Table } from '../table.js';

type Floats = DeviceBuffer<'float32'>;
type Calls = Record<string, (x: Floats, other: Floats) => unknown>;

const POWERS = [10, 14, 18, 20, 22, 24, 26, 28, 30];
const SHAPED = 2 ** 26;
const WIDTHS = [2, 3, 16, 100, 129, 1000, 4097, 20_000, 2 ** 20, 2 ** 25];

const firstRow = (x: Floats): Floats => x.subarray(0, 1).reshape(x.shape.slice(1));

const BY_LENGTH: Calls = {
  add: (x, other) => add(x, other.subarray(0, x.length)),
  sum: (x) => sum(x),
  cumsum: (x) => cumsum(x),
  argmax: (x) => argmax(x),
  histogram: (x) => histogram(x, { bins: 256, min: -4, max: 4 }),
  normal: (x) => normal(x),
  sort: (x) => sort(x),
  argsort: (x) => argsort(x),
  topk: (x) => topk(x, { k: 100 }),
};

const BY_SHAPE: Calls = {
  'add a row': (x) => add(x, firstRow(x)),
  'sum, axis 0': (x) => sum(x, { axis: 0 }),
  'sum, axis 1': (x) => sum(x, { axis: 1 }),
  'argmax, axis 1': (x) => argmax(x, { axis: 1 }),
  'variance, axis 0': (x) => variance(x, { axis: 0 }),
  'variance, axis 1': (x) => variance(x, { axis: 1 }),
  sort: (x) => sort(x),
  argsort: (x) => argsort(x),
  'topk, k = 2': (x) => topk(x, { k: 2 }),
  normalize: (x) => normalize(x),
  'knn, 1 query': (x) => knn(x, firstRow(x), { k: 10 }),
};

/** Through a graph, which leaves the host's share out. */
async function microsecondsOf(call: Calls[string], x: Floats, other: Floats): Promise<number> {
  const calls = x.length > 2 ** 24 ? 1 : 10;
  using graph = x.context.capture(() => Array.from({ length: calls }, () => call(x, other)));
  const times: number[] = [];
  for (let round = 0; round < 3; round++) {
    // The card is still busy with this one while the timed one is queued.
    graph.launch();
    times.push((1000 * (await x.context.time(() => graph.launch()))) / calls);
  }
  return median(times);
}

async function figuresOf(
  calls: Calls,
  suffix: string,
  inputsOf: (values: Floats) => [head: string, x: Floats][],
): Promise<Figures> {
  using ctx = createContext();
  const [values, other] = [noise(ctx, 2 ** 30), noise(ctx, 2 ** 30)];
  const figures = [];
  for (const [name, call] of Object.entries(calls)) {
    const line: Record<string, string | number> = { 'Time, µs': name + suffix };
    for (const [head, x] of inputsOf(values)) line[head] = await microsecondsOf(call, x, other);
    figures.push(line);
    ctx.trim();
  }
  return figures;
}

export const LENGTHS: Table = {
  id: 'lengths',
  async measure() {
    const from = (offset: number, suffix: string): Promise<Figures> =>
      figuresOf(BY_LENGTH, suffix, (values) =>
        POWERS.map((power) => [`2^${power}`, values.subarray(offset, 2 ** power)]),
      );
    const [whole, odd] = [await from(0, ''), await from(1, ', odd')];
    return whole.flatMap((line, index) => [line, odd[index] as Figures[number]]);
  },
};

export const SHAPES: Table = {
  id: 'shapes',
  measure: () =>
    figuresOf(BY_SHAPE, '', (values) =>
      WIDTHS.map((width) => {
        const rows = Math.floor(SHAPED / width);
        return [
          `× ${width > 1e5 ? `2^${Math.log2(width)}` : width}`,
          values.subarray(0, rows * width).reshape([rows, width]),
        ];
      }),
    ),
};
