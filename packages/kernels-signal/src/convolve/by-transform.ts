// A convolution with many weights, through Fourier transforms of overlapping segments.
//
// An image's rows, each padded with all that its windows reach, lie end to end as one signal, and the weights' rows are
// spaced to match. So one dimension serves for two. The weights are real, so a segment can be the imaginary part of another.
import type { StreamOptions } from '@warpdock/core';
import { deviceFunction, fma, grid } from '@warpdock/jit';
import { type Complex, times } from '../fft/complex.js';
import { LEAST_LINES, TILE_LENGTHS } from '../fft/layout.js';
import { type Arrays, complexAt, readComplex } from '../fft/ports.js';
import { transformOf } from '../fft/transform.js';
import { type Float, type FloatArray, powerOfTwoFrom } from '../floats.js';
import { planned } from '../planned.js';
import type { Convolution } from './direct.js';
import { type Edge, pixelOf } from './edges.js';
import { pitchOf, spanOf } from './geometry.js';

const SHORTEST_SEGMENT = 2048;

function transformsOf(dtype: Float, length: number) {
  const [common, scale] = [{ name: 'convolve', dtype, length }, 1 / length];
  // With the parts exchanged, a forward transform is an inverse one. Its later passes then share their code with the first's.
  const read = deviceFunction(
    (arrays: Arrays, row: number, place: number): Complex => {
      const [re, im] = times(readComplex(arrays, row, place), complexAt(arrays.window, place));
      return [im * scale, re * scale];
    },
    { uses: { readComplex, complexAt, times, scale } },
  );
  return {
    forward: transformOf(common),
    backward: transformOf({ ...common, read }),
  };
}

function kernelsOf(dtype: Float, edge: Edge) {
  const pixel = pixelOf(edge);
  const quotient = (a: number, b: number): number => Math.floor(a / Math.max(b, 1));
  const options = { precision: dtype, to: dtype, uses: { pixel, quotient, fma } };
  return {
    spread: grid(
      ([i], weights: FloatArray<2>, pitch: number) => {
        const row = quotient(i, pitch);
        return [weights[row]?.[i - row * pitch] ?? 0, 0];
      },
      { ...options, name: 'convolve.weights' },
    ),
    cut: grid(
      (
        [signal, pair, i],
        x: FloatArray<4>,
        leadDown: number,
        leadAcross: number,
        pitch: number,
        step: number,
        end: number,
        perImage: number,
      ) => {
        const plane = quotient(signal, x.shape[3]);
        const image = quotient(plane, perImage);
        const sample = (at: number): number => {
          const row = quotient(at, pitch) | 0;
          const y = (plane - image * perImage + row - leadDown) | 0;
          return at < end
            ? pixel(x[image], y, (at - row * pitch - leadAcross) | 0, signal - plane * x.shape[3])
            : 0;
        };
        const at = (2 * pair * step + i) | 0;
        return [sample(at), sample((at + step) | 0)];
      },
      { ...options, name: 'convolve.segments' },
    ),
    join: grid(
      (
        [image, y, x, channel],
        segments: FloatArray<4>,
        input: FloatArray<4>,
        weights: FloatArray<2>,
        leadDown: number,
        leadAcross: number,
        pitch: number,
        step: number,
        perImage: number,
      ) => {
        const at = (perImage > 1 ? x : y * pitch + x) | 0;
        const signal = ((image * perImage + (perImage > 1 ? y : 0)) * input.shape[3] + channel) | 0;
        const segment = quotient(at, step) | 0;
        const value =
          segments[signal][segment >> 1][(at - segment * step + segments.shape[2] - step) | 0][~segment & 1];
        if (Number.isFinite(value)) return value;
        // A NaN or an infinity spoils its whole segment, although few windows may hold it. So these are summed directly.
        const [tapsDown, tapsAcross] = weights.shape;
        let total = 0;
        for (let dy = 0; dy < tapsDown; dy++) {
          for (let dx = 0; dx < tapsAcross && !Number.isNaN(total); dx++) {
            const element = pixel(input[image], (y + dy - leadDown) | 0, (x + dx - leadAcross) | 0, channel);
            total = fma(weights[tapsDown - 1 - dy][tapsAcross - 1 - dx], element, total);
          }
        }
        return total;
      },
      { ...options, name: 'convolve.results' },
    ),
  };
}

export function convolveByTransform({ geometry, edge, ...given }: Convolution, options: StreamOptions): void {
  const { images, down, across, channels } = geometry;
  const x = given.x.reshape([images, down.length, across.length, channels]);
  const weights = given.weights.reshape([down.taps, across.taps]);
  const out = given.out.reshape([images, down.resultLength, across.resultLength, channels]);
  const { context, dtype } = x;
  const [pitch, span] = [pitchOf(geometry), spanOf(geometry)];
  // Rows that no window joins are signals of their own, so that one's errors don't reach another.
  const perImage = down.taps === 1 ? down.length : 1;
  const end = pitch * (down.taps === 1 ? 1 : down.resultLength + down.taps - 1);
  const [signals, results] = [images * perImage * channels, end - span + 1];

  // A segment should be several times as long as its overlap, but that isn't worth a further pass.
  const fewestPasses = [TILE_LENGTHS[dtype], (TILE_LENGTHS[dtype] / LEAST_LINES) ** 2].find(
    (most) => 2 * span <= most,
  );
  const usual = Math.min(powerOfTwoFrom(Math.max(4 * span, SHORTEST_SEGMENT)), fewestPasses ?? Infinity);
  const length = Math.min(usual, powerOfTwoFrom(span - 1 + Math.ceil(results / 2)));
  const step = length - span + 1;
  const pairs = Math.ceil(results / step / 2);
  const { forward, backward } = planned(['convolve', dtype, length], () => transformsOf(dtype, length));
  const { spread, cut, join } = planned(['convolve', dtype, edge], () => kernelsOf(dtype, edge));

  // The weights are the first row, and are transformed along with the segments.
  const count = signals * pairs;
  const all = context.empty(dtype, [1 + count, 2 * length], options);
  const [spectrum, rows] = [all.subarray(0, 1).reshape([-1]), all.subarray(1)];
  const segments = rows.reshape([signals, pairs, length, 2]);
  spread(weights, pitch, { shape: length, out: spectrum.reshape([length, 2]), ...options });
  cut(x, down.lead, across.lead, pitch, step, end, perImage, {
    shape: [signals, pairs, length],
    out: segments,
    ...options,
  });
  forward({ source: all, target: all }, 1 + count, options);
  backward({ source: rows, target: rows, window: spectrum }, count, options);
  join(segments, x, weights, down.lead, across.lead, pitch, step, perImage, {
    shape: out.shape,
    out,
    ...options,
  });
}
