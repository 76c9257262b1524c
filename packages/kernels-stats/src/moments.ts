import { DTYPES, defineKernel, lanesOf, MEAN_DTYPES, reduction } from '@warpdock/core/extend';

/** For the references. Whole parts add exactly as bigints, and what is left of each value is small. */
function totalOf(values: readonly number[]): number {
  let [wholes, coarse, fine] = [0n, 0, 0];
  for (const value of values) {
    const fraction = value % 1;
    const rounded = Math.round(fraction * 2 ** 24) / 2 ** 24;
    wholes += BigInt(value - fraction);
    coarse += rounded;
    fine += fraction - rounded;
  }
  return Number(wholes) + coarse + fine;
}

function meanOf(values: readonly (number | bigint)[]): number {
  if (typeof values[0] !== 'bigint') return totalOf(values.map(Number)) / values.length;
  return Number(values.reduce<bigint>((total, value) => total + BigInt(value), 0n)) / values.length;
}

function varianceOf(lane: readonly (number | bigint)[], ddof: number): number {
  const values = lane.map((value) =>
    typeof value === 'bigint' ? Number(value - BigInt(lane[0] ?? 0)) : value,
  );
  const centre = totalOf(values) / values.length;
  return values.length > ddof
    ? totalOf(values.map((value) => (value - centre) ** 2)) / (values.length - ddof)
    : Number.NaN;
}

/** Integers are summed exactly, and floats in float64 or wider. The mean of nothing is NaN. */
export const mean = defineKernel(import.meta.url, {
  ...reduction('mean', { flags: ['keepDims', 'skipNaN'] }),
  summary: 'Averages all elements, or along one axis.',
  dtypes: DTYPES,
  outputs: { out: { dtype: MEAN_DTYPES } },
  reference: {
    all: ({ x }, { axis, skipNaN }) => lanesOf(x, axis, skipNaN).map(meanOf),
    ulps: 2,
  },
});

const VARIANCE = reduction('variance', { flags: ['keepDims', 'skipNaN'] });

/** Stable far from zero and beside outliers. It is NaN unless there are more than `ddof` elements. */
export const variance = defineKernel(import.meta.url, {
  ...VARIANCE,
  summary: 'Gives the mean squared distance from the mean.',
  dtypes: DTYPES,
  options: {
    ...VARIANCE.options,
    ddof: {
      type: 'number',
      min: 0,
      default: 0,
      summary: 'The sum is divided by the count minus this. Use 1 for the variance of a sample',
    },
  },
  outputs: { out: { dtype: MEAN_DTYPES } },
  examples: (size) => [...VARIANCE.examples(size), { options: { ddof: 1 } }],
  reference: {
    all: ({ x }, { axis, ddof, skipNaN }) => lanesOf(x, axis, skipNaN).map((lane) => varianceOf(lane, ddof)),
    // float64 has no wider type to be summed in, and its squares round at each step.
    ulps: (dtype) => (dtype === 'float64' ? 512 : 1),
  },
});
