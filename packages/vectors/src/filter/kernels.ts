// The two kernels that every filter is made of. Keys and values reach them only as data.
import type { BufferOf, Context } from '@warpdock/core';
import { grid } from '@warpdock/jit';

export type Mask = BufferOf<'bool'>;

/**
 * The rows of `among` that have a term in the ranges, whose `count` bounds are as compile.ts packs them.
 * A row's terms start at `starts[row]` in `terms`. Each is its length and then its characters, and a length of 0 ends
 * them. A term is in one of the ranges if an odd number of the bounds are at or before it.
 */
export const inRanges = grid(
  `([row], among, starts, terms, bounds, count) => {
    if (!among[row]) return false;
    for (let at = starts[row]; terms[at] > 0; at += terms[at] + 1) {
      const length = terms[at];
      let low = 0;
      let high = count;
      while (low < high) {
        const middle = (low + high) >> 1;
        const begin = bounds[middle];
        const boundLength = bounds[middle + 1] - begin;
        const shared = Math.min(length, boundLength);
        let order = 0;
        for (let index = 0; index < shared && order === 0; index++)
          order = terms[at + 1 + index] - bounds[begin + index];
        if (order > 0 || (order === 0 && length >= boundLength)) low = middle + 1;
        else high = middle;
      }
      if (low & 1) return true;
    }
    return false;
  }`,
  { to: 'bool' },
);

export const without = grid('([row], among, excluded) => among[row] && !excluded[row]', { to: 'bool' });

/** Compiles both off the event loop, so that no search has to. */
export function prepareFilterKernels(ctx: Context): Promise<unknown> {
  return ctx.scope(() => {
    const [mask, starts, terms] = [ctx.empty('bool', 16), ctx.empty('uint32', 16), ctx.empty('uint16', 16)];
    return Promise.all([
      inRanges.prepare(mask, starts, terms, ctx.empty('int32', 16), 2),
      without.prepare(mask, mask),
    ]);
  });
}
