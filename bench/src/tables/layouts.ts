// Times calls by the card's clock, and gives each as a share of the copy bandwidth.
import { type Context, createContext, type DeviceBuffer, type DType } from '@warpdock/core';
import { cast, multiply } from '@warpdock/kernels-math';
import { uniform } from '@warpdock/kernels-random';
import { type Figures, median } from '../table.js';

const ROUNDS = 5;
const CALLS = 5;

type Make = (dtype: DType, ...shape: number[]) => DeviceBuffer;
/** Gives the inputs, and the call that is timed. */
export type Case = (make: Make) => [inputs: DeviceBuffer[], call: () => DeviceBuffer];

export const pair =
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

export const single =
  (kernel: (a: DeviceBuffer) => DeviceBuffer, dtype: DType, ...shape: number[]): Case =>
  (make) => {
    const a = make(dtype, ...shape);
    return [[a], () => kernel(a)];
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

export async function measureLayouts(cases: Readonly<Record<string, Case>>): Promise<Figures> {
  using ctx = createContext();
  let seed = 0;
  const make: Make = (dtype, ...shape) =>
    ctx.scope(() =>
      cast(multiply(uniform(ctx.empty('float32', shape), { seed: seed++ }), 100), { to: dtype }),
    );
  const source = make('float32', 2 ** 28);
  const copyRate = (2 * source.byteLength) / (await microsecondsOf(ctx, () => source.clone()));

  const figures: Figures[number][] = [];
  for (const [title, prepare] of Object.entries(cases)) {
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
