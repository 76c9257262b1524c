import type { DType } from '@warpdock/core';
import { defineKernel, mismatch, NUMERIC_DTYPES } from '@warpdock/core/extend';

/** For the reference, whose examples keep within the normal range of every float. */
function roundedTo(dtype: DType, value: number): number {
  if (dtype === 'float32') return Math.fround(value);
  if (!dtype.endsWith('float16') || value === 0) return value;
  const unit = 2 ** (Math.floor(Math.log2(Math.abs(value))) - (dtype === 'float16' ? 10 : 7));
  return (
    (Math.abs(value / unit) % 1 === 0.5 ? 2 * Math.round(value / unit / 2) : Math.round(value / unit)) * unit
  );
}

/**
 * Counts as NumPy does. A bin holds its left edge, and the last its right edge too; edges are rounded to a
 * float input's dtype; NaN, infinities and values outside the range are not counted.
 */
export const histogram = defineKernel(import.meta.url, {
  name: 'histogram',
  summary: "Counts the elements in bins of equal width, with NumPy's edges.",
  dtypes: NUMERIC_DTYPES,
  inputs: [{ name: 'x' }],
  options: {
    bins: { type: 'integer', min: 1, max: 2 ** 30, default: 10, summary: 'How many' },
    min: { type: 'number', summary: 'The left edge of the first bin' },
    max: {
      type: 'number',
      summary:
        'The right edge of the last, which it includes. If it equals min, the range is 1 wide around it',
    },
  },
  outputs: { counts: { dtype: 'int64' } },
  shape(_, { bins, min, max }) {
    if (Number.isFinite(max - min) && min <= max) return [bins];
    throw mismatch('ERR_RANGE', 'histogram', 'a finite range with min ≤ max', `${min} to ${max}`);
  },
  examples: () => [
    { options: { bins: 256, min: 0, max: 1 } },
    { options: { bins: 7, min: -5.3, max: 100 } },
    { options: { bins: 2, min: 0, max: 0 } },
    { options: { bins: 20_000, min: -100, max: 700 } },
  ],
  reference: {
    all({ x }, { bins, min, max }, dtype) {
      const [low, high] = min === max ? [min - 0.5, max + 0.5] : [min, max];
      const edges = Array.from({ length: bins + 1 }, (_, i) =>
        roundedTo(dtype, i === bins ? high : i * ((high - low) / bins) + low),
      );
      const counts = new Array<number>(bins).fill(0);
      let bin = 0;
      for (const value of Float64Array.from(x.data, Number).sort()) {
        if (!(value >= (edges[0] as number) && value <= (edges[bins] as number))) continue;
        while (bin < bins - 1 && value >= (edges[bin + 1] as number)) bin++;
        counts[bin] = (counts[bin] as number) + 1;
      }
      return counts;
    },
  },
});
