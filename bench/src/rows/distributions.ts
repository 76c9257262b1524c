import { normal, uniform } from '@warpdock/kernels-random';
import { histogram } from '@warpdock/kernels-stats';
import { checkEach, LARGE, noise } from '../data.js';
import type { Row } from '../row.js';

function randomRow(kernel: typeof uniform, meanSquare: number): Row {
  return {
    id: `random-${kernel.name}`,
    title: `\`${kernel.name}\` float32, 2^28`,
    target: 1,
    bytes: 4 * LARGE,
    calls: 20,
    prepare(ctx) {
      const buffer = ctx.empty('float32', LARGE);
      const check = (): void => {
        const values = buffer.readSync();
        let squares = 0;
        for (let index = 0; index < LARGE; index++) squares += (values[index] as number) ** 2;
        checkEach([squares / LARGE], () => meanSquare, 1e-3);
      };
      return { run: () => kernel(buffer, { seed: 1 }), check };
    },
  };
}

export const DISTRIBUTION_ROWS: readonly Row[] = [
  {
    id: 'histogram',
    title: '`histogram`, 256 bins, 2^28 normal values',
    target: 2.5,
    bytes: 4 * LARGE,
    calls: 50,
    prepare(ctx) {
      const [x, out] = [noise(ctx, LARGE), ctx.empty('int64', 256)];
      const check = (): void => {
        const [values, counts] = [x.readSync(), new Float64Array(256)];
        for (let index = 0; index < LARGE; index++) {
          const value = values[index] as number;
          const bin = Math.min(255, Math.floor(value * 32) + 128);
          if (Math.abs(value) <= 4) counts[bin] = (counts[bin] as number) + 1;
        }
        checkEach(Array.from(out.readSync(), Number), (bin) => counts[bin] as number);
      };
      return { run: () => histogram(x, { bins: 256, min: -4, max: 4, out }), check };
    },
  },
  randomRow(uniform, 1 / 3),
  randomRow(normal, 1),
];
