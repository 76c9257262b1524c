import { DTYPES, defineKernel } from '@warpdock/core/extend';

/** Sets every element to zero, in place, and returns the buffer. */
export const zero = defineKernel(import.meta.url, {
  name: 'zero',
  summary: 'Sets every element to zero, in place.',
  dtypes: DTYPES,
  inputs: [{ name: 'buffer', kind: 'inout' }],
  reference: { each: () => 0 },
});

/** Sets every element to `value`, in place, and returns the buffer. An integer must fit the dtype. */
export const fill = defineKernel(import.meta.url, {
  name: 'fill',
  summary: 'Sets every element to one value, in place.',
  dtypes: DTYPES,
  inputs: [
    { name: 'buffer', kind: 'inout' },
    { name: 'value', kind: 'scalar' },
  ],
  reference: { each: ({ value }) => value },
});
