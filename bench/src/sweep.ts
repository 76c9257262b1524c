// node bench/dist/sweep.js: every elementwise kernel and dtype over 1 GiB, aligned and at an offset of one
// element, as a share of the copy bandwidth. The conformance suite is what checks their results.
import { createContext, type DeviceBuffer, type DType } from '@warpdock/core';
import { describeKernel, sizeOf } from '@warpdock/core/extend';
import * as math from '@warpdock/kernels-math';
import { uniform } from '@warpdock/kernels-random';
import { add } from '@warpdock/kernels-sum';
import { fill, zero } from '@warpdock/kernels-zero';

const BYTES = 2 ** 30;
const CALLS = 5;
const TARGETS = { aligned: 0.95, offset: 0.85 };

const ctx = createContext();
const arenas = [0, 1, 2, 3].map(() => ctx.empty('uint8', BYTES + 16));
const noise = uniform(ctx.empty('float32', BYTES));
const scaled = math.multiply(noise, 2);

async function bandwidthOf(bytes: number, call: () => unknown): Promise<number> {
  call();
  return (bytes * CALLS) / (await ctx.time(() => Array.from({ length: CALLS }, call)));
}

const copy = await bandwidthOf(8 * BYTES, () => noise.copyFrom(scaled));
const shares: { name: string; form: keyof typeof TARGETS; share: number }[] = [];

for (const kernel of [add, fill, zero, ...Object.values(math)] as unknown as ((
  ...args: unknown[]
) => unknown)[]) {
  const { declaration, variants } = describeKernel(kernel) ?? process.exit(1);
  const inputs = declaration.inputs.filter(({ kind }) => kind !== 'scalar');
  for (const { dtype, secondDtype, outputDtypes } of variants) {
    const dtypes: DType[] = [...inputs.map((input) => input.dtype ?? dtype), ...outputDtypes];
    const length = BYTES / Math.max(...dtypes.map(sizeOf));
    for (const form of ['aligned', 'offset'] as const) {
      // Only the first argument is moved, so that it disagrees with the others.
      const views = dtypes.map((type, index) => {
        const skipped = form === 'offset' && index === 0 ? sizeOf(type) : 0;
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
      const share = (await bandwidthOf(bytes, () => kernel(...args, options))) / copy;
      shares.push({
        name: `${declaration.name} ${dtype}${secondDtype ? `>${secondDtype}` : ''}`,
        form,
        share,
      });
      for (const view of views) view.dispose();
    }
  }
}

for (const [form, target] of Object.entries(TARGETS)) {
  const sorted = shares.filter((entry) => entry.form === form).sort((a, b) => a.share - b.share);
  const under = sorted.filter(({ share }) => share < target);
  const percent = (share = 0): string => `${Math.round(100 * share)}%`;
  console.log(
    `${form}: median ${percent(sorted[sorted.length >> 1]?.share)}; ${under.length} of ${sorted.length} under ${percent(target)}`,
  );
  console.log(under.map(({ name, share }) => `${name} ${percent(share)}`).join(', '));
}
