// The centre and the spread of a store's vectors, which quantization is scaled by.
import { inverseLength, rowOf } from '../numbers/scores.js';
import type { Settings } from '../settings.js';
import { rotate } from './rotation.js';

export interface Calibration {
  /** The mean vector. Cosine stores give each vector the length 1 first. */
  readonly centre: Float32Array;
  /** Whether each vector is rotated about the centre before it becomes bytes. */
  readonly isRotated: boolean;
  /** The distance from the centre, along any axis, that becomes 127. */
  readonly range: number;
  /** The median distance of a vector from the centre. */
  readonly radius: number;
}

/** The share of the vectors that fit the range. The rest are clipped, so that outliers don't make it coarse. */
const SHARE_IN_RANGE = 0.99;
/** A rotation takes time, so it must make the range this many times narrower. */
const MIN_GAIN = 2;
/** A rotated vector that is out of range is clipped along most of its axes at once, so fewer may be. */
const ROTATED_MARGIN = 1.5;

const quantile = (values: Float64Array, share: number): number =>
  values.sort()[Math.floor(share * values.length)] as number;

/** The largest magnitude among the elements. */
export function reachOf(offsets: Float64Array): number {
  let most = 0;
  for (let axis = 0; axis < offsets.length; axis++) most = Math.max(most, Math.abs(offsets[axis] as number));
  return most;
}

function rangeOf(offsets: readonly Float64Array[]): number {
  const reaches = Float64Array.from(offsets, reachOf);
  return quantile(reaches, SHARE_IN_RANGE) || quantile(reaches, 1 - Number.EPSILON) || 1;
}

export function calibrate(sample: Float32Array, { dimension, metric }: Settings): Calibration {
  const rows = Array.from({ length: sample.length / dimension }, (_, index) => {
    const row = Float64Array.from(rowOf(sample, index, dimension));
    const factor = metric === 'cosine' ? inverseLength(row) : 1;
    return row.map((value) => value * factor);
  });
  const centre = new Float32Array(dimension).map(
    (_, axis) => rows.reduce((sum, row) => sum + (row[axis] as number), 0) / rows.length,
  );
  const offsets = rows.map((row) => row.map((value, axis) => value - (centre[axis] as number)));
  const distances = Float64Array.from(offsets, (row) => 1 / (inverseLength(row) || Infinity));
  // One range serves all the axes. If a few of them are far wider than the rest, the rest would all round to 0.
  const plain = rangeOf(offsets);
  const rotated = ROTATED_MARGIN * rangeOf(offsets.map(rotate));
  const isRotated = MIN_GAIN * rotated < plain;
  return {
    centre,
    isRotated,
    range: isRotated ? rotated : plain,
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
  return (
    old.isRotated !== fresh.isRotated ||
    Math.sqrt(shift) > 0.1 * fresh.radius ||
    growth > 1.25 ||
    growth < 0.5
  );
}
