import type { Shape } from '@warpdock/core';
import { axisOf, defineKernel, lengthOf, mismatch } from '@warpdock/core/extend';
import { FLOATS } from '../floats.js';
import { OPS, type Op } from './statistics.js';
import { rollWindows } from './windows.js';

/** The kernels count positions in 32 bits. */
const LONGEST = 2 ** 31;

/** As [outer, length, inner]. */
function seriesOf(shape: Shape, axis: number): [number, number, number] {
  const own = axisOf('rolling option axis', axis, shape);
  if (shape[own] > LONGEST)
    throw mismatch(
      'ERR_RANGE',
      'rolling input x',
      `at most ${LONGEST} elements along the axis`,
      String(shape[own]),
      'Take it in parts that overlap.',
    );
  return [lengthOf(shape.slice(0, own)), shape[own], lengthOf(shape.slice(own + 1))];
}

function statisticOf(values: readonly number[], op: Op, ddof: number): number {
  if (op === 'min' || op === 'max') return Math[op](...values);
  const sum = values.reduce((total, value) => total + value, 0);
  if (op !== 'std') return op === 'sum' ? sum : sum / values.length;
  const squares = values.reduce((total, value) => total + (value - sum / values.length) ** 2, 0);
  return values.length > ddof ? Math.sqrt(squares / (values.length - ddof)) : Number.NaN;
}

/** Each window ends at its result's position. The results are NaN until the window is full, and while it holds a NaN. */
export const rolling = defineKernel(import.meta.url, {
  name: 'rolling',
  summary: 'Gives a statistic of each window of consecutive elements.',
  dtypes: FLOATS,
  inputs: [{ name: 'x' }],
  options: {
    window: { type: 'integer', min: 1, summary: 'The number of elements in a window' },
    op: { type: 'enum', values: OPS, default: 'mean', summary: 'The statistic' },
    axis: { type: 'integer', default: -1, summary: 'The axis that the window moves along' },
    ddof: {
      type: 'number',
      min: 0,
      default: 0,
      summary:
        'For std, the squares are divided by the window minus this. Use 1 for a sample, as pandas does',
    },
  },
  outputs: { out: {} },
  shape({ x }, { axis }) {
    seriesOf(x, axis);
    return x;
  },
  run({ x, window, op, axis, ddof, out }, options) {
    const shape = seriesOf(x.shape, axis);
    rollWindows(x.reshape(shape), out.reshape(shape), op, window, ddof, options);
  },
  examples: (size) => [
    { shapes: { x: [size] }, options: { window: 20 } },
    { shapes: { x: [Math.ceil(size / 40), 5] }, options: { window: 70, op: 'max', axis: 0 } },
    { shapes: { x: [2, Math.ceil(size / 8)] }, options: { window: 3, op: 'std', ddof: 1 } },
  ],
  reference: {
    all({ x: { data, shape } }, { window, op, axis, ddof }) {
      const [, length, inner] = seriesOf(shape, axis);
      return Float64Array.from(data, (_, index) => {
        if (Math.floor(index / inner) % length < window - 1) return Number.NaN;
        const values = [];
        for (let back = 0; back < window; back++) values.push(data[index - back * inner]);
        return statisticOf(values, op, ddof);
      });
    },
    ulps: 1,
    absolute: 1e-13,
  },
});
