// The centre and the spread of a store's vectors, which quantization is scaled by.
import { inverseLength, rowOf } from '../numbers/scores.js';
import type { Settings } from '../settings.js';

export interface Calibration {
  /** The mean vector. Cosine stores give each vector the length 1 first. */
  readonly centre: Float32Array;
  /** The distance from the centre, along any axis, that becomes 127. */
  readonly range: number;
  /** The median distance of a vector from the centre. */
  readonly radius: number;
}

/** The share of the vectors that fit the range. The rest are clipped, so that outliers don't make it coarse. */
const SHARE_IN_RANGE = 0.99;

const quantile = (values: Float64Array, share: number): number =>
  values.sort()[Math.floor(share * values.length)] as number;

export function calibrate(sample: Float32Array, { dimension, metric }: Settings): Calibration {
  const rows = Array.from({ length: sample.length / dimension }, (_, index) => {
    const row = Float64Array.from(rowOf(sample, index, dimension));
    const factor = metric === 'cosine' ? inverseLength(row) : 1;
    return row.map((value) => value * factor);
  });
  const centre = new Float32Array(dimension).map(
    (_, axis) => rows.reduce((sum, row) => sum + (row[axis] as number), 0) / rows.length,
  );
  const offsets = rows.map((row) => row.map((value, axis) => Math.abs(value - (centre[axis] as number))));
  const reaches = Float64Array.from(offsets, (row) => row.reduce((most, value) => Math.max(most, value)));
  const distances = Float64Array.from(offsets, (row) => 1 / (inverseLength(row) || Infinity));
  return {
    centre,
    range: quantile(reaches, SHARE_IN_RANGE) || quantile(reaches, 1 - Number.EPSILON) || 1,
    radius: quantile(distances, 0.5),
  };
}

/** Whether they differ by enough to be worth encoding every vector again. */
export function hasDrifted(old: Calibration, fresh: Calibration): boolean {
  const shift = old.centre.reduce(
    (sum, value, axis) => sum + (value - (fresh.centre[axis] as number)) ** 2,
    0,
  );
  const growth = fresh.range / old.range;
  return Math.sqrt(shift) > 0.1 * fresh.radius || growth > 1.25 || growth < 0.5;
}
