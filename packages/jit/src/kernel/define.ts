import { declareRunTimeKernel } from '@warpdock/core/extend';
import type { Precision } from '../lower/signature.js';
import { REDUCTIONS, type Reduction } from '../numbers/reducers.js';
import { Caller } from './caller.js';
import { declarationOf } from './declaration.js';
import { define, type KernelDefinition } from './definition.js';
import { methodOf } from './request.js';
import type { DefineOptions, GridOptions, JitKernel, Operand, Result, ResultDtypes } from './types.js';

/** Makes a kernel that applies a function to each element of its arguments, which broadcast as in NumPy. */
export function elementwise<
  Parameters extends number[],
  R extends Result,
  const To extends ResultDtypes | undefined = undefined,
  P extends Precision = 'float64',
>(
  fn: (...elements: Parameters) => R,
  options?: DefineOptions<To, P>,
): JitKernel<Parameters, R, To, unknown, P>;
export function elementwise<
  Parameters extends (number | bigint | boolean)[],
  R extends Result,
  const To extends ResultDtypes | undefined = undefined,
  P extends Precision = 'float64',
>(
  fn: (...elements: Parameters) => R,
  options?: DefineOptions<To, P>,
): JitKernel<Parameters, R, To, unknown, P>;
export function elementwise<
  R extends Result = number,
  const To extends ResultDtypes | undefined = undefined,
  P extends Precision = 'float64',
>(source: string, options?: DefineOptions<To, P>): JitKernel<Operand[], R, To, unknown, P>;
export function elementwise(fn: unknown, options?: unknown): unknown {
  return kernelOf(define('elementwise', fn, options));
}

/** One number for each axis of the result. */
type Position = readonly [number, number, number, number, number, number, ...number[]];

/** Makes a kernel whose function gives one element of the result from its position, and may index its buffers. */
export function grid<
  // biome-ignore lint/suspicious/noExplicitAny: only a call tells whether a parameter is a number, or how many axes it has
  Parameters extends any[],
  R extends Result,
  const To extends ResultDtypes | undefined = undefined,
  P extends Precision = 'float64',
>(
  fn: (position: Position, ...args: Parameters) => R,
  options?: DefineOptions<To, P>,
): JitKernel<Parameters, R, To, GridOptions, P>;
export function grid<
  R extends Result = number,
  const To extends ResultDtypes | undefined = undefined,
  P extends Precision = 'float64',
>(source: string, options?: DefineOptions<To, P>): JitKernel<Operand[], R, To, GridOptions, P>;
export function grid(fn: unknown, options?: unknown): unknown {
  return kernelOf(define('grid', fn, options));
}

function kernelOf(definition: KernelDefinition): unknown {
  const callable = (reduction?: Reduction) => {
    const caller = new Caller(methodOf(definition, reduction));
    return Object.assign((...args: unknown[]) => caller.call(args), {
      prepare: (...args: unknown[]) => caller.prepare(args),
    });
  };
  const kernel = Object.assign(
    callable(),
    Object.fromEntries(REDUCTIONS.map((name) => [name, callable(name)])),
  );
  declareRunTimeKernel(kernel, import.meta.url, declarationOf(definition), {
    takesShape: definition.kind === 'grid',
  });
  return kernel;
}
