// Quantized vectors, which have one byte or one bit for each element.
import { type Floats, inverseLength, rowOf } from '../numbers/scores.js';
import type { Settings } from '../settings.js';
import { type Calibration, reachOf } from './calibration.js';
import { rotate } from './rotation.js';

/** How vectors lie on the device, and how `knn` compares them there. */
export interface Layout {
  readonly dtype: Settings['dtype'] | 'int8' | 'uint8';
  readonly width: number;
  readonly metric: Settings['metric'] | 'hamming';
}

export function layoutOf({ dimension, metric, dtype, quantize }: Settings): Layout {
  if (!quantize) return { dtype, width: dimension, metric };
  // Rows of whole 16 bytes load fastest, and the zeros that fill them change no score.
  const padded = (bytes: number): number => 16 * Math.ceil(bytes / 16);
  if (quantize === 'binary') return { dtype: 'uint8', width: padded(dimension / 8), metric: 'hamming' };
  // Distances rank vectors of length 1 as cosines do, and unlike cosines they survive moving the centre.
  return { dtype: 'int8', width: padded(dimension), metric: metric === 'dot' ? 'dot' : 'l2' };
}

function writeBytes(offsets: Float64Array, range: number, out: Uint8Array): void {
  const scale = 127 / range;
  for (let axis = 0; axis < offsets.length; axis++)
    out[axis] = Math.floor(Math.max(-127, Math.min(127, (offsets[axis] as number) * scale)) + 0.5);
}

function writeBits(offsets: Float64Array, out: Uint8Array): void {
  for (let axis = 0; axis < offsets.length; axis++)
    out[axis >> 3] = (out[axis >> 3] as number) | (Number((offsets[axis] as number) > 0) << (axis & 7));
}

/** Without a range, each vector gets its own. */
function encode(
  values: Floats,
  settings: Settings,
  { centre, isRotated }: Calibration,
  range: number | undefined,
): Uint8Array {
  const { dimension, metric, quantize } = settings;
  const { width } = layoutOf(settings);
  const count = values.length / dimension;
  const codes = new Uint8Array(count * width);
  const offsets = new Float64Array(dimension);
  for (let index = 0; index < count; index++) {
    const [row, out] = [rowOf(values, index, dimension), rowOf(codes, index, width)];
    const factor = metric === 'cosine' ? inverseLength(row) : 1;
    for (let axis = 0; axis < dimension; axis++)
      offsets[axis] = (row[axis] as number) * factor - (centre[axis] as number);
    // Bits need no range, and a rotation would let the widest axis decide them all.
    if (quantize === 'binary') writeBits(offsets, out);
    else writeBytes(isRotated ? rotate(offsets) : offsets, range ?? (reachOf(offsets) || 1), out);
  }
  return codes;
}

export function encodeVectors(values: Floats, settings: Settings, calibration: Calibration): Uint8Array {
  return encode(values, settings, calibration, calibration.range);
}

/**
 * Moving the stored vectors adds the same to each of a query's dot products, but moving the query would change their
 * order. So such a query stays where it is, and gets a range of its own.
 */
export function encodeQueries(values: Floats, settings: Settings, calibration: Calibration): Uint8Array {
  if (settings.metric !== 'dot') return encodeVectors(values, settings, calibration);
  return encode(
    values,
    settings,
    { ...calibration, centre: new Float32Array(settings.dimension) },
    undefined,
  );
}
