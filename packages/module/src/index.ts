export type { CompileOptions } from './compile/request.js';
export type { Description, KernelInfo, ParameterInfo, VariableInfo } from './describe/description.js';
export { compileModule, type WriteOptions } from './generate.js';
export { openCompiled, openModule } from './open.js';
export type { Argument, Kernel, LaunchOptions, Module } from './types.js';
