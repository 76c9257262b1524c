export { erf } from './erf.js';
export { elementwise, grid } from './kernel/define.js';
export type {
  Callable,
  DefineOptions,
  GridOptions,
  JitKernel,
  Operand,
  ReduceOptions,
} from './kernel/types.js';
export type { Precision } from './lower/signature.js';
