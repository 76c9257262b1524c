import type { Row } from '../row.js';
import { type Call, idOf } from '../signals/call.js';
import { workOf } from '../signals/work.js';

const LONG = 2 ** 26;

const row = (
  title: string,
  target: number | undefined,
  calls: number,
  call: Call,
  more?: Partial<Row>,
): Row => ({
  id: idOf(call),
  title,
  target,
  calls,
  prepare: (ctx) => workOf(ctx, call),
  ...more,
});

const count = (value: number): string => (value === 1e6 ? '1M' : value.toLocaleString('en-US'));

function transforms(kernel: string, rows: number, length: number, target: number): Row {
  const shape = kernel === 'fft' ? [rows, length, 2] : [rows, length];
  const bytes = 8 * rows * length * (kernel === 'fft' ? 2 : 1);
  return row(
    `\`${kernel}\` of ${count(rows)} × ${count(length)}`,
    target,
    20,
    { kernel, shapes: [shape] },
    { bytes },
  );
}

function filtered(side: number, target?: number): Row {
  const call = {
    kernel: 'convolve',
    shapes: [
      [8192, 8192],
      [side, side],
    ],
  };
  return row(`\`convolve\` of 8,192² with ${side} × ${side}`, target, 10, call, { bytes: 8 * LONG });
}

function rolled(op: string, window: number): Row {
  const call = { kernel: 'rolling', shapes: [[LONG]], options: { op, window } };
  return row(`\`rolling\` ${op} of 2^26, window ${count(window)}`, undefined, 20, call, {
    bytes: 8 * LONG,
    targetShare: 0.5,
  });
}

function batch(kernel: string, matrices: number, n: number, target: number): Row {
  const shapes = [[matrices, n, n], ...(kernel === 'solve' ? [[matrices, n]] : [])];
  const title = matrices > 1 ? `${count(matrices)} of ${n} × ${n}` : `one of ${count(n)} × ${count(n)}`;
  return row(`\`${kernel}\`, ${title}`, target, matrices > 1 ? 20 : 2, { kernel, shapes });
}

export const SIGNAL_ROWS: readonly Row[] = [
  ...['fft', 'rfft'].flatMap((kernel) => [
    transforms(kernel, 65_536, 1024, 0.9),
    transforms(kernel, 16_384, 4096, 0.9),
  ]),
  transforms('fft', 65_536, 1000, 0.8),
  transforms('fft', 65_536, 1009, 0.8),
  row('`fft` of 2^26', 0.8, 10, { kernel: 'fft', shapes: [[LONG, 2]] }),
  row('`fft` of 8,192²', 0.8, 10, { kernel: 'fft', shapes: [[8192, 8192, 2]], options: { axes: 2 } }),
  row('`spectrogram` of 2^26, size 1,024, hop 256', 5, 10, {
    kernel: 'spectrogram',
    shapes: [[LONG]],
    options: { size: 1024, hop: 256 },
  }),
  filtered(3, 3),
  filtered(7, 5),
  filtered(15, 7),
  row('`convolve` of 2^26 with 1,001', undefined, 5, { kernel: 'convolve', shapes: [[LONG], [1001]] }),
  ...['mean', 'max'].flatMap((op) => [5, 100, 10_000].map((window) => rolled(op, window))),
];

export const SOLVER_ROWS: readonly Row[] = [
  ...['solve', 'cholesky'].flatMap((kernel) => [
    batch(kernel, 1e6, 3, 10),
    batch(kernel, 100_000, 16, 4),
    batch(kernel, 10_000, 32, 2),
  ]),
  batch('eigh', 20_000, 16, 3),
  row('`leastSquares` of 4M × 64', 10, 2, {
    kernel: 'leastSquares',
    shapes: [
      [1, 4e6, 64],
      [1, 4e6],
    ],
  }),
  batch('solve', 1, 4096, 0.4),
  batch('eigh', 1, 768, 0.25),
];
