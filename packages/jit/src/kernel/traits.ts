// All that a plan depends on. Every call is compared with these, so the comparison allocates nothing.
import type { DType, Shape } from '@warpdock/core';
import type { NumberClass } from '../lower/specialise.js';
import { type Argument, classOf, isBuffer, type Request } from './request.js';
import { offsetOf } from './work.js';

/** It doesn't hold the buffer, which may have to be collected. */
type ArgumentTraits = { dtype: DType; shape: Shape; offset: number } | NumberClass | undefined;

export interface Traits extends Pick<Request, 'shape' | 'axis' | 'keepDims'> {
  readonly device: string;
  readonly args: readonly ArgumentTraits[];
  readonly outs: readonly ArgumentTraits[];
}

export function traitsOf({ context, args, outs, shape, axis, keepDims }: Request): Traits {
  return {
    device: context.device.id,
    args: args.map(traitsOfArgument),
    outs: outs.map(traitsOfArgument),
    shape: Array.isArray(shape) ? [...shape] : shape,
    axis,
    keepDims,
  };
}

function traitsOfArgument(arg: Argument | undefined): ArgumentTraits {
  if (isBuffer(arg)) return { dtype: arg.dtype, shape: arg.shape, offset: offsetOf(arg) };
  return arg === undefined ? undefined : classOf(arg);
}

/** For a request to the method that the traits came from. */
export function hasTraits(request: Request, traits: Traits): boolean {
  return (
    allMatch(request.args, traits.args) &&
    allMatch(request.outs, traits.outs) &&
    isSameShape(request.shape, traits.shape) &&
    request.axis === traits.axis &&
    request.keepDims === traits.keepDims &&
    request.context.device.id === traits.device
  );
}

function allMatch(args: readonly (Argument | undefined)[], all: readonly ArgumentTraits[]): boolean {
  for (let index = 0; index < args.length; index++) {
    const arg = args[index];
    const traits = all[index];
    const matches = isBuffer(arg)
      ? typeof traits === 'object' &&
        arg.dtype === traits.dtype &&
        isSameShape(arg.shape, traits.shape) &&
        offsetOf(arg) === traits.offset
      : traitsOfArgument(arg) === traits;
    if (!matches) return false;
  }
  return true;
}

function isSameShape(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (!Array.isArray(a) || !Array.isArray(b) || a.length !== b.length) return false;
  for (let axis = 0; axis < a.length; axis++) if (a[axis] !== b[axis]) return false;
  return true;
}
