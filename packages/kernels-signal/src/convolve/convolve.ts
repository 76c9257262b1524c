import { defineKernel, lengthOf } from '@warpdock/core/extend';
import { FLOATS } from '../floats.js';
import { convolveByTransform } from './by-transform.js';
import { convolveDirectly, isShort } from './direct.js';
import { EDGES } from './edges.js';
import { geometryOf, MODES } from './geometry.js';

/** As `scipy.signal.convolve`, so the weights are reversed. Many weights go through Fourier transforms. */
export const convolve = defineKernel(import.meta.url, {
  name: 'convolve',
  summary: 'Convolves signals with a list of weights, or images with a matrix of them.',
  dtypes: FLOATS,
  inputs: [{ name: 'x' }, { name: 'weights' }],
  options: {
    mode: {
      type: 'enum',
      values: MODES,
      default: 'same',
      summary: 'The result has the size of x, or every window that overlaps x, or only those within it',
    },
    edge: { type: 'enum', values: EDGES, default: 'zeros', summary: 'What lies beyond the ends of x' },
    axis: {
      type: 'integer',
      optional: true,
      summary: "The axis of x at which the weights' axes start. By default they are the last ones",
    },
  },
  outputs: { out: {} },
  shape: ({ x, weights }, { mode, axis }) => geometryOf(x, weights, mode, axis).resultShape,
  run({ x, weights, mode, edge, axis, out }, options) {
    const geometry = geometryOf(x.shape, weights.shape, mode, axis);
    (isShort(geometry) ? convolveDirectly : convolveByTransform)(
      { x, weights, out, geometry, edge },
      options,
    );
  },
  examples: (size) => [
    { shapes: { x: [Math.ceil(size / 1024), Math.min(size, 1024)], weights: [3, 3] } },
    { shapes: { x: [2, Math.ceil(size / 16), 3], weights: [100] }, options: { axis: 1, mode: 'full' } },
    { shapes: { x: [size], weights: [4] } },
  ],
  reference: {
    all({ x, weights }, { mode, axis }) {
      const { down, across, channels, resultShape } = geometryOf(x.shape, weights.shape, mode, axis);
      return Float64Array.from({ length: lengthOf(resultShape) }, (_, index) => {
        const pixel = Math.floor(index / channels);
        const row = Math.floor(pixel / across.resultLength);
        const image = Math.floor(row / down.resultLength);
        let total = 0;
        for (let tap = 0; tap < weights.data.length; tap++) {
          const y = (row % down.resultLength) - down.lead + Math.floor(tap / across.taps);
          const column = (pixel % across.resultLength) - across.lead + (tap % across.taps);
          if (y < 0 || y >= down.length || column < 0 || column >= across.length) continue;
          const at = ((image * down.length + y) * across.length + column) * channels + (index % channels);
          total += x.data[at] * weights.data[weights.data.length - 1 - tap];
        }
        return total;
      });
    },
    absolute: 5e-4,
  },
});
