import { checkDeclaration } from '../declaration/check-declaration.js';
import type {
  InputDeclaration,
  KernelDeclaration,
  OptionDeclarations,
  OutputDeclarations,
} from '../declaration/declaration.js';
import { createDescriptor, DESCRIPTOR, type RunTimeTraits } from '../declaration/descriptor.js';
import type { KernelFunction } from '../declaration/function-type.js';
import type { RunArguments } from '../declaration/run-type.js';
import type { DType } from '../dtype/dtype.js';
import { describeValue, mismatch } from '../errors/wording.js';
import { bundlerAdvice } from '../package/bundlers.js';
import { callKernel } from './call.js';
import { Layout } from './layout.js';
import { prepareKernel } from './prepare.js';

/**
 * Makes a kernel's function from its declaration. `module` is the caller's `import.meta.url`. Unless the
 * declaration has `run`, the shared objects load from that package's lib folder, at the first call.
 */
export function defineKernel<
  const Dtypes extends readonly DType[],
  const Inputs extends readonly InputDeclaration[],
  const Options extends OptionDeclarations = Record<never, never>,
  const Outputs extends OutputDeclarations = Record<never, never>,
>(
  module: string,
  declaration: KernelDeclaration<
    Dtypes,
    Inputs,
    Options,
    Outputs,
    RunArguments<Dtypes[number], Inputs, Options, Outputs>
  >,
): KernelFunction<Dtypes, Inputs, Options, Outputs> {
  if (typeof module !== 'string' || !module.startsWith('file:')) {
    const remedy = module === undefined ? `A CommonJS bundle has none. ${bundlerAdvice(module)}` : '';
    throw mismatch('ERR_ARGUMENT', 'defineKernel', 'import.meta.url first', describeValue(module), remedy);
  }
  const untyped = declaration as unknown as KernelDeclaration;
  checkDeclaration(untyped);
  const descriptor = createDescriptor(module, untyped);
  let layout: Layout | undefined;
  const laidOut = (): Layout => (layout ??= new Layout(descriptor));
  const kernel = (...args: unknown[]): unknown => callKernel(laidOut(), args);
  const prepare = (...args: unknown[]): Promise<void> => prepareKernel(laidOut(), args);
  return Object.defineProperties(kernel, {
    name: { value: declaration.name },
    prepare: { value: prepare },
    [DESCRIPTOR]: { value: descriptor },
  }) as never;
}

/** Describes a kernel that is compiled at run time, so that the command line can list, run and time it. */
export function declareRunTimeKernel(
  kernel: object,
  module: string,
  declaration: KernelDeclaration,
  runTime: RunTimeTraits,
): void {
  Object.defineProperty(kernel, DESCRIPTOR, { value: { ...createDescriptor(module, declaration), runTime } });
}
