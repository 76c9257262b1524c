import type { DType } from '@warpdock/core';
import { defineKernel, mismatch, NUMERIC_DTYPES } from '@warpdock/core/extend';

/** For the reference, whose examples overflow no float. */
function roundedTo(dtype: DType, value: number): number {
  if (dtype === 'float32') return Math.fround(value);
  if (!dtype.endsWith('float16') || value === 0) return value;
  const unit =
    2 **
    (Math.max(dtype === 'float16' ? -14 : -126, Math.floor(Math.log2(Math.abs(value)))) -
      (dtype === 'float16' ? 10 : 7));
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
    bins: { type: 'integer', min: 1, max: 2 ** 30, default: 10, summary: 'The number of bins' },
    min: {
      type: 'number',
      optional: true,
      summary: 'The left edge of the first bin. The least finite element by default',
    },
    max: {
      type: 'number',
      optional: true,
      summary:
        'The right edge of the last, which it includes. The greatest finite element by default. If it equals min, the range is 1 wide around it',
    },
  },
  outputs: { counts: { dtype: 'int64' } },
  scratch: true,
  shape(_, { bins, min, max }) {
    const [low, high] = [min ?? max ?? 0, max ?? min ?? 0];
    if (Number.isFinite(high - low) && low <= high) return [bins];
    throw mismatch(
      'ERR_RANGE',
      'histogram',
      'a finite range with min ≤ max',
      `${min ?? 'the least'} to ${max ?? 'the greatest'}`,
    );
  },
  examples: () => [
    { options: { bins: 256, min: 0, max: 1 } },
    { options: { bins: 7, min: -5.3, max: 100 } },
    { options: { bins: 2, min: 0, max: 0 } },
    { options: { bins: 20_000, min: -100, max: 700 } },
    { options: { bins: 13 } },
    { options: { bins: 9000, min: 1 } },
  ],
  reference: {
    all({ x }, { bins, ...given }, dtype) {
      const values = Float64Array.from(x.data, Number).sort();
      const { min = values[0] ?? 0, max = values.at(-1) ?? 0 } = given;
      const [low, high] = min === max ? [min - 0.5, max + 0.5] : [min, max];
      const edges = Array.from({ length: bins + 1 }, (_, i) =>
        roundedTo(dtype, i === bins ? high : i * ((high - low) / bins) + low),
      );
      const counts = new Array<number>(bins).fill(0);
      let bin = 0;
      for (const value of values) {
        if (!(value >= (edges[0] as number) && value <= (edges[bins] as number))) continue;
        while (bin < bins - 1 && value >= (edges[bin + 1] as number)) bin++;
        counts[bin] = (counts[bin] as number) + 1;
      }
      return counts;
    },
  },
});
