export type { BufferOf, DeviceBuffer, ReadOptions } from './buffer/device-buffer.js';
export type { Shape, ShapeLike } from './buffer/shape.js';
export type {
  AdoptOptions,
  Context,
  ContextOptions,
  EmptyOptions,
  ExternalUses,
  FromOptions,
} from './context/context.js';
export { createContext } from './context/create-context.js';
export { type CpuDevice, type CudaDevice, type Device, devices } from './device/devices.js';
export type { DeviceChoice } from './device/select.js';
export type { DType, HostArray, Item, Scalar } from './dtype/dtype.js';
export { type ErrorCode, WarpdockError } from './errors/error.js';
export type { Graph } from './graph/graph.js';
export type { IpcHandle } from './interop/share.js';
export type { PinnedArray } from './memory/pinned.js';
export type { MemoryUsage } from './memory/pool.js';
export type { Stream, StreamOptions } from './stream/stream.js';
