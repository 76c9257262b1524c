import { defineKernel, lanesOf, MEAN_DTYPES, NUMERIC_DTYPES, reduction } from '@warpdock/core/extend';

const QUANTILE = reduction('quantile', { needsElements: true, flags: ['keepDims', 'skipNaN'] });

/** For the reference. A typed array sorts NaN last. */
function quantileOf(sorted: Float64Array, q: number): number {
  const position = q * (sorted.length - 1);
  const [low, high] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  if (low === undefined || high === undefined || Number.isNaN(sorted.at(-1))) return Number.NaN;
  const fraction = position % 1;
  return fraction < 0.5 ? low + (high - low) * fraction : high - (high - low) * (1 - fraction);
}

/**
 * NumPy's default method: it interpolates linearly between the two nearest elements. If `q` is a list, the result has
 * a first axis of its length. NaN propagates unless it is skipped.
 */
export const quantile = defineKernel(import.meta.url, {
  ...QUANTILE,
  summary: 'Gives quantiles, such as the median for q = 0.5.',
  dtypes: NUMERIC_DTYPES,
  options: {
    q: {
      type: 'numbers',
      acceptsNumber: true,
      min: 0,
      max: 1,
      summary: 'A number from 0 to 1, or a list of them',
    },
    ...QUANTILE.options,
  },
  outputs: { out: { dtype: MEAN_DTYPES } },
  shape: (inputs, { q, ...options }) => [
    ...(typeof q === 'number' ? [] : [q.length]),
    ...QUANTILE.shape(inputs, options),
  ],
  examples: (size) =>
    QUANTILE.examples(size).map((example, index) => ({
      ...example,
      options: { ...example.options, q: index % 2 === 0 ? 0.5 : [0.9, 0, 0.25, 1] },
    })),
  reference: {
    all({ x }, { q, axis, skipNaN }) {
      const lanes = lanesOf(x, axis, skipNaN).map((lane) => Float64Array.from(lane, Number).sort());
      return [q].flat().flatMap((one) => lanes.map((lane) => quantileOf(lane, one)));
    },
  },
});
