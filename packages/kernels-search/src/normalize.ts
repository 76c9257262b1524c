import { defineKernel, lanesOf, mismatch } from '@warpdock/core/extend';

/** After it, the quicker 'dot' ranks as 'cosine' does. A NaN makes its whole row NaN. */
export const normalize = defineKernel(import.meta.url, {
  name: 'normalize',
  summary: 'Scales each row to length 1. A row of zeros stays as it is.',
  dtypes: ['float16', 'bfloat16', 'float32'],
  inputs: [{ name: 'x' }],
  outputs: { out: { mayAlias: ['x'] } },
  scratch: true,
  shape({ x }) {
    if (x.length > 0) return x;
    throw mismatch('ERR_SHAPE', 'normalize x', 'at least one axis', 'none');
  },
  examples: (size) =>
    [768, 3, 50, 5000].map((length) => ({
      shapes: { x: [Math.ceil(size / length), Math.min(size, length)] },
    })),
  reference: {
    all: ({ x }) =>
      lanesOf(x, -1).flatMap((row) => {
        const length = Math.sqrt(row.reduce((squares, value) => squares + value ** 2, 0));
        return length === 0 ? row : row.map((value) => value / length);
      }),
    ulps: 1,
  },
});
