import type { Context } from '@warpdock/core';

/** One line of the comparison. peers/rows.py has the peers' side under the same id. */
export interface Row {
  readonly id: string;
  readonly title: string;
  /** The faster peer's time over ours. */
  readonly target?: number | undefined;
  /** For a row without peers. */
  readonly targetMicroseconds?: number;
  /** Or a share of the copy bandwidth. */
  readonly targetShare?: number;
  /** The least that must cross the device's memory bus, for the share of the copy bandwidth. */
  readonly bytes?: number;
  /** Calls in one timed batch. */
  readonly calls: number;
  /** What one call's time is divided by. */
  readonly per?: number;
  /** The value of WARPDOCK_CUBLAS that it needs. */
  readonly cublas?: 'on' | 'off';
  prepare(ctx: Context): Work | Promise<Work>;
}

export interface Work {
  /** A promise that it returns is awaited. */
  run(): unknown;
  /** Throws unless the last run's result is right. */
  check(): void;
}
