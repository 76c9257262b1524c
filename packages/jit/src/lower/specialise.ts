// From a function and the types of one call to a program.
import type { DType } from '@warpdock/core';
import type { Program } from '../ir/program.js';
import { shareRepeats } from '../ir/repeats.js';
import { removeUnused } from '../ir/unused.js';
import type { Scalar, Settings } from '../numbers/scalar.js';
import type { Definition } from './context.js';
import type { Outline } from './examine.js';
import { type Compiled, compileFunction, errorAtResult } from './function.js';
import { inputsOf } from './inputs.js';
import { type Result, reduced, stored } from './outputs.js';
import { defaultDtypeOf } from './result-dtype.js';
import type { Dtypes, Signature } from './signature.js';

export function specialise(definition: Definition & Outline & Dtypes, signature: Signature): Program {
  const { to, precision, hasBigints } = definition;
  const settings: Settings = {
    floatType: (precision ?? signature.floatDtype) === 'float64' ? 'f64' : 'f32',
    prefersFloat32: precision === 'float32',
    keepsIntegers: asksForLongIntegers(definition),
    hasBigints,
  };
  const { inputs, position, indexType, valuesIn } = inputsOf(signature, settings);
  const compiled = compileFunction(definition, settings, valuesIn);
  const results = [...compiled.results].map(([name, value]) =>
    resultOf(compiled, signature, value, chosenDtype(to, name)),
  );
  const { reduction } = signature;
  const { outputs, reducer, needed } = reduction
    ? reduced(compiled, results, reduction, indexType)
    : stored(compiled, results);
  const { body, context } = compiled;
  shareRepeats(body);
  const host = context.host.finish(removeUnused(body, needed));
  const hostValues = host.inputs.length > 0 ? host.valuesFor : undefined;
  return { inputs: [...inputs, ...host.inputs], hostValues, position, body, indexType, outputs, reducer };
}

export function asksForLongIntegers({ to }: Dtypes): boolean {
  return (typeof to === 'object' ? Object.values(to) : [to]).some((dtype) => dtype?.endsWith('int64'));
}

function chosenDtype(to: Dtypes['to'], name: string | undefined): DType | undefined {
  if (typeof to !== 'object') return to;
  return Object.hasOwn(to, name as string) ? to[name as string] : undefined;
}

function resultOf(
  { context }: Compiled,
  signature: Signature,
  value: Scalar,
  chosen: DType | undefined,
): Result {
  const dtype = chosen ?? defaultDtypeOf(context, signature, value);
  if (dtype) return { value, dtype, isChosen: chosen !== undefined };
  const problem =
    value.kind.name === 'integer'
      ? 'this result may be negative or beyond int64, and no dtype holds both.'
      : 'this result may be a 64-bit integer or a float, such as the NaN of a division by 0, and no dtype holds both.';
  throw errorAtResult(context, `${problem} Choose one with \`to\`: int64, uint64 or float64.`, 'ERR_DTYPE');
}
