// Quantized vectors, which have one byte or one bit for each element.
import { type Floats, inverseLength, rowOf } from '../numbers/scores.js';
import type { Settings } from '../settings.js';
import type { Calibration } from './calibration.js';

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

function writeBytes(row: Floats, factor: number, { centre, range }: Calibration, out: Uint8Array): void {
  const scale = 127 / range;
  for (let axis = 0; axis < row.length; axis++) {
    const value = ((row[axis] as number) * factor - (centre[axis] as number)) * scale;
    out[axis] = Math.floor(Math.max(-127, Math.min(127, value)) + 0.5);
  }
}

function writeBits(row: Floats, factor: number, { centre }: Calibration, out: Uint8Array): void {
  for (let axis = 0; axis < row.length; axis++) {
    const bit = Number((row[axis] as number) * factor > (centre[axis] as number));
    out[axis >> 3] = (out[axis >> 3] as number) | (bit << (axis & 7));
  }
}

function encode(values: Floats, settings: Settings, calibrationOf: (row: Floats) => Calibration): Uint8Array {
  const { dimension, metric, quantize } = settings;
  const { width } = layoutOf(settings);
  const count = values.length / dimension;
  const codes = new Uint8Array(count * width);
  const write = quantize === 'binary' ? writeBits : writeBytes;
  for (let index = 0; index < count; index++) {
    const row = rowOf(values, index, dimension);
    write(row, metric === 'cosine' ? inverseLength(row) : 1, calibrationOf(row), rowOf(codes, index, width));
  }
  return codes;
}

export function encodeVectors(values: Floats, settings: Settings, calibration: Calibration): Uint8Array {
  return encode(values, settings, () => calibration);
}

/**
 * Moving the stored vectors adds the same to each of a query's dot products, but moving the query would change their
 * order. So such a query stays where it is, and gets a range of its own.
 */
export function encodeQueries(values: Floats, settings: Settings, calibration: Calibration): Uint8Array {
  if (settings.metric !== 'dot') return encodeVectors(values, settings, calibration);
  const centre = new Float32Array(settings.dimension);
  return encode(values, settings, (row) => {
    let range = 0;
    for (const value of row) range = Math.max(range, Math.abs(value));
    return { centre, range: range || 1, radius: 0 };
  });
}
