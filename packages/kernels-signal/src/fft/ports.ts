// How a transform gets its input and stores its output. Windows, scales and the like happen here, and take no pass of their own.
import { deviceFunction } from '@warpdock/jit';
import type { FloatArray, FloatBuffer } from '../floats.js';
import type { Complex } from './complex.js';

/** The buffers of a launch. A port reads only those that it has been promised. */
export interface Buffers {
  readonly source: FloatBuffer;
  readonly target: FloatBuffer;
  readonly window?: FloatBuffer;
  readonly chirps?: FloatBuffer;
}

/** The same, as a kernel sees them. */
export interface Arrays {
  readonly source: FloatArray<2>;
  readonly target: FloatArray<2>;
  readonly window: FloatArray;
  readonly chirps: FloatArray<2>;
}

/** `place` counts the complex numbers of a row. */
export type Read = (arrays: Arrays, row: number, place: number) => Complex;
export type Write = (arrays: Arrays, row: number, place: number, value: Complex) => void;

export const complexAt = (row: FloatArray, place: number): Complex => [
  row[2 * place] ?? 0,
  row[2 * place + 1] ?? 0,
];

/** A row that is shorter than the transform is padded with zeros. */
export const readComplex: Read = deviceFunction(
  (arrays: Arrays, row: number, place: number) => complexAt(arrays.source[row], place),
  { uses: { complexAt } },
);

export const writeComplex: Write = ({ target }, row, place, value) => {
  target[row][2 * place] = value[0];
  target[row][2 * place + 1] = value[1];
};

/** An inverse transform is a forward one with the two parts of each number exchanged, before it and after it. */
export function inverseOf(read: Read, write: Write, scale: number): { read: Read; write: Write } {
  return {
    read: deviceFunction(
      (arrays: Arrays, row: number, place: number): Complex => {
        const value = read(arrays, row, place);
        return [value[1], value[0]];
      },
      { uses: { read } },
    ),
    write: deviceFunction(
      (arrays: Arrays, row: number, place: number, value: Complex) =>
        write(arrays, row, place, [value[1] * scale, value[0] * scale]),
      { uses: { write, scale } },
    ),
  };
}
