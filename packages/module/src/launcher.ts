// The function that launches one kernel.
import { type Context, type DeviceBuffer, WarpdockError } from '@warpdock/core';
import {
  addGraphHook,
  type DeviceModule,
  describeValue,
  isCapturing,
  type ModuleKernel,
  type ModuleLaunchOptions,
  type ModuleParameter,
  type ModuleStruct,
  mismatch,
} from '@warpdock/core/extend';
import type { Gathered, Reached, StructMemory } from './arguments/memory.js';
import { parameterOf } from './arguments/structs.js';
import type { KernelInfo } from './describe/description.js';
import type { Parameter } from './parameters.js';
import type { Inspection, Kernel } from './types.js';

/** A variable of the module. Any launch may use it, so each is ordered with it. */
export interface OpenVariable {
  readonly name: string;
  readonly isConstant: boolean;
  readonly buffer: DeviceBuffer;
}

type CoreParameter = ModuleParameter | ModuleStruct;

/** A parameter as core takes it, and what turns the user's argument into core's, if they differ. */
interface Binding {
  readonly parameter: CoreParameter;
  readonly convert?: (value: unknown, gathered: Gathered) => unknown;
}

/** `variables` may grow later. */
export function createKernel(
  context: Context,
  module: DeviceModule,
  info: KernelInfo,
  parameters: readonly Parameter[],
  variables: readonly OpenVariable[],
  memory: StructMemory,
): Kernel {
  const count = parameters.length;
  const bindings = parameters.map((parameter) => bindingOf(info.name, parameter, memory));
  const hasStructs = bindings.some(({ convert }) => convert);
  // What a launch is ordered with besides its arguments comes after them, where the kernel doesn't look.
  const bind = (...more: ModuleStruct[]): ModuleKernel => {
    const ofVariables = variables.map(({ name, isConstant }) => orderedWith(`variable ${name}`, isConstant));
    return module.kernel(
      info.symbol,
      allowAliases([...bindings.map(({ parameter }) => parameter), ...ofVariables, ...more]),
      info.name,
    );
  };
  let [launch, bound] = [bind(), variables.length];

  const optionsOf = (args: unknown[]): ModuleLaunchOptions => {
    const options = args.length === count + 1 ? (args.pop() as ModuleLaunchOptions | undefined) : undefined;
    if (options?.grid === undefined || options.block === undefined)
      throw wrongCall(info, parameters, options ? [...args, options] : args);
    if (info.block) checkBlock(info.name, info.block, options.block);
    return info.syncsGrid && options.cooperative === undefined ? { ...options, cooperative: true } : options;
  };

  const submit = (args: unknown[], options: ModuleLaunchOptions, reached?: readonly Reached[]): void => {
    if (bound !== variables.length) [launch, bound] = [bind(), variables.length];
    for (const { buffer } of variables) args.push(buffer);
    if (!reached?.length) {
      launch(context, args, options);
      return;
    }
    const members = reached.map(({ name, isConst }) => ({ ...orderedWith(name, isConst), offset: 0 }));
    args.push(reached.map(({ buffer }) => buffer));
    bind({ name: 'pointers', kind: 'struct', bytes: 8, members })(context, args, options);
  };

  const kernel = (...args: unknown[]): void => {
    const options = optionsOf(args);
    // The driver ends a graph without waiting for the children, in plain CUDA C++ too, so later work would race with them.
    if (info.launchesKernels && isCapturing(context))
      throw new WarpdockError(
        'ERR_CAPTURE',
        `${info.name} launches kernels, so it can't be captured in a graph. Call it outside the capture.`,
      );
    if (!hasStructs) {
      submit(args, options);
      return;
    }
    const copies: DeviceBuffer[] = [];
    const dispose = (): void => {
      for (const copy of copies) copy.dispose();
    };
    try {
      const gathered: Gathered = { reached: [], copies, options: { stream: options.stream } };
      const converted = bindings.map(({ convert }, index) =>
        convert ? convert(args[index], gathered) : args[index],
      );
      submit(converted, options, withoutRepeats(gathered.reached));
    } finally {
      if (copies.length > 0 && isCapturing(context)) addGraphHook(context, { dispose });
      else dispose();
    }
  };

  const inspect = async (...args: unknown[]): Promise<Inspection> => {
    const { resources, limits } = bind();
    const dynamic = args.length > 0 ? (optionsOf(args).sharedBytes ?? 0) : 0;
    if (!Number.isInteger(dynamic) || dynamic < 0 || dynamic > limits.sharedBytes)
      throw mismatch(
        'ERR_RANGE',
        `${info.name} sharedBytes`,
        `a whole number up to ${limits.sharedBytes}`,
        describeValue(dynamic),
      );
    return { ...resources, sharedBytes: resources.sharedBytes + dynamic };
  };
  return Object.assign(kernel, { inspect });
}

function bindingOf(kernel: string, { name, layout }: Parameter, memory: StructMemory): Binding {
  const subject = `${kernel} ${name}`;
  if (layout.kind !== 'struct') {
    const parameter = parameterOf(name, layout);
    if (layout.kind === 'scalar' || layout.struct === undefined) return { parameter };
    return { parameter, convert: (value, gathered) => memory.targetOf(subject, layout, value, gathered) };
  }
  const { structs } = memory;
  const leaves = structs.leavesOf(layout, name);
  const members = leaves.map((leaf) => ({ ...parameterOf(leaf.name, leaf.layout), offset: leaf.offset }));
  const convert = (value: unknown, gathered: Gathered): unknown[] => {
    const values: unknown[] = [];
    structs.flatten(layout, value, subject, values);
    leaves.forEach((leaf, index) => {
      if (leaf.layout.kind === 'pointer' && values[index] !== undefined)
        values[index] = memory.targetOf(`${kernel} ${leaf.name}`, leaf.layout, values[index], gathered);
    });
    return values;
  };
  return { parameter: { name, kind: 'struct', bytes: structs.bytesOf(layout), members }, convert };
}

const orderedWith = (name: string, isConst: boolean): ModuleParameter => ({
  name,
  kind: isConst ? 'input' : 'output',
});

/** Many structs may point to one buffer. It counts as written if any of them may write to it. */
function withoutRepeats(reached: readonly Reached[]): Reached[] {
  const byBuffer = new Map<DeviceBuffer, Reached>();
  for (const one of reached) if (!one.isConst || !byBuffer.has(one.buffer)) byBuffer.set(one.buffer, one);
  return [...byBuffer.values()];
}

/** Whether a kernel can work in place is for its author to know. */
function allowAliases(all: readonly CoreParameter[]): CoreParameter[] {
  const buffers = all
    .flatMap((one): readonly ModuleParameter[] => (one.kind === 'struct' ? one.members : [one]))
    .filter(({ kind }) => kind !== 'scalar');
  const mayAlias = [...new Set(buffers.map(({ name }) => name))];
  return all.map((one) =>
    one.kind === 'struct'
      ? { ...one, members: one.members.map((member) => ({ ...member, mayAlias })) }
      : { ...one, mayAlias },
  );
}

function wrongCall({ name }: KernelInfo, parameters: readonly Parameter[], args: readonly unknown[]): Error {
  const expected = `${parameters.length} arguments (${parameters.map((parameter) => parameter.name).join(', ')}) and then { grid, block }`;
  const last = args.at(-1) as ModuleLaunchOptions | null | undefined;
  const missing = (['grid', 'block'] as const).filter((key) => last?.[key] === undefined);
  const count = missing.length < 2 || describeValue(last) === 'an Object' ? args.length - 1 : args.length;
  return mismatch(
    'ERR_ARGUMENT',
    name,
    expected,
    `${count}${missing.length > 0 ? ` and no ${missing.join(' or ')}` : ''}`,
  );
}

function checkBlock(kernel: string, required: readonly number[], given: number | readonly number[]): void {
  const lengths = [given].flat();
  if ([0, 1, 2].every((axis) => (required[axis] ?? 1) === (lengths[axis] ?? 1))) return;
  throw mismatch(
    'ERR_RANGE',
    `${kernel} block`,
    `[${required.join(', ')}], which it was compiled for`,
    `[${lengths.join(', ')}]`,
  );
}
