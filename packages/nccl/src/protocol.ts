// The messages between the main thread and a group's own thread.
import type { ErrorCode } from '@warpdock/core';

export interface Settings {
  readonly id: string | undefined;
  readonly idFile: string | undefined;
  readonly rank: number;
  readonly size: number;
  readonly timeout: number;
  readonly checkCalls: boolean;
}

export interface Operation {
  readonly name: 'allReduce' | 'allGather' | 'reduceScatter' | 'broadcast' | 'send' | 'receive';
  /** What NCCL's function of that name takes before the communicator and the stream. */
  readonly parameters: readonly (bigint | number)[];
  /** What the ranks must agree on. */
  readonly description: Description;
  /** The other rank of a send or a receive. */
  readonly peer?: number;
}

export type Description = readonly [call: string, dtype: string, shape: string];

export type Request =
  | { readonly kind: 'join'; readonly settings: Settings; readonly context: bigint }
  /** One collective, or sends and receives that run together. */
  | { readonly kind: 'run'; readonly operations: readonly Operation[] }
  | { readonly kind: 'leave' };

export interface Failure {
  readonly code: ErrorCode;
  readonly message: string;
  /** Whether this rank has had to leave the group. */
  readonly isFinal: boolean;
}

/** With a failure too, it comes only once NCCL no longer uses the request's memory. */
export type Reply = Failure | undefined;
