// The function that launches one kernel.
import type { Context, DeviceBuffer } from '@warpdock/core';
import {
  type DeviceModule,
  describeValue,
  type ModuleKernel,
  type ModuleLaunchOptions,
  type ModuleParameter,
  mismatch,
} from '@warpdock/core/extend';
import type { KernelInfo } from './describe/description.js';
import type { Kernel } from './types.js';

/** A variable of the module. Any launch may use it, so each is ordered with it. */
export interface OpenVariable {
  readonly name: string;
  readonly isConstant: boolean;
  readonly buffer: DeviceBuffer;
}

/** `variables` may grow later. */
export function createKernel(
  context: Context,
  module: DeviceModule,
  info: KernelInfo,
  parameters: readonly ModuleParameter[],
  variables: readonly OpenVariable[],
): Kernel {
  const count = parameters.length;
  const bind = (): ModuleKernel => {
    const all = [
      ...parameters,
      ...variables.map(
        ({ name, isConstant }): ModuleParameter => ({
          name: `variable ${name}`,
          kind: isConstant ? 'input' : 'output',
        }),
      ),
    ];
    // Whether a kernel can work in place is for its author to know.
    const mayAlias = all.map(({ name }) => name);
    return module.kernel(
      info.symbol,
      all.map((parameter) => ({ ...parameter, mayAlias })),
      info.name,
    );
  };
  let [launch, bound] = [bind(), variables.length];

  return (...args: unknown[]): void => {
    const options = args.length === count + 1 ? (args.pop() as ModuleLaunchOptions | undefined) : undefined;
    if (options?.grid === undefined || options.block === undefined)
      throw wrongCall(info, parameters, options ? [...args, options] : args);
    if (info.block) checkBlock(info.name, info.block, options.block);
    if (bound !== variables.length) [launch, bound] = [bind(), variables.length];
    for (const { buffer } of variables) args.push(buffer);
    launch(context, args, options);
  };
}

function wrongCall(
  { name }: KernelInfo,
  parameters: readonly ModuleParameter[],
  args: readonly unknown[],
): Error {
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
