import type { DType } from '@warpdock/core';
import { bar } from '../progress.js';
import type { Measurement } from './measure.js';

export interface Result extends Measurement {
  readonly kernel: string;
  readonly dtype: DType;
  readonly size: number;
  /** In GB/s, and as a share of a copy's. */
  readonly bandwidth: number;
  readonly share: number;
}

type Cells = readonly [
  kernel: string,
  dtype: string,
  size: string,
  time: string,
  rate: string,
  share: string,
];

/** Prints the heading, and returns what prints a row. Rows appear as they are measured. */
export function startTable(title: string, kernels: readonly string[]): (result: Result) => void {
  const width = Math.max(6, ...kernels.map((name) => name.length));
  const print = ([kernel, dtype, size, time, rate, share]: Cells): void =>
    console.log(
      `${kernel.padEnd(width)}  ${dtype.padEnd(8)}${size.padStart(11)}${time.padStart(11)}${rate.padStart(7)}  ${share}`,
    );
  console.log(`${title}\n`);
  print(['kernel', 'dtype', 'size', 'time', 'GB/s', 'of copy bandwidth']);
  return ({ kernel, dtype, size, microseconds, bandwidth, share }) => {
    const time =
      microseconds < 1000 ? `${microseconds.toFixed(1)} µs` : `${(microseconds / 1000).toFixed(2)} ms`;
    const rate = bandwidth.toFixed(bandwidth < 100 ? 1 : 0);
    print([kernel, dtype, String(size), time, rate, `${bar(share, 16)} ${Math.round(100 * share)}%`]);
  };
}
