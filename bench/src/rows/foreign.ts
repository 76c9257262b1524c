import { openPlain } from 'warpdock-examples/plain';
import { checkSums, randomFloats } from '../data.js';
import type { Row } from '../row.js';
import { prepareAdd } from './add.js';

const LENGTH = 2 ** 24;

export const FOREIGN_ROWS: readonly Row[] = [
  {
    id: 'foreign-per-call',
    title: "A library's `cuda_sum` of 2^24 on host arrays, copying on each call",
    calls: 2,
    prepare(ctx) {
      const [a, b, c] = [randomFloats(LENGTH, 'a'), randomFloats(LENGTH, 'b'), new Float32Array(LENGTH)];
      const { cuda_sum } = openPlain(ctx);
      return { run: () => cuda_sum(a, b, c), check: () => checkSums(c, a, b) };
    },
  },
  {
    id: 'foreign-resident',
    title: 'The same sum with `add`, on resident buffers',
    calls: 200,
    prepare: (ctx) => prepareAdd(ctx, LENGTH),
  },
];
