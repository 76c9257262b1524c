import { defineKernel, NUMERIC_DTYPES } from '@warpdock/core/extend';

/** The elementwise sum. Either operand may be a number or match the other's trailing axes. Integers wrap. */
export const add = defineKernel(import.meta.url, {
  name: 'add',
  summary: 'Adds two operands, element by element.',
  dtypes: NUMERIC_DTYPES,
  inputs: [
    { name: 'a', kind: 'operand' },
    { name: 'b', kind: 'operand' },
  ],
  outputs: { out: { mayAlias: ['a', 'b'] } },
  // Both are numbers or both are bigints.
  reference: { each: ({ a, b }) => (a as number) + (b as number) },
});
