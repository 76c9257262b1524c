import type { BufferOf, DeviceBuffer } from '../buffer/device-buffer.js';
import type { ShapeLike } from '../buffer/shape.js';
import type { Device } from '../device/devices.js';
import type { DeviceChoice } from '../device/select.js';
import type { DType, Scalar } from '../dtype/dtype.js';
import type { WarpdockError } from '../errors/error.js';
import type { Graph } from '../graph/graph.js';
import type { IpcHandle } from '../interop/share.js';
import type { PinnedArray } from '../memory/pinned.js';
import type { MemoryUsage } from '../memory/pool.js';
import type { Stream, StreamOptions } from '../stream/stream.js';
import type { DTypeOfArray, TypedArray } from '../transfer/host-source.js';

export interface ContextOptions {
  /** By default WARPDOCK_DEVICE, else 'auto': the first card, or the CPU if there is no driver or card. */
  readonly device?: DeviceChoice | undefined;
  /** The most bytes that the context may reserve. By default the device's memory. */
  readonly memoryLimit?: number | undefined;
}

export interface FromOptions extends StreamOptions {
  /** One-dimensional by default. */
  readonly shape?: ShapeLike | undefined;
}

export interface EmptyOptions extends StreamOptions {
  /** Lets `share()` offer it to other processes. */
  readonly shareable?: boolean | undefined;
}

export interface AdoptOptions {
  /** Runs once, after the buffer's disposal and its last queued use. */
  readonly release?: ((pointer: bigint) => void) | undefined;
}

/** The buffers that foreign code touches. */
export interface ExternalUses extends StreamOptions {
  readonly reads?: readonly BufferOf<DType>[] | undefined;
  readonly writes?: readonly BufferOf<DType>[] | undefined;
}

/** A device with its own streams and memory pool. */
export interface Context extends Disposable {
  readonly device: Device;
  /** Resolves with the cause if the device fails. It never rejects or keeps the process alive. */
  readonly lost: Promise<WarpdockError>;

  /** A buffer whose contents are undefined. */
  empty<D extends DType>(dtype: D, shape: ShapeLike, options?: EmptyOptions): DeviceBuffer<D>;
  /** Uploads values, converted to `dtype`. One that doesn't fit an integer dtype is ERR_RANGE. */
  from<D extends DType>(
    values: TypedArray | readonly Scalar[],
    options: FromOptions & { readonly dtype: D },
  ): DeviceBuffer<D>;
  /** Uploads a typed array as it is. */
  from<A extends TypedArray>(values: A, options?: FromOptions): DeviceBuffer<DTypeOfArray<A>>;
  /** Uploads bytes as they are, as little-endian elements of `dtype`. */
  fromBytes<D extends DType>(
    bytes: ArrayBufferView | ArrayBufferLike,
    dtype: D,
    shape?: ShapeLike,
    options?: StreamOptions,
  ): DeviceBuffer<D>;
  /** A zeroed typed array that the card reads and writes directly. */
  pinned<D extends DType>(dtype: D, length: number): PinnedArray<D>;

  /** Wraps memory that someone else allocated, once the driver has vouched for it. */
  adopt<D extends DType>(
    pointer: bigint,
    dtype: D,
    shape: ShapeLike,
    options?: AdoptOptions,
  ): DeviceBuffer<D>;
  /** Opens a buffer that another process shares. That process must outlive the result. */
  open<D extends DType>(handle: IpcHandle<D>): DeviceBuffer<D>;
  /** Runs foreign code in order with queued work. It gets the CUstream and the CUcontext; on the CPU, 0n. */
  external<T>(uses: ExternalUses, fn: (stream: bigint, context: bigint) => T): T;

  /** Runs `fn`, then disposes of all that it made, except what it returned or kept. */
  scope<T>(fn: () => T): T;
  /** Exempts a buffer, graph, stream or pinned array from every open scope. */
  keep<T extends Disposable>(value: T): T;

  createStream(): Stream;
  /** Waits for all the work queued on this context so far. */
  synchronize(): Promise<void>;
  synchronizeSync(): void;
  /** The device's time, in milliseconds, for the work that `fn` queues. */
  time(fn: () => unknown, options?: StreamOptions): Promise<number>;
  /** Records the kernel calls that `fn` makes, without running them. */
  capture<T>(fn: () => T): Graph<T>;

  memory(): MemoryUsage;
  /** Gives cached memory back to the device. */
  trim(): void;
  /** Frees everything of this context once its queued work has ended. Pending promises still settle. */
  dispose(): void;
}
