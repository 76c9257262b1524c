// What kernel authors and tools need beyond the user's API.
export { viewBytes } from './buffer/buffer-handle.js';
export { lengthOf } from './buffer/shape.js';
export { DTYPES, FLOAT_DTYPES, INTEGER_DTYPES, NUMERIC_DTYPES, sizeOf } from './dtype/dtype.js';
export { freeForeign, isPooled } from './interop/ownership.js';
export type {
  InputDeclaration,
  KernelDeclaration,
  OptionDeclaration,
  OutputDeclaration,
} from './kernel/declaration.js';
export { defineKernel } from './kernel/define.js';
export { describeKernel, type KernelDescriptor, type Variant } from './kernel/descriptor.js';
export { type Example, examplesOf } from './kernel/examples.js';
export type { Kernel } from './kernel/function-type.js';
export { checkLoads, inspectLibraries, type LibraryReport } from './kernel/inspect.js';
export { type ExportedKernel, type KernelPackage, loadKernelPackage } from './kernel/kernel-package.js';
export { lanesOf, reduction } from './kernel/reductions.js';
export type { HostTensor, Reference } from './kernel/reference.js';
