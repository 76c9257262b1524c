// node examples/dist/interop/cufft.js SIGNAL SPECTRUM: the real cuFFT on our buffers, as numpy.fft.rfft of each row.
// The last axis of the spectrum holds the real and the imaginary part.
import { createContext } from '@warpdock/core';
import { openLibrary } from '@warpdock/ffi';
import { readArray, writeArray } from '@warpdock/io';

const [signalFile, spectrumFile] = process.argv.slice(2);
if (!signalFile || !spectrumFile) throw new Error('Give the file of the signal, and one for its spectrum.');

const ctx = createContext({ device: 'cuda' });
using signal = await readArray(ctx, signalFile, { dtype: 'float32' });
const length = signal.shape.at(-1) ?? 1;
using spectrum = ctx.empty('float32', [...signal.shape.slice(0, -1), Math.floor(length / 2) + 1, 2]);

const REAL_TO_COMPLEX = 0x2a;
const PLAN = { name: 'cufftHandle', type: 'int', free: 'cufftDestroy' } as const;
const plan = { kind: 'handle', name: 'plan', handle: PLAN } as const;
const int = <Name extends string>(name: Name) => ({ kind: 'scalar', name, type: 'int' }) as const;
const returns = {
  status: {
    1: 'CUFFT_INVALID_PLAN',
    2: 'CUFFT_ALLOC_FAILED',
    4: 'CUFFT_INVALID_VALUE',
    6: 'CUFFT_EXEC_FAILED',
    8: 'CUFFT_INVALID_SIZE',
  },
};

const cufft = openLibrary(ctx, process.env.CUFFT ?? 'libcufft.so.12', {
  cufftPlan1d: {
    parameters: [{ kind: 'out', name: 'plan', handle: PLAN }, int('n'), int('type'), int('batch')],
    returns,
  },
  cufftSetStream: { parameters: [plan, { kind: 'stream' }], returns },
  cufftExecR2C: {
    parameters: [
      plan,
      // The plan holds the sizes, so no parameter of this function does.
      { kind: 'device', name: 'signal', dtype: 'float32', access: 'read', count: signal.length },
      { kind: 'device', name: 'spectrum', dtype: 'float32', access: 'write', count: spectrum.length },
    ],
    returns,
  },
});

using transform = cufft.cufftPlan1d(length, REAL_TO_COMPLEX, signal.length / length);
cufft.cufftSetStream(transform);
cufft.cufftExecR2C(transform, signal, spectrum);
await writeArray(spectrumFile, spectrum);
