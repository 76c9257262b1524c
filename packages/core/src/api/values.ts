// The plain values that the public objects take and give.
import type { DType, HostArray } from '../dtype/dtype.js';
import type { Shape } from '../shape/shape.js';

/** Plain JSON that lets another process on this machine open a buffer. */
export interface IpcHandle<D extends DType = DType> {
  readonly version: 1;
  /** The card's, as nvidia-smi prints it. */
  readonly uuid: string;
  /** The 64 bytes of a CUipcMemHandle, in hexadecimal. */
  readonly memory: string;
  /** From the start of that memory, in bytes. */
  readonly offset: number;
  readonly dtype: D;
  readonly shape: Shape;
}

/** A typed array in page-locked memory. Disposing of it leaves it, and its subarrays, empty. */
export type PinnedArray<D extends DType = DType> = HostArray<D> & Disposable & { dispose(): void };

/** In bytes. */
export interface MemoryUsage {
  /** The size of all live buffers. It drops at `dispose()`. */
  readonly used: number;
  /** What the context holds of the device's memory: live buffers, their padding, and a cache. */
  readonly reserved: number;
  /** The most that `used` has been. */
  readonly peak: number;
}

/** What `toArray` gives: a number for a 0-d buffer, and otherwise one level of arrays for each axis. */
export type NestedNumbers = number | NestedNumbers[];

/** Arrays of `Leaf`, nested to any depth. */
export type NestedArray<Leaf> = readonly (Leaf | NestedArray<Leaf>)[];
