// node bench/dist/sizes.js: device time over lengths and shapes of float32, to show any cliff. The test suite is
// what checks these results.
import { createContext, type DeviceBuffer } from '@warpdock/core';
import { normal } from '@warpdock/kernels-random';
import { knn, normalize } from '@warpdock/kernels-search';
import { argsort, sort, topk } from '@warpdock/kernels-sort';
import { argmax, histogram, variance } from '@warpdock/kernels-stats';
import { add, cumsum, sum } from '@warpdock/kernels-sum';

type Floats = DeviceBuffer<'float32'>;
type Calls = Record<string, (x: Floats) => unknown>;

const POWERS = [10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30];
const SHAPED = 2 ** 26;
const WIDTHS = [2, 3, 16, 100, 129, 1000, 4097, 20_000, 2 ** 17, 2 ** 20, 2 ** 25];

const ctx = createContext();
const [noise, other] = [normal(ctx.empty('float32', 2 ** 30)), normal(ctx.empty('float32', 2 ** 30))];
const firstRow = (x: Floats): Floats => x.subarray(0, 1).reshape(x.shape.slice(1));

const BY_LENGTH: Calls = {
  add: (x) => add(x, other.subarray(0, x.length)),
  sum,
  cumsum,
  argmax,
  histogram: (x) => histogram(x, { bins: 256, min: -4, max: 4 }),
  normal,
  sort,
  argsort,
  topk: (x) => topk(x, { k: 100 }),
};

const BY_SHAPE: Calls = {
  'add a row': (x) => add(x, firstRow(x)),
  'sum, axis 0': (x) => sum(x, { axis: 0 }),
  'sum, axis 1': (x) => sum(x, { axis: 1 }),
  'argmax, axis 1': (x) => argmax(x, { axis: 1 }),
  'variance, axis 0': (x) => variance(x, { axis: 0 }),
  'variance, axis 1': (x) => variance(x, { axis: 1 }),
  sort,
  argsort,
  topk: (x) => topk(x, { k: 2 }),
  normalize,
  knn: (x) => knn(x, firstRow(x), { k: 10 }),
};

/** Through a graph, which leaves the host's share out. */
async function microsecondsOf(call: (x: Floats) => unknown, x: Floats): Promise<number> {
  const calls = x.length > 2 ** 24 ? 1 : 10;
  using graph = ctx.capture(() => Array.from({ length: calls }, () => call(x)));
  const times: number[] = [];
  for (let round = 0; round < 3; round++) {
    // The card is still busy with this one while the timed one is queued.
    graph.launch();
    times.push((1000 * (await ctx.time(() => graph.launch()))) / calls);
  }
  return times.sort((a, b) => a - b)[1] as number;
}

async function printTable(
  title: string,
  calls: Calls,
  heads: readonly string[],
  inputs: readonly Floats[],
): Promise<void> {
  const print = (name: string, cells: readonly string[]): void =>
    console.log(name.padEnd(17) + cells.map((cell) => cell.padStart(9)).join(''));
  print(`\n${title}`.padEnd(18), heads);
  for (const [name, call] of Object.entries(calls)) {
    const times: number[] = [];
    for (const x of inputs) times.push(await microsecondsOf(call, x));
    print(
      name,
      times.map((time) => time.toFixed(time < 100 ? 1 : 0)),
    );
    ctx.trim();
  }
}

console.log(`${ctx.device.name}, in µs`);
const heads = POWERS.map((power) => `2^${power}`);
await printTable(
  'Length',
  BY_LENGTH,
  heads,
  POWERS.map((power) => noise.subarray(0, 2 ** power)),
);
await printTable(
  'Odd, at offset 1',
  BY_LENGTH,
  heads,
  POWERS.map((power) => noise.subarray(1, 2 ** power)),
);
await printTable(
  '2^26, by width',
  BY_SHAPE,
  WIDTHS.map(String),
  WIDTHS.map((width) =>
    noise.subarray(0, SHAPED - (SHAPED % width)).reshape([Math.floor(SHAPED / width), width]),
  ),
);
