// What a kernel's declaration says about the things that it does with its inputs' values.
import type { DType } from '@warpdock/core';
import type { KernelDeclaration, KernelDescriptor } from '@warpdock/core/extend';

/** The inputs whose values an output holds, and whose labels it gets. An input that is written in place counts as an output. */
export function originsOf({ inputs, outputs }: KernelDeclaration, output: string): readonly string[] {
  const declared = outputs?.[output] ?? inputs.find(({ name }) => name === output);
  return declared?.valuesOf ?? [Object(declared?.dtype).input ?? []].flat();
}

/** Whether it only moves, compares and counts values, and so can be given codes in the place of text. */
export function takesCodes({ declaration, runTime }: KernelDescriptor): boolean {
  const { dtypes, inputs, options = {}, outputs = {} } = declaration;
  const written = [...inputs.filter(({ kind }) => kind === 'inout'), ...Object.values(outputs)];
  return (
    !runTime &&
    dtypes.includes('int32') &&
    // Such an option is a place among the values, as the edge of a histogram is.
    Object.values(options).every(({ type }) => type !== 'number' && type !== 'numbers') &&
    written.every(({ valuesOf, dtype }) => valuesOf || dtype === 'bool' || dtype === 'int64')
  );
}

/** Whether it computes results in this integer dtype, which wrap if they are too large. */
export function mayWrap({ declaration, variants, runTime }: KernelDescriptor, dtype: DType): boolean {
  if (runTime) return false;
  const { inputs, outputs = {} } = declaration;
  const { outputDtypes = [] } = variants.find((variant) => variant.dtype === dtype) ?? {};
  return (
    inputs.some(({ kind, valuesOf }) => kind === 'inout' && !valuesOf) ||
    Object.values(outputs).some(({ valuesOf, dtype: rule }, index) => {
      const isChosen = typeof rule === 'string' || (Object(rule).option && !Object(rule).cases);
      return !valuesOf && !isChosen && outputDtypes[index] === dtype;
    })
  );
}
