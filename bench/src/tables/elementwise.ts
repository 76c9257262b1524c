// Every elementwise kernel and dtype over 1 GiB, as a share of the copy bandwidth. The conformance suite is what
// checks their results.
import { type Context, createContext, type DeviceBuffer, type DType } from '@warpdock/core';
import { describeKernel, sizeOf } from '@warpdock/core/extend';
import * as math from '@warpdock/kernels-math';
import { uniform } from '@warpdock/kernels-random';
import { add } from '@warpdock/kernels-sum';
import { fill, zero } from '@warpdock/kernels-zero';
import { median, type Table } from '../table.js';

const BYTES = 2 ** 30;
const CALLS = 5;
const KERNELS = [add, fill, zero, ...Object.values(math)] as unknown as ((...args: unknown[]) => unknown)[];
const FORMS = [
  { title: 'Aligned', offset: 0, target: 95 },
  { title: 'At an offset', offset: 1, target: 85 },
];

async function bandwidthOf(ctx: Context, bytes: number, call: () => unknown): Promise<number> {
  call();
  return (bytes * CALLS) / (await ctx.time(() => Array.from({ length: CALLS }, call)));
}

/** In percent, by name. Only the first argument is moved, so that it disagrees with the others. */
async function sharesAt(offset: number): Promise<[string, number][]> {
  using ctx = createContext();
  const arenas = [0, 1, 2, 3].map(() => ctx.empty('uint8', BYTES + 16));
  const noise = uniform(ctx.empty('float32', BYTES));
  const scaled = math.multiply(noise, 2);
  const copy = await bandwidthOf(ctx, 8 * BYTES, () => noise.copyFrom(scaled));
  const shares: [string, number][] = [];
  for (const kernel of KERNELS) {
    const { declaration, variants } = describeKernel(kernel) ?? process.exit(1);
    const inputs = declaration.inputs.filter(({ kind }) => kind !== 'scalar');
    for (const { dtype, secondDtype, outputDtypes } of variants) {
      const dtypes: DType[] = [...inputs.map((input) => input.dtype ?? dtype), ...outputDtypes];
      const length = BYTES / Math.max(...dtypes.map(sizeOf));
      const views = dtypes.map((type, index) => {
        const skipped = index === 0 ? offset * sizeOf(type) : 0;
        return ctx.adopt((arenas[index] as DeviceBuffer).pointer + BigInt(skipped), type, length);
      });
      for (const view of views.slice(0, inputs.length))
        math.cast(scaled.subarray(0, length), { to: view.dtype, out: view as never });
      const args = declaration.inputs.map(({ kind }, index) => (kind === 'scalar' ? 1 : views[index]));
      const options = {
        ...(outputDtypes.length > 0 && { out: views.at(-1) }),
        ...(secondDtype && { to: secondDtype }),
      };
      const bytes = views.reduce((total, view) => total + view.byteLength, 0);
      const share = (await bandwidthOf(ctx, bytes, () => kernel(...args, options))) / copy;
      shares.push([
        `\`${declaration.name}\` ${dtype}${secondDtype ? ` to ${secondDtype}` : ''}`,
        100 * share,
      ]);
      for (const view of views) view.dispose();
    }
  }
  return shares;
}

export const ELEMENTWISE: Table = {
  id: 'elementwise',
  async measure() {
    const figures = [];
    for (const { title, offset, target } of FORMS) {
      const shares = await sharesAt(offset);
      const under = shares.filter(([, share]) => share < target).sort((a, b) => a[1] - b[1]);
      figures.push({
        Arrays: title,
        'Median, %': Math.round(median(shares.map(([, share]) => share))),
        'Threshold, %': target,
        'Under it': `${under.length} of ${shares.length}`,
        Which: under.map(([name, share]) => `${name} ${Math.floor(share)}%`).join(', '),
      });
    }
    return figures;
  },
};
