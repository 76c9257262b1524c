import type { DeviceBuffer, DType, StreamOptions } from '@warpdock/core';
import type { KernelInfo, VariableInfo } from './describe/description.js';

export interface LaunchOptions extends StreamOptions {
  /** The blocks along x, or along one to three axes. A grid of no blocks launches nothing. */
  readonly grid: number | readonly number[];
  /** The threads of each block, likewise. */
  readonly block: number | readonly number[];
  /** The size of the kernel's `extern __shared__` array. */
  readonly sharedBytes?: number | undefined;
}

export type Argument = DeviceBuffer | number | bigint | boolean | null;

/** Checks its arguments and queues a launch. */
export type Kernel<Arguments extends readonly unknown[] = Argument[]> = (
  ...args: [...Arguments, options: LaunchOptions]
) => void;

/** The module that `warpdock compile` writes fills in the names and types of its kernels and variables. */
export interface Module<Kernels = Record<string, Argument[]>, Variables = Record<string, DType>>
  extends Disposable {
  readonly kernels: readonly KernelInfo[];
  readonly variables: readonly VariableInfo[];
  /** `parameters` are C declarations such as 'const float* x', for a kernel whose types aren't known. */
  kernel<Name extends keyof Kernels & string>(
    name: Name,
    parameters?: readonly string[],
  ): Kernel<Extract<Kernels[Name], readonly unknown[]>>;
  /** A view of a `__constant__` or `__device__` variable. If its type isn't known, it is uint8 unless `dtype` is given. */
  variable<Name extends keyof Variables & string>(name: Name): DeviceBuffer<Extract<Variables[Name], DType>>;
  variable<D extends DType>(name: keyof Variables & string, dtype: D): DeviceBuffer<D>;
  /** Queued launches and graphs keep the code loaded for as long as they need it. */
  dispose(): void;
}
