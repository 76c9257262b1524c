import { sizeOf } from '@warpdock/core/extend';
import { add } from '@warpdock/kernels-sum';
import { fill, zero } from '@warpdock/kernels-zero';
import { checkEach, LARGE, randomBytes, randomFloats } from '../data.js';
import type { Row } from '../row.js';
import { prepareAdd } from './add.js';

function fillRow(name: 'fill' | 'zero', dtype: 'float32' | 'uint8'): Row {
  const bytes = LARGE * sizeOf(dtype);
  return {
    id: `${name}-${dtype}`,
    title: `\`${name}\` ${dtype}, 2^28`,
    target: 0.99,
    bytes,
    calls: 100,
    prepare(ctx) {
      const buffer = ctx.fromBytes(randomFloats(bytes / 4, 'a'), dtype);
      return {
        run: () => (name === 'zero' ? zero(buffer) : fill(buffer, 7)),
        check: () => checkEach(buffer.readSync(), () => (name === 'zero' ? 0 : 7)),
      };
    },
  };
}

export const ELEMENTWISE_ROWS: readonly Row[] = [
  {
    id: 'add-float32',
    title: '`add` float32, 2^28, `out` given',
    target: 0.99,
    bytes: 12 * LARGE,
    calls: 50,
    prepare: (ctx) => prepareAdd(ctx, LARGE),
  },
  {
    id: 'add-float16',
    title: '`add` float16, 2^28',
    target: 0.99,
    bytes: 6 * LARGE,
    calls: 50,
    prepare(ctx) {
      const a = ctx.from(randomFloats(LARGE, 'a'), { dtype: 'float16' });
      const b = ctx.from(randomFloats(LARGE, 'b'), { dtype: 'float16' });
      const out = ctx.empty('float16', LARGE);
      const check = (): void => {
        const [hostA, hostB] = [a.readSync(), b.readSync()];
        checkEach(out.readSync(), (index) => (hostA[index] as number) + (hostB[index] as number), 2 ** -11);
      };
      return { run: () => add(a, b, { out }), check };
    },
  },
  {
    id: 'add-uint8-views',
    title: '`add` uint8, 2^28, views at offset 1',
    target: 1.2,
    bytes: 3 * LARGE,
    calls: 100,
    prepare(ctx) {
      const [hostA, hostB] = [randomBytes(LARGE + 1), randomBytes(LARGE + 1)];
      const [a, b] = [ctx.from(hostA).subarray(1), ctx.from(hostB).subarray(1)];
      const out = ctx.empty('uint8', LARGE + 1).subarray(1);
      const expected = (index: number): number =>
        ((hostA[index + 1] as number) + (hostB[index + 1] as number)) & 255;
      return { run: () => add(a, b, { out }), check: () => checkEach(out.readSync(), expected) };
    },
  },
  fillRow('zero', 'float32'),
  fillRow('fill', 'float32'),
  fillRow('fill', 'uint8'),
];
