// What every kind of pass has in common: its description, its strides and its kernel's parameters.
import type { StreamOptions } from '@warpdock/core';
import { kernel, type Thread } from '@warpdock/jit';
import type { Float, FloatArray } from '../floats.js';
import type { Complex } from './complex.js';
import { type Arrays, type Buffers, type Read, readComplex, type Write, writeComplex } from './ports.js';

/**
 * Gets the frequencies k and length - k together, for each k up to half of the length. k is the sum of two parts: one that
 * all of a thread's pairs have, and a constant.
 */
export type WritePair = (
  arrays: Arrays,
  row: number,
  k: readonly [number, number],
  own: Complex,
  mirror: Complex,
) => void;

export interface Pass {
  readonly name: string;
  readonly dtype: Float;
  /** The length of this pass's lines, which is a factor of the whole transform's. */
  readonly length: number;
  readonly whole: number;
  /** The product of the earlier passes' lengths. */
  readonly done: number;
  /** The number of transforms that are interleaved in a row, as the columns of a matrix are. */
  readonly columns: number;
  readonly read: Read;
  readonly write: Write;
  /** In place of `write`, for a pass that is a whole transform of one column. */
  readonly writePair?: WritePair | undefined;
}

export type Launch = (buffers: Buffers, rows: number, options: StreamOptions) => void;

/** What a thread does. `lineCount` is the number of lines in all the rows. */
export type Body = (thread: Thread, lineCount: number, arrays: Arrays) => void;

/** A line's elements are `linesPerRow` apart when they are read, and `outStride` when they are written. */
export const stridesOf = ({ length, whole, done, columns }: Pass) => ({
  linesPerRow: (whole / length) * columns,
  outStride: done * columns,
});

/** Each block has `threads` threads, and takes `lines` lines. */
export function launchOf(pass: Pass, body: Body, threads: number, lines: number): Launch {
  const { linesPerRow } = stridesOf(pass);
  const run = kernel(
    (
      thread,
      lineCount: number,
      source: FloatArray<2>,
      target: FloatArray<2>,
      window: FloatArray,
      chirps: FloatArray<2>,
    ) => body(thread, lineCount, { source, target, window, chirps }),
    { name: pass.name, block: threads, precision: pass.dtype, uses: { body } },
  );
  // Equal passes share their code only if the same arguments are the same memory.
  const isPlain = pass.read === readComplex && pass.write === writeComplex && !pass.writePair;
  return (buffers, rows, options) => {
    const { source, target } = buffers;
    const { window = source, chirps = source }: Partial<Buffers> = isPlain ? {} : buffers;
    const lineCount = rows * linesPerRow;
    run(lineCount, source, target, window, chirps, { grid: Math.ceil(lineCount / lines), ...options });
  };
}
