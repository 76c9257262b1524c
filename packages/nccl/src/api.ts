import type { BufferOf, Context, DeviceBuffer, DType, ShapeLike, StreamOptions } from '@warpdock/core';

export interface JoinOptions {
  /** What `createGroupId` gave to a process that is still running. Give either this or `idFile`. */
  readonly id?: string | undefined;
  /** A path that every rank can reach. Rank 0 writes a new id there, and removes it afterwards. */
  readonly idFile?: string | undefined;
  /** From 0 to `size - 1`. By default it comes from the variables of torchrun, mpirun or srun, as `size` does. */
  readonly rank?: number | undefined;
  readonly size?: number | undefined;
  /** The milliseconds that joining, and then each call, may wait for the other ranks. It is 120,000 by default. */
  readonly timeout?: number | undefined;
  /**
   * Whether the ranks compare each call's kind, dtype and shape, which is the default. All must choose alike, and a
   * group with a rank that isn't Warpdock's needs false.
   */
  readonly checkCalls?: boolean | undefined;
}

export interface ReduceOptions extends StreamOptions {
  /** 'sum' by default. 'mean' is for floats only. */
  readonly op?: 'sum' | 'mean' | 'min' | 'max' | undefined;
}

/** NCCL has no arithmetic for the others. */
export type ReducibleDType = Exclude<DType, 'bool' | 'int16' | 'uint16'>;

/**
 * One rank's side of a group. A call takes its input as it is at that point in the program, never changes it, and resolves
 * with a new buffer. Every rank must make the same collective calls in the same order.
 */
export interface Group extends Disposable, AsyncDisposable {
  readonly context: Context;
  readonly rank: number;
  readonly size: number;

  /** Combines the ranks' buffers element by element. */
  allReduce<D extends ReducibleDType>(x: BufferOf<D>, options?: ReduceOptions): Promise<DeviceBuffer<D>>;
  /** Gives every rank's buffer, as [size, ...x.shape]. */
  allGather<D extends DType>(x: BufferOf<D>, options?: StreamOptions): Promise<DeviceBuffer<D>>;
  /** `x` is [size, ...shape], with a part for each rank. Gives this rank's part, combined over the ranks. */
  reduceScatter<D extends ReducibleDType>(x: BufferOf<D>, options?: ReduceOptions): Promise<DeviceBuffer<D>>;
  /** Gives the buffer of `root`, which is rank 0 by default. On the other ranks, only the dtype and shape of `x` matter. */
  broadcast<D extends DType>(
    x: BufferOf<D>,
    options?: StreamOptions & { readonly root?: number | undefined },
  ): Promise<DeviceBuffer<D>>;
  /** It may wait for the matching `receive`. Sends and receives that are called with no await between them run together. */
  send(x: BufferOf<DType>, options: StreamOptions & { readonly to: number }): Promise<void>;
  receive<D extends DType>(
    dtype: D,
    shape: ShapeLike,
    options: StreamOptions & { readonly from: number },
  ): Promise<DeviceBuffer<D>>;

  /** Leaves the group once the calls made so far have settled. It never rejects. */
  dispose(): Promise<void>;
}
