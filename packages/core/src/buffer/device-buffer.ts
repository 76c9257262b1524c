import type { Context } from '../context/context.js';
import type { DType, HostArray, Item, Scalar } from '../dtype/dtype.js';
import type { IpcHandle } from '../interop/share.js';
import type { StreamOptions } from '../stream/stream.js';
import type { Shape, ShapeLike } from './shape.js';

/** A C-contiguous array on a device. With no argument it is a union that narrows on `dtype`. */
export type DeviceBuffer<D extends DType = DType> = D extends DType ? BufferOf<D> : never;

export interface ReadOptions<A> extends StreamOptions {
  /** An array of the buffer's length, to fill and return instead of a new one. */
  readonly into?: A | undefined;
}

/** One member of the DeviceBuffer union. Code that is generic in the dtype is simpler to type with it. */
export interface BufferOf<D extends DType> extends Disposable {
  readonly dtype: D;
  readonly shape: Shape;
  /** The number of elements. */
  readonly length: number;
  readonly byteLength: number;
  readonly context: Context;
  /** The device address of the first element. */
  readonly pointer: bigint;

  /** The values, flat, as they are at this point in the program. */
  read(options?: ReadOptions<HostArray<D>>): Promise<HostArray<D>>;
  readSync(options?: ReadOptions<HostArray<D>>): HostArray<D>;
  readBytes(options?: ReadOptions<Uint8Array>): Promise<Uint8Array>;
  readBytesSync(options?: ReadOptions<Uint8Array>): Uint8Array;
  /** The value of a buffer with one element. */
  item(options?: StreamOptions): Promise<Item<D>>;
  itemSync(options?: StreamOptions): Item<D>;

  /** Queues an upload. `values` may be reused as soon as this returns. */
  write(values: HostArray<D> | readonly Scalar<D>[], options?: StreamOptions): void;
  /** Uploads from `ctx.pinned` with no host copy. Leave the array alone until the promise settles. */
  writePinned(pinned: HostArray<D>, options?: StreamOptions): Promise<void>;
  /** Queues a copy from a buffer of the same dtype and length, of any context. */
  copyFrom(source: BufferOf<D>, options?: StreamOptions): void;
  clone(options?: StreamOptions): BufferOf<D>;
  /** Waits for its queued work, and gives the handle by which another process opens it. */
  share(): Promise<IpcHandle<D>>;

  /** A view of part of the first axis. Indices are those of a typed array's `subarray`. */
  subarray(begin?: number, end?: number): BufferOf<D>;
  /** A view of the same elements with another shape. */
  reshape(shape: ShapeLike): BufferOf<D>;

  /** Frees the memory and ends its views; on a view, ends only that view. Queued work still runs. */
  dispose(): void;
}
