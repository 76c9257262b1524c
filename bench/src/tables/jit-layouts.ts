// jit on dtypes, broadcasts and axes that the rows beside the peers don't have.
import { type Context, createContext, type DeviceBuffer, type DType } from '@warpdock/core';
import { elementwise, grid } from '@warpdock/jit';
import { cast } from '@warpdock/kernels-math';
import { uniform } from '@warpdock/kernels-random';
import { type Image, squaredDifference, stencil } from '../functions.js';
import { type Figures, median, type Table } from '../table.js';

const ROUNDS = 5;
const CALLS = 5;

type Make = (dtype: DType, ...shape: number[]) => DeviceBuffer;
/** Gives the inputs, and the call that is timed. */
type Case = (make: Make) => [inputs: DeviceBuffer[], call: () => DeviceBuffer];

const affine = elementwise((a, b) => a * b + 1);
const squared = elementwise(squaredDifference);
const brighter = elementwise((a, b) => Math.min(a + b, 255), { to: 'uint8' });
const smooth = grid(stencil);
const difference = grid(([i], x) => (x[i + 1] ?? 0) - x[i]);
const transposed = grid(([y, x], image: Image) => image[x]?.[y]);

const pair =
  (
    kernel: (a: DeviceBuffer, b: DeviceBuffer) => DeviceBuffer,
    dtype: DType,
    first: number[],
    second = first,
  ): Case =>
  (make) => {
    const [a, b] = [make(dtype, ...first), make(dtype, ...second)];
    return [[a, b], () => kernel(a, b)];
  };

const single =
  (kernel: (a: DeviceBuffer) => DeviceBuffer, dtype: DType, ...shape: number[]): Case =>
  (make) => {
    const a = make(dtype, ...shape);
    return [[a], () => kernel(a)];
  };

const sumAlong = (axis: number, ...shape: number[]): Case =>
  pair((a, b) => squared.sum(a, b, { axis }), 'float32', shape);

const CASES: Readonly<Record<string, Case>> = {
  '`a * b + 1`, float16, 2^28': pair(affine, 'float16', [2 ** 28]),
  '`a * b + 1`, float64, 2^26': pair(affine, 'float64', [2 ** 26]),
  '`min(a + b, 255)`, uint8, 2^29': pair(brighter, 'uint8', [2 ** 29]),
  '`a * b + 1`, one input a view at offset 1': pair(
    (a, b) => affine(a.subarray(1), b.subarray(0, -1)),
    'float32',
    [2 ** 27],
  ),
  '`a * b + 1`, 32,768 × 4,096 with a row': pair(affine, 'float32', [32_768, 4096], [4096]),
  '`a * b + 1`, 30,011 × 4,099 with a column': pair(affine, 'float32', [30_011, 4099], [30_011, 1]),
  '`a * b + 1`, 40M × 3 with a row': pair(affine, 'float32', [4e7, 3], [3]),
  '`a * b + 1`, a column of 16,384 with a row': pair(affine, 'float32', [16_384, 1], [16_384]),
  'Sum of squared differences, float16, 2^28': pair(squared.sum, 'float16', [2 ** 28]),
  'Sum of squared differences, float64, 2^26': pair(squared.sum, 'float64', [2 ** 26]),
  'Greatest squared difference, 2^27': pair(squared.max, 'float32', [2 ** 27]),
  'Sum along axis 1 of 150,000 × 768': sumAlong(1, 150_000, 768),
  'Sum along axis 1 of 1M × 101': sumAlong(1, 1e6, 101),
  'Sum along axis 1 of 40M × 3': sumAlong(1, 4e7, 3),
  'Sum along axis 1 of 100 × 1,000,003': sumAlong(1, 100, 1_000_003),
  'Sum along axis 0 of 150,000 × 768': sumAlong(0, 150_000, 768),
  'Sum along axis 0 of 40M × 3': sumAlong(0, 4e7, 3),
  'Sum along axis 0 of 101 × 1,000,003': sumAlong(0, 101, 1_000_003),
  'Sum along axis 1 of 128 × 1,024 × 1,024': sumAlong(1, 128, 1024, 1024),
  'Differences of neighbours, 2^27': single(difference, 'float32', 2 ** 27),
  'Five-point stencil, 10,007 × 12,011': single(smooth, 'float32', 10_007, 12_011),
  'Five-point stencil, float16, 16,384²': single(smooth, 'float16', 16_384, 16_384),
  'Transposing with `grid`, 12,000²': single(transposed, 'float32', 12_000, 12_000),
};

async function microsecondsOf(ctx: Context, call: () => DeviceBuffer): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round <= ROUNDS; round++) {
    times.push(
      await ctx.time(() => {
        for (let index = 0; index < CALLS; index++) call().dispose();
      }),
    );
  }
  return (1000 * median(times.slice(1))) / CALLS;
}

async function measure(): Promise<Figures> {
  using ctx = createContext();
  let seed = 0;
  const make: Make = (dtype, ...shape) =>
    ctx.scope(() => cast(affine(uniform(ctx.empty('float32', shape), { seed: seed++ }), 100), { to: dtype }));
  const source = make('float32', 2 ** 28);
  const copyRate = (2 * source.byteLength) / (await microsecondsOf(ctx, () => source.clone()));

  const figures: Figures[number][] = [];
  for (const [title, prepare] of Object.entries(CASES)) {
    await ctx.scopeAsync(async () => {
      const [inputs, call] = prepare(make);
      const bytes = [...inputs, call()].reduce((total, { byteLength }) => total + byteLength, 0);
      const time = await microsecondsOf(ctx, call);
      figures.push({
        'Work, float32 unless said': title,
        'Time, µs': Math.round(time),
        'Of copy bandwidth': `${Math.round((100 * bytes) / time / copyRate)}%`,
      });
    });
  }
  return figures;
}

export const JIT_LAYOUTS: Table = { id: 'jit-layouts', measure };
