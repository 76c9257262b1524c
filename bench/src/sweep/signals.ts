// How the calls of the transforms, the filters and the solvers are drawn.
import type { DType } from '@warpdock/core';
import type { Case, Input } from './case.js';
import type { Random } from './random.js';

interface Choices {
  readonly random: Random;
  readonly dtype: DType;
  readonly size: number;
}

type Draw = (choices: Choices) => Omit<Case, 'kernel'>;

/** These take much more work or memory for each element than other kernels do. */
const MOST = { elements: 2 ** 25, products: 2e9 };

const centred = (dtype: DType, shape: readonly number[], order?: Input['order']): Input => ({
  dtype,
  shape,
  low: -1,
  high: 1,
  ...(order && { order }),
});

const rowsOf = (size: number, length: number): number => Math.ceil(Math.min(size, MOST.elements) / length);

/** Half of them are powers of two, as many real ones are. */
const lengthOf = (random: Random, least: number, most: number): number =>
  random.next() < 0.5 ? 2 ** Math.floor(Math.log2(random.between(least, most))) : random.length(least, most);

const transform =
  (kernel: string): Draw =>
  ({ random, dtype, size }) => {
    const most = Math.min(size, MOST.elements);
    const axes = kernel !== 'irfft' && random.next() < 0.25 ? 2 : 1;
    const lengths = Array.from({ length: axes }, () => lengthOf(random, 8, most ** (1 / axes)));
    const shape = [
      rowsOf(
        size,
        lengths.reduce((a, b) => a * b),
      ),
      ...lengths,
    ];
    if (kernel === 'irfft') shape[1] = ((shape[1] as number) >> 1) + 1;
    return { inputs: [centred(dtype, kernel === 'rfft' ? shape : [...shape, 2])], options: { axes } };
  };

const matrices =
  (hasSides: boolean, largest: number): Draw =>
  ({ random, dtype, size }) => {
    const n = random.between(2, largest);
    const count = Math.ceil(Math.min(size / n ** 2, MOST.products / n ** 3, 30_000));
    return {
      inputs: [centred(dtype, [count, n, n], 'dominant'), ...(hasSides ? [centred(dtype, [count, n])] : [])],
    };
  };

export const SIGNAL_DRAWS: Readonly<Record<string, Draw>> = {
  ...Object.fromEntries(['fft', 'ifft', 'rfft', 'irfft'].map((kernel) => [kernel, transform(kernel)])),
  spectrogram({ random, dtype, size }) {
    const frame = lengthOf(random, 64, 4096);
    const options = { size: frame, hop: Math.ceil(frame / random.among([2, 4])) };
    return { inputs: [centred(dtype, [Math.min(size, MOST.elements)])], options };
  },
  convolve({ random, dtype, size }) {
    const isImage = random.next() < 0.6;
    const shape = isImage
      ? [random.length(64, 4096), random.length(64, 4096)]
      : [random.length(4096, Math.min(size, MOST.elements))];
    const taps = shape.map(() => random.between(3, isImage ? 40 : 4000) | 1);
    return {
      inputs: [
        centred(dtype, [
          rowsOf(
            size,
            shape.reduce((a, b) => a * b),
          ),
          ...shape,
        ]),
        centred(dtype, taps),
      ],
    };
  },
  rolling({ random, dtype, size }) {
    const [length, op] = [random.length(100, size), random.among(['mean', 'max'])];
    const window = random.between(2, Math.min(length, op === 'max' ? 500 : 100_000));
    return { inputs: [centred(dtype, [Math.ceil(size / length), length])], options: { op, window } };
  },
  solve: matrices(true, 2048),
  inverse: matrices(false, 2048),
  cholesky: matrices(false, 2048),
  // PyTorch takes the matrices of a batch one by one if they are larger than 32 × 32.
  eigh(choices) {
    const { dtype, shape } = matrices(false, 1024)(choices).inputs[0] as Input;
    const [count, n] = shape as [number, number];
    return { inputs: [centred(dtype, [n > 32 ? Math.min(count, 16) : count, n, n])] };
  },
  leastSquares({ random, dtype, size }) {
    const columns = random.between(2, 256);
    const rows = Math.max(4 * columns, rowsOf(size, columns));
    return { inputs: [centred(dtype, [rows, columns]), centred(dtype, [rows])] };
  },
};
