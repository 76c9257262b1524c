import { defineKernel, describeShape, lengthOf, mismatch } from '@warpdock/core/extend';
import { deviceFunction, fma, grid } from '@warpdock/jit';
import { LONGEST } from './fft/fft.js';
import type { Launch } from './fft/launch.js';
import type { Arrays, Write } from './fft/ports.js';
import { realTransformOf } from './fft/real.js';
import { sumWaves } from './fft/reference.js';
import { FLOATS, type Float } from './floats.js';
import { planned } from './planned.js';

/** Each is a - b cos(angle) + c cos(2 angle), in the periodic form that suits overlapping frames. */
const WINDOWS = {
  hann: [0.5, 0.5, 0],
  hamming: [0.54, 0.46, 0],
  blackman: [0.42, 0.5, 0.08],
  rectangular: [1, 0, 0],
} as const;
type Window = keyof typeof WINDOWS;

const weightAt = (i: number, size: number, [a, b, c]: readonly number[]): number =>
  size === 1 ? 1 : a - b * Math.cos((2 * Math.PI * i) / size) + c * Math.cos((4 * Math.PI * i) / size);

const hopOf = (size: number, hop: number | undefined): number => hop ?? Math.ceil(size / 4);
const framesIn = (length: number, size: number, hop: number): number =>
  Math.floor(Math.max(0, length - size + hop) / hop);

function launchOf(dtype: Float, size: number, hop: number, window: Window): Launch {
  const terms = WINDOWS[window];
  const makeWindow = grid(([i], length: number) => weightAt(i, length, terms), {
    name: 'spectrogram.window',
    precision: 'float64',
    to: dtype,
    uses: { weightAt, terms },
  });
  const sample = deviceFunction(
    (arrays: Arrays, frame: number, i: number): number => {
      const frames = Math.max(1, framesIn(arrays.source.shape[1], size, hop));
      return (
        (arrays.source[Math.floor(frame / frames)][(frame % frames) * hop + i] ?? 0) * (arrays.window[i] ?? 0)
      );
    },
    { uses: { size, hop, framesIn } },
  );
  const writePower: Write = deviceFunction(
    ({ target }: Arrays, frame: number, k: number, [re, im]: readonly number[]) => {
      target[frame][k] = fma(re, re, im * im);
    },
    { uses: { fma } },
  );
  const transform = realTransformOf({ name: 'spectrogram', dtype, length: size }, sample, writePower);
  return (buffers, frames, options) => {
    const weights = makeWindow(size, { shape: size, context: buffers.source.context, ...options });
    transform({ window: weights, ...buffers }, frames, options);
  };
}

/** The result has a row for each whole frame, and a column for each frequency from 0 to half of the sampling rate. */
export const spectrogram = defineKernel(import.meta.url, {
  name: 'spectrogram',
  summary: 'Gives the power at each frequency, in overlapping frames of a signal.',
  dtypes: FLOATS,
  inputs: [{ name: 'x' }],
  options: {
    size: { type: 'integer', default: 1024, min: 1, max: LONGEST, summary: 'The samples in a frame' },
    hop: {
      type: 'integer',
      optional: true,
      min: 1,
      max: LONGEST,
      summary: 'The samples from the start of one frame to the next. By default, a quarter of the size',
    },
    window: {
      type: 'enum',
      values: ['hann', 'hamming', 'blackman', 'rectangular'],
      default: 'hann',
      summary: 'The weights that each frame is multiplied by',
    },
  },
  outputs: { out: {} },
  shape({ x }, { size, hop }) {
    if (x.length === 0)
      throw mismatch('ERR_SHAPE', 'spectrogram input x', 'an axis of samples', describeShape(x));
    return [...x.slice(0, -1), framesIn(x[x.length - 1], size, hopOf(size, hop)), Math.floor(size / 2) + 1];
  },
  run({ x, size, hop, window, out }, options) {
    const key = [x.dtype, size, hopOf(size, hop), window] as const;
    const frames = lengthOf(out.shape.slice(0, -1));
    const buffers = {
      source: x.reshape([-1, x.shape[x.shape.length - 1]]),
      target: out.reshape([frames, -1]),
    };
    planned(['spectrogram', ...key], () => launchOf(...key))(buffers, frames, options);
  },
  examples: (size) => [
    { shapes: { x: [size] }, options: { size: 64, hop: 48 } },
    { shapes: { x: [3, Math.ceil(size / 8)] }, options: { size: 15, window: 'blackman' } },
  ],
  reference: {
    all({ x: { data, shape } }, { size, hop: given, window }) {
      const [length, hop] = [shape[shape.length - 1], hopOf(size, given)];
      const frames = framesIn(length, size, hop);
      const windowed = new Float64Array(2 * lengthOf(shape.slice(0, -1)) * frames * size);
      for (let index = 0; index < windowed.length / 2; index++) {
        const [frame, i] = [Math.floor(index / size), index % size];
        const start = Math.floor(frame / frames) * length + (frame % frames) * hop;
        windowed[2 * index] = data[start + i] * weightAt(i, size, WINDOWS[window]);
      }
      const waves = sumWaves(windowed, size, 1, false);
      return Float64Array.from(
        { length: waves.length / 2 },
        (_, k) => waves[2 * k] ** 2 + waves[2 * k + 1] ** 2,
      ).filter((_, k) => 2 * (k % size) <= size);
    },
    ulps: 16,
    absolute: 1e-3,
  },
});
