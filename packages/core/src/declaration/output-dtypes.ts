// The dtypes of a kernel's outputs, as they follow from a call's dtypes and options.
import type { DType } from '../dtype/dtype.js';
import type { DtypeRule, KernelDeclaration, OutputDeclaration } from './declaration.js';

/** The dtypes that a call is compiled for. */
export interface CallDtypes {
  readonly dtype: DType;
  /** The value of the dtype option, if the kernel has one. */
  readonly secondDtype: DType | undefined;
  /** By name, for the inputs that have `dtypes` of their own. */
  readonly inputDtypes?: Readonly<Record<string, DType>>;
}

export const dependsOnEnum = ({ dtype }: OutputDeclaration): boolean =>
  typeof dtype === 'object' && 'cases' in dtype;

/** In declared order. An enum option that is missing from `options` counts as its first value. */
export function outputDtypesOf(
  { outputs = {} }: KernelDeclaration,
  call: CallDtypes,
  options: Readonly<Record<string, unknown>> = {},
): DType[] {
  const applied = (rule: DtypeRule = call.dtype): DType =>
    typeof rule === 'string' ? rule : (rule[call.dtype] ?? call.dtype);
  return Object.values(outputs).map(({ dtype: rule }) => {
    if (typeof rule !== 'object') return applied(rule);
    if ('input' in rule) return call.inputDtypes?.[rule.input] as DType;
    if (!('option' in rule)) return applied(rule);
    if (!rule.cases) return call.secondDtype as DType;
    return applied(rule.cases[options[rule.option] as string] ?? Object.values(rule.cases)[0]);
  });
}
