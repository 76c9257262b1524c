// From a WAV file's interleaved samples to the floats of one channel.
import type { Sound } from './header.js';

export type Floats = Float32Array | Float64Array;

/** Fills `to` with the samples of `from` that start at the byte `at`, and are `step` bytes apart. */
type Decoder = (to: Floats, from: DataView, at: number, step: number) => void;

// Each has a loop of its own, since a call for each sample would take several times as long.
const INTEGERS: Readonly<Record<number, Decoder>> = {
  1(to, from, at, step) {
    for (let index = 0; index < to.length; index++)
      to[index] = (from.getUint8(at + index * step) - 128) / 2 ** 7;
  },
  2(to, from, at, step) {
    for (let index = 0; index < to.length; index++)
      to[index] = from.getInt16(at + index * step, true) / 2 ** 15;
  },
  3(to, from, at, step) {
    for (let index = 0; index < to.length; index++) {
      const low = at + index * step;
      to[index] = ((from.getInt8(low + 2) << 16) | from.getUint16(low, true)) / 2 ** 23;
    }
  },
  4(to, from, at, step) {
    for (let index = 0; index < to.length; index++)
      to[index] = from.getInt32(at + index * step, true) / 2 ** 31;
  },
};

const FLOATS: Readonly<Record<number, Decoder>> = {
  4(to, from, at, step) {
    for (let index = 0; index < to.length; index++) to[index] = from.getFloat32(at + index * step, true);
  },
  8(to, from, at, step) {
    for (let index = 0; index < to.length; index++) to[index] = from.getFloat64(at + index * step, true);
  },
};

/** The narrower float that holds every sample exactly. */
export const dtypeOf = ({ isFloat, sampleBytes }: Sound): 'float32' | 'float64' =>
  sampleBytes <= (isFloat ? 4 : 3) ? 'float32' : 'float64';

export function decodeChannel(
  { isFloat, sampleBytes, channels }: Sound,
  from: DataView,
  channel: number,
  to: Floats,
): void {
  const decode = (isFloat ? FLOATS : INTEGERS)[sampleBytes] as Decoder;
  decode(to, from, channel * sampleBytes, channels * sampleBytes);
}
