// Transforms of real numbers. An even number of them is transformed as half as many complex ones.
import { deviceFunction, fma } from '@warpdock/jit';
import type { Float } from '../floats.js';
import { type Complex, rootsOf, times } from './complex.js';
import type { Launch, WritePair } from './launch.js';
import { type Arrays, inverseOf, readComplex, type Write, writeComplex } from './ports.js';
import { pairedTransformOf, transformOf } from './transform.js';

export interface RealTransform {
  readonly name: string;
  readonly dtype: Float;
  readonly length: number;
}

export type Sample = (arrays: Arrays, row: number, index: number) => number;

/** `write` gets the frequencies from 0 to half of the length. */
export function realTransformOf(
  { name, dtype, length }: RealTransform,
  sample: Sample,
  write: Write,
): Launch {
  const half = Math.floor(length / 2);
  const uses = { half, sample, write, times, fma, root: rootsOf(length, dtype) };
  const { root } = uses;
  if (length % 2 === 1) {
    return transformOf({
      name,
      dtype,
      length,
      read: deviceFunction((arrays: Arrays, row: number, i: number): Complex => [sample(arrays, row, i), 0], {
        uses,
      }),
      write: deviceFunction(
        (arrays: Arrays, row: number, k: number, value: Complex): void => {
          if (k <= half) write(arrays, row, k, [value[0], k === 0 ? 0 : value[1]]);
        },
        { uses },
      ),
    });
  }
  const read = deviceFunction(
    (arrays: Arrays, row: number, i: number): Complex => [
      sample(arrays, row, 2 * i),
      sample(arrays, row, 2 * i + 1),
    ],
    { uses },
  );
  // The spectra of the even samples and of the odd ones are the symmetric and the antisymmetric part of the result.
  const writePair = deviceFunction<WritePair>(
    (arrays, row, [first, offset], own, mirror) => {
      const [re, im] = root(first);
      const halved: Complex = [0.5 * re, 0.5 * im];
      const turn = offset === 0 ? halved : times(halved, root(offset));
      const even = [own[0] + mirror[0], own[1] - mirror[1]];
      const odd = times([own[1] + mirror[1], mirror[0] - own[0]], turn);
      write(arrays, row, first + offset, [fma(0.5, even[0], odd[0]), fma(0.5, even[1], odd[1])]);
      write(arrays, row, half - first - offset, [fma(0.5, even[0], -odd[0]), fma(-0.5, even[1], odd[1])]);
    },
    { uses },
  );
  return pairedTransformOf({ name, dtype, length: half, read }, writePair);
}

/** Makes `length` real numbers from the frequencies up to half of that. */
export function inverseRealTransformOf({ name, dtype, length }: RealTransform): Launch {
  const half = Math.floor(length / 2);
  /** The first frequency of a real signal has no imaginary part, and neither has the one at half of the length. */
  const frequency = (arrays: Arrays, row: number, k: number): Complex => {
    const value = readComplex(arrays, row, k);
    return [value[0], k === 0 || 2 * k === length ? 0 : value[1]];
  };
  const uses = { length, half, frequency, readComplex, times, root: rootsOf(length, dtype) };
  const { root } = uses;
  if (length % 2 === 1) {
    const read = deviceFunction(
      (arrays: Arrays, row: number, k: number): Complex => {
        const value = frequency(arrays, row, Math.min(k, length - k));
        return [value[0], k > half ? -value[1] : value[1]];
      },
      { uses },
    );
    const write: Write = ({ target }, row, i, value) => {
      target[row][i] = value[0];
    };
    return transformOf({ name, dtype, length, ...inverseOf(read, write, 1 / length) });
  }
  const read = deviceFunction(
    (arrays: Arrays, row: number, k: number): Complex => {
      const [own, mirror] = [frequency(arrays, row, k), frequency(arrays, row, half - k)];
      const odd = times([own[1] + mirror[1], own[0] - mirror[0]], root(k));
      return [own[0] + mirror[0] - odd[0], own[1] - mirror[1] + odd[1]];
    },
    { uses },
  );
  return transformOf({ name, dtype, length: half, ...inverseOf(read, writeComplex, 1 / length) });
}
