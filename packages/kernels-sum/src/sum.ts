import {
  axisOf,
  DTYPES,
  defineKernel,
  lanesOf,
  lengthOf,
  reduction,
  SUM_DTYPES,
} from '@warpdock/core/extend';

/** For the references: integers exactly, and floats with Neumaier's compensation. */
function runningSums(values: Iterable<number | bigint>, isFloat: boolean): (number | bigint)[] {
  let [exact, total, lost] = [0n, 0, 0];
  return Array.from(values, (value) => {
    if (!isFloat) {
      exact += BigInt(value);
      return exact;
    }
    const [large, small] =
      Math.abs(total) >= Math.abs(Number(value)) ? [total, Number(value)] : [Number(value), total];
    total = large + small;
    lost += large - total + small;
    return total + lost;
  });
}

/** The sum of all elements, or along one axis. It is accumulated wide and rounded once. */
export const sum = defineKernel(import.meta.url, {
  ...reduction('sum', { flags: ['keepDims', 'skipNaN'] }),
  summary: 'Sums all elements, or along one axis.',
  dtypes: DTYPES,
  outputs: { out: { dtype: SUM_DTYPES } },
  extraInputHint: 'sum reduces one buffer: to add two element by element, use add.',
  reference: {
    all: ({ x }, { axis, skipNaN }, dtype) =>
      lanesOf(x, axis, skipNaN).map((lane) => runningSums(lane, dtype.includes('float')).at(-1) ?? 0),
    ulps: 1,
  },
});

/** Along an axis, the result has the shape of `x`. Without one, it is flat. */
export const cumsum = defineKernel(import.meta.url, {
  name: 'cumsum',
  summary: 'Gives the running sums of all elements, flat, or along one axis.',
  dtypes: DTYPES,
  inputs: [{ name: 'x' }],
  options: {
    axis: {
      type: 'integer',
      optional: true,
      summary: 'The axis to run along. Without it, the result is flat',
    },
  },
  outputs: { out: { dtype: SUM_DTYPES, mayAlias: ['x'] } },
  scratch: true,
  shape({ x }, { axis }) {
    if (axis === undefined) return [lengthOf(x)];
    axisOf('cumsum option axis', axis, x);
    return x;
  },
  examples: reduction('cumsum').examples,
  reference: {
    all({ x }, { axis }, dtype) {
      const lanes = lanesOf(x, axis).map((lane) => runningSums(lane, dtype.includes('float')));
      const length = lanes[0]?.length ?? 0;
      const inner = axis === undefined ? 1 : lengthOf(x.shape.slice(axisOf('axis', axis, x.shape) + 1));
      return Array.from(x.data, (_, at) => {
        const row = Math.floor(at / inner);
        return lanes[Math.floor(row / length) * inner + (at % inner)]?.[row % length] as number;
      });
    },
    ulps: 1,
  },
});
