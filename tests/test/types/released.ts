// The types and the error codes that have been released. Each must go on compiling.
import type { DeviceBuffer, ErrorCode } from '@warpdock/core';
import type { Kernel } from '@warpdock/core/extend';
import { is } from './is.js';

export type {
  AdoptOptions,
  BufferOf,
  Context,
  ContextOptions,
  CpuDevice,
  CudaDevice,
  Device,
  DeviceBuffer,
  DeviceChoice,
  DType,
  EmptyOptions,
  ErrorCode,
  ExternalUses,
  FromOptions,
  Graph,
  HostArray,
  IpcHandle,
  Item,
  MemoryUsage,
  PinnedArray,
  ReadOptions,
  Scalar,
  Shape,
  ShapeLike,
  Stream,
  StreamOptions,
} from '@warpdock/core';
export type {
  Example,
  ExportedKernel,
  HostTensor,
  InputDeclaration,
  Kernel,
  KernelDeclaration,
  KernelDescriptor,
  KernelPackage,
  LibraryReport,
  OptionDeclaration,
  OutputDeclaration,
  Reference,
  Variant,
} from '@warpdock/core/extend';
export type { CType, ForeignFunction, FunctionDeclaration, Library, Parameter } from '@warpdock/ffi';
export type { Format, Progress, ReadArrayOptions, WriteArrayOptions } from '@warpdock/io';
export type { CheckName, CheckOptions, Failure, Report, Scaffold } from '@warpdock/kit';

export const codes: ErrorCode[] = [
  'ERR_ARGUMENT',
  'ERR_DTYPE',
  'ERR_SHAPE',
  'ERR_RANGE',
  'ERR_OVERLAP',
  'ERR_DISPOSED',
  'ERR_CONTEXT_MISMATCH',
  'ERR_POINTER',
  'ERR_OUT_OF_MEMORY',
  'ERR_NO_DEVICE',
  'ERR_DRIVER',
  'ERR_CONTEXT_LOST',
  'ERR_KERNEL_LOAD',
  'ERR_KERNEL',
  'ERR_CAPTURE',
  'ERR_UNSUPPORTED',
  'ERR_FILE',
];

// A kernel with operands, as the declaration files of a released package spell it.
type Operands = readonly [{ name: 'a'; kind: 'operand' }, { name: 'b'; kind: 'operand' }];
type Outputs = { readonly out: { readonly mayAlias: readonly ['a', 'b'] } };
declare const add: Kernel<'float32' | 'float64', Operands, Record<never, never>, Outputs, 'skip'> &
  Kernel<'float32' | 'float64', Operands, Record<never, never>, Outputs, 'lead'>;
declare const f32: DeviceBuffer<'float32'>;

is<DeviceBuffer<'float32'>>()(add(f32, f32));
is<DeviceBuffer<'float32'>>()(add(1, f32));
is<DeviceBuffer<'float32'>>()(add<'float32'>(f32, 1));
