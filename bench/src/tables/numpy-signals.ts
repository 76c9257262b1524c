// Signals and solvers on the CPU backend, beside NumPy and SciPy on the same cores.
import { createContext } from '@warpdock/core';
import { besideNumpy } from '../numpy.js';
import { type Call, idOf } from '../signals/call.js';
import { workOf } from '../signals/work.js';
import { millisecondsOf, type Table } from '../table.js';

const TARGET = 0.1;

const CALLS: Readonly<Record<string, Call>> = {
  '`fft` of 4,096 × 1,024': { kernel: 'fft', shapes: [[4096, 1024, 2]] },
  '`fft` of 2^22': { kernel: 'fft', shapes: [[2 ** 22, 2]] },
  '`spectrogram` of 2^22': { kernel: 'spectrogram', shapes: [[2 ** 22]], options: { size: 1024, hop: 256 } },
  '`convolve` of 2,048² with 7 × 7': {
    kernel: 'convolve',
    shapes: [
      [2048, 2048],
      [7, 7],
    ],
  },
  '`rolling` max of 2^22, window 100': {
    kernel: 'rolling',
    shapes: [[2 ** 22]],
    options: { op: 'max', window: 100 },
  },
  '`solve`, 10,000 of 16 × 16': {
    kernel: 'solve',
    shapes: [
      [10_000, 16, 16],
      [10_000, 16],
    ],
  },
  '`cholesky`, 10,000 of 16 × 16': { kernel: 'cholesky', shapes: [[10_000, 16, 16]] },
  '`eigh`, 2,000 of 16 × 16': { kernel: 'eigh', shapes: [[2000, 16, 16]] },
  '`leastSquares` of 100,000 × 64': {
    kernel: 'leastSquares',
    shapes: [
      [1, 100_000, 64],
      [1, 100_000],
    ],
  },
  '`solve`, one of 1,024 × 1,024': {
    kernel: 'solve',
    shapes: [
      [1, 1024, 1024],
      [1, 1024],
    ],
  },
  '`eigh`, one of 768 × 768': { kernel: 'eigh', shapes: [[1, 768, 768]] },
};

export const NUMPY_SIGNALS: Table = {
  id: 'numpy-signals',
  measure: () =>
    Object.entries(CALLS).map(([title, call]) => {
      using ctx = createContext({ device: 'cpu' });
      const { run, check } = workOf(ctx, call);
      ctx.synchronizeSync();
      const time = millisecondsOf(3, () => [run(), ctx.synchronizeSync()]);
      check();
      return { Work: title, ...besideNumpy(time, 'numpy_signals.py', [idOf(call)], TARGET) };
    }),
};
