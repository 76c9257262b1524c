export { erf } from './functions/erf.js';
export { fma } from './functions/fma.js';
export { randomNormal } from './functions/random-normal.js';
export { rsqrt } from './functions/rsqrt.js';
export { elementwise, grid, kernel } from './kernel/define.js';
export { deviceFunction } from './kernel/device-function.js';
export { createKernelCache, type KernelCache } from './kernel/kernel-cache.js';
export type { DeviceArray, Operand, Unannotated } from './kernel/parameter-types.js';
export type { Kernel, KernelOptions, LaunchOptions, Thread } from './kernel/thread-types.js';
export type {
  Callable,
  DefineOptions,
  GridOptions,
  Inspection,
  JitKernel,
  ReduceOptions,
} from './kernel/types.js';
export type { Precision } from './lower/signature.js';
export { type Tuning, tune } from './tune.js';
