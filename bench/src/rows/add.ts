import type { Context } from '@warpdock/core';
import { add } from '@warpdock/kernels-sum';
import { checkSums, randomFloats } from '../data.js';
import type { Work } from '../row.js';

/** `add` of two resident float32 buffers, with `out` given. */
export function prepareAdd(ctx: Context, length: number): Work {
  const [hostA, hostB] = [randomFloats(length, 'a'), randomFloats(length, 'b')];
  const [a, b, out] = [ctx.from(hostA), ctx.from(hostB), ctx.empty('float32', length)];
  return { run: () => add(a, b, { out }), check: () => checkSums(out.readSync(), hostA, hostB) };
}
