import type { DType } from '@warpdock/core';
import { DTYPES, defineKernel, sizeOf } from '@warpdock/core/extend';

/** For the reference. */
function saturated(value: number, to: DType): number | bigint {
  const span = 2 ** (8 * sizeOf(to));
  const least = to.startsWith('int') ? -span / 2 : 0;
  if (Number.isNaN(value)) return 0;
  return value >= least + span ? BigInt(least + span) - 1n : Math.trunc(Math.max(value, least));
}

/**
 * A float becomes an integer by truncating and saturating, with NaN giving 0. An integer becomes another by
 * wrapping. All but zero is true.
 */
export const cast = defineKernel(import.meta.url, {
  name: 'cast',
  summary: 'Converts to another dtype. Floats saturate as integers, and NaN gives 0.',
  dtypes: DTYPES,
  inputs: [{ name: 'x' }],
  options: { to: { type: 'dtype', values: DTYPES, summary: "The result's dtype" } },
  outputs: { out: { dtype: { option: 'to' }, mayAlias: ['x'] } },
  examples: () => [{ options: { to: 'float16' } }],
  reference: {
    each: ({ x }, { to }, from) =>
      from.includes('float') && to.includes('int') ? saturated(x as number, to) : x,
  },
});
