import { DTYPES, defineKernel, lanesOf, reduction } from '@warpdock/core/extend';

const MOMENT_DTYPES = {
  bool: 'float64',
  int8: 'float64',
  uint8: 'float64',
  int16: 'float64',
  uint16: 'float64',
  int32: 'float64',
  uint32: 'float64',
  int64: 'float64',
  uint64: 'float64',
  float16: 'float32',
  bfloat16: 'float32',
} as const;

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

function varianceOf(values: readonly number[], ddof: number): number {
  const centre = totalOf(values) / values.length;
  return values.length > ddof
    ? totalOf(values.map((value) => (value - centre) ** 2)) / (values.length - ddof)
    : Number.NaN;
}

/** Integers are summed exactly, and floats in float64 or wider. The mean of nothing is NaN. */
export const mean = defineKernel(import.meta.url, {
  ...reduction('mean'),
  summary: 'Averages all elements, or along one axis.',
  dtypes: DTYPES,
  outputs: { out: { dtype: MOMENT_DTYPES } },
  reference: {
    all: ({ x }, { axis }) => lanesOf(x, axis).map(meanOf),
    ulps: 2,
  },
});

const VARIANCE = reduction('variance');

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
      summary: 'Taken off the count in the divisor; 1 for a sample',
    },
  },
  outputs: { out: { dtype: MOMENT_DTYPES } },
  examples: (size) => [...VARIANCE.examples(size), { options: { ddof: 1 } }],
  reference: {
    all: ({ x }, { axis, ddof }) => lanesOf(x, axis).map((lane) => varianceOf(lane.map(Number), ddof)),
    // float64 has no wider type to be summed in, and its squares round at each step.
    ulps: (dtype) => (dtype === 'float64' ? 512 : 1),
  },
});
