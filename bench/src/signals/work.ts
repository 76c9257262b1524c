import type { Context, DeviceBuffer } from '@warpdock/core';
import { grid } from '@warpdock/jit';
import { normal } from '@warpdock/kernels-random';
import * as signal from '@warpdock/kernels-signal';
import * as solve from '@warpdock/kernels-solve';
import type { Work } from '../row.js';
import type { Call, Floats } from './call.js';
import { checkCall } from './checks.js';

const KERNELS = { ...signal, ...solve } as unknown as Record<string, (...args: unknown[]) => DeviceBuffer>;

const definite = grid(([matrix, i, j], a) => a[matrix][i][j] + (i === j ? 4 * (a.shape[1] as number) : 0), {
  to: 'float32',
});

export function workOf(ctx: Context, call: Call): Work {
  const { kernel, shapes, options } = call;
  const inputs = shapes.map((shape, seed) => normal(ctx.empty('float32', shape), { seed }));
  if (kernel === 'cholesky') inputs[0] = definite(inputs[0] as Floats);
  const run = KERNELS[kernel] as (typeof KERNELS)[string];
  const out = run(...inputs, options);
  return { run: () => void run(...inputs, { ...options, out }), check: () => checkCall(call, inputs, out) };
}
