import { defineKernel, NUMERIC_DTYPES } from '@warpdock/core/extend';

/** The elementwise sum. The operands broadcast as in NumPy, and either may be a number. Integers wrap. */
export const add = defineKernel(import.meta.url, {
  name: 'add',
  summary: 'Adds two operands, element by element.',
  dtypes: NUMERIC_DTYPES,
  inputs: [
    { name: 'a', kind: 'broadcast' },
    { name: 'b', kind: 'broadcast' },
  ],
  outputs: { out: { mayAlias: ['a', 'b'] } },
  // Both are numbers or both are bigints.
  reference: { each: ({ a, b }) => (a as number) + (b as number) },
});
