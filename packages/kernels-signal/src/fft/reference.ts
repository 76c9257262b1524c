// The transforms by their definition, for the conformance suite.
import { type HostTensor, lengthOf } from '@warpdock/core/extend';

export interface Kind {
  readonly isInverse: boolean;
  readonly takesReal: boolean;
  readonly givesReal: boolean;
}

/** Transforms the middle axis of complex numbers with the shape [any, length, columns]. */
export function sumWaves(
  data: ArrayLike<number>,
  length: number,
  columns: number,
  isInverse: boolean,
): Float64Array {
  const angles = Array.from({ length }, (_, power) => ((isInverse ? 2 : -2) * Math.PI * power) / length);
  const [cosines, sines] = [Float64Array.from(angles, Math.cos), Float64Array.from(angles, Math.sin)];
  const result = new Float64Array(data.length);
  for (let index = 0; index < data.length / 2; index++) {
    const k = Math.floor(index / columns) % length;
    let [re, im] = [0, 0];
    for (let j = 0, power = 0, at = 2 * (index - k * columns); j < length; j++, at += 2 * columns) {
      re += data[at] * cosines[power] - data[at + 1] * sines[power];
      im += data[at] * sines[power] + data[at + 1] * cosines[power];
      power += power + k < length ? k : k - length;
    }
    result.set(isInverse ? [re / length, im / length] : [re, im], 2 * index);
  }
  return result;
}

export function referenceOf(
  kind: Kind,
  x: HostTensor<'float64'>,
  length: number,
  axes: number,
): Float64Array {
  const { isInverse, takesReal, givesReal } = kind;
  const shape = takesReal ? x.shape : x.shape.slice(0, -1);
  const [rows, given, height] = [
    lengthOf(shape.slice(0, -1)),
    shape[shape.length - 1],
    shape[shape.length - 2],
  ];
  const data = givesReal && axes === 2 ? sumWaves(x.data, height, given, true) : x.data;
  const whole = Float64Array.from({ length: 2 * rows * length }, (_, index) => {
    const [row, j, part] = [Math.floor(index / 2 / length), (index >> 1) % length, index & 1];
    const from = givesReal ? Math.min(j, length - j) : j;
    if (from >= given || (takesReal && part)) return 0;
    const value = data[takesReal ? row * given + from : 2 * (row * given + from) + part];
    return part && from !== j ? -value : value;
  });
  const all = sumWaves(whole, length, 1, isInverse);
  if (givesReal) return all.filter((_, index) => index % 2 === 0);
  const width = takesReal ? Math.floor(length / 2) + 1 : length;
  const kept = all.filter((_, index) => (index >> 1) % length < width);
  return axes === 2 ? sumWaves(kept, height, width, isInverse) : kept;
}
