// What kernel authors and tools need beyond the user's API.

export {
  checkBuffer,
  checkSameCodes,
  codesOf,
  copyInBackground,
  holdBuffer,
  markCodes,
  readFileRanges,
  viewAs,
  viewBytes,
  watchWrites,
} from './context/buffer-tools.js';
export {
  addGraphHook,
  holdContext,
  isCapturing,
  memoryLimitOf,
  outsideCapture,
} from './context/context-tools.js';
export { freeForeign, isPooled } from './context/foreign-pointers.js';
export { readElements, whyUnread } from './context/read-elements.js';
export { registerOwner } from './context/register-owner.js';
export { type Snapshot, snapshotBuffer } from './context/snapshot.js';
export type {
  Example,
  InputDeclaration,
  KernelDeclaration,
  NamedShape,
  OptionDeclaration,
  OutputDeclaration,
} from './declaration/declaration.js';
export { describeKernel, type KernelDescriptor, type Variant } from './declaration/descriptor.js';
export { examplesOf } from './declaration/examples.js';
export type { Kernel, KernelWithDtype } from './declaration/function-type.js';
export { axisOf, lanesOf, MEAN_DTYPES, reduction, SUM_DTYPES } from './declaration/reductions.js';
export type { HostTensor, Reference } from './declaration/reference.js';
export { DTYPES, FLOAT_DTYPES, INTEGER_DTYPES, NUMERIC_DTYPES, sizeOf } from './dtype/dtype.js';
export { formatElement } from './dtype/format.js';
export { checkOptions } from './errors/checks.js';
export { isOverLaunchLimit, overLaunchLimit } from './errors/launch-limit.js';
export { describeBytes, describeValue, mismatch, printable } from './errors/wording.js';
export { declareRunTimeKernel, defineKernel } from './kernel/define.js';
export { checkLoads, inspectLibraries, type LibraryReport } from './kernel/inspect.js';
export { type ExportedKernel, type KernelPackage, loadKernelPackage } from './kernel/kernel-package.js';
export type { CodeSet } from './memory/code-set.js';
export type { KernelResources, ModuleKernel, ModuleLaunchOptions } from './module/launch.js';
export { type DeviceModule, demangle, loadModule, type ModuleSource } from './module/module.js';
export { argumentChecker, type ModuleParameter, type ModuleStruct } from './module/parameters.js';
export { mapFence, printCrashes } from './native/crashes.js';
export { lockFile } from './native/lock-file.js';
export { type InstalledPackage, installedPackage } from './package/installed-package.js';
export { copyBandwidthOf } from './profile/bandwidth.js';
export { profileProgram } from './profile/program.js';
export type { GraphHook } from './runtime/recorder.js';
export { currentRehearsal } from './runtime/rehearsal.js';
export type { Ownership } from './scope/ownership.js';
export { broadcastShapes } from './shape/broadcast.js';
export { endsOf } from './shape/ends.js';
export { checkShape, describeShape, lengthOf } from './shape/shape.js';
export { timeCompiling } from './timeline/log.js';
export type { FileRange } from './transfer/background.js';
