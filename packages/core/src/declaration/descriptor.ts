import type { DType } from '../dtype/dtype.js';
import { coreUrl } from '../package/core-folder.js';
import type { KernelDeclaration } from './declaration.js';
import { type CallDtypes, outputDtypesOf } from './output-dtypes.js';

/** What tools know of a kernel. */
export interface KernelDescriptor {
  readonly declaration: KernelDeclaration;
  /** The URL of the module that declares it. */
  readonly module: string;
  /** The URL of its copy of core, whose buffers it takes. */
  readonly core: string;
  /** Text that describes its arguments. Its shared objects must embed the same text, or they are refused as stale. */
  readonly signature: string;
  /** The dtypes that it is compiled for, in the order of the ABI's `variant`. */
  readonly variants: readonly Variant[];
  /** Set for a kernel that is compiled when it is called. It has no shared object, and its inputs' dtypes may differ. */
  readonly runTime?: RunTimeTraits;
}

export interface RunTimeTraits {
  /** It takes the options `shape`, for its result, and `context`. */
  readonly takesShape: boolean;
}

export interface Variant extends CallDtypes {
  /** In declared order. For an output with `cases`, it is that of the first case. */
  readonly outputDtypes: readonly DType[];
}

/** A registered symbol, so that a tool reads kernels that use another copy of core. */
export const DESCRIPTOR = Symbol.for('warpdock.kernel');

/** Undefined for anything that isn't a kernel. */
export function describeKernel(value: unknown): KernelDescriptor | undefined {
  return typeof value === 'function' ? Reflect.get(value, DESCRIPTOR) : undefined;
}

export function createDescriptor(module: string, declaration: KernelDeclaration): KernelDescriptor {
  const second = Object.values(declaration.options ?? {}).find((option) => option.type === 'dtype');
  const variants = declaration.dtypes.flatMap((dtype) =>
    (second?.values ?? [undefined]).flatMap((secondDtype) =>
      combinationsOf(declaration).map((inputDtypes) => {
        const call = { dtype, secondDtype, ...(inputDtypes && { inputDtypes }) };
        return { ...call, outputDtypes: outputDtypesOf(declaration, call) };
      }),
    ),
  );
  return {
    declaration,
    module,
    core: coreUrl(),
    signature: signatureOf(declaration),
    variants,
  };
}

/** Every combination of dtypes for the inputs that list their own. The last input's dtype changes fastest. */
function combinationsOf({ inputs }: KernelDeclaration): Variant['inputDtypes'][] {
  return inputs.reduce<Variant['inputDtypes'][]>(
    (earlier, { name, dtypes }) =>
      dtypes ? earlier.flatMap((chosen) => dtypes.map((dtype) => ({ ...chosen, [name]: dtype }))) : earlier,
    [undefined],
  );
}

function describeRule(rule: string | object): string {
  if (typeof rule === 'string') return rule;
  return Object.entries(rule)
    .map(([key, value]) => `${key}=${typeof value === 'string' ? value : `(${describeRule(value)})`}`)
    .join();
}

/** Describes all that the compiled code depends on. Released libraries embed this text, so its form can't change. */
function signatureOf({
  name,
  dtypes,
  inputs,
  options = {},
  outputs = {},
  scratch,
}: KernelDeclaration): string {
  const inputParts = inputs.map(
    ({ name, kind = 'buffer', dtype = 'T', dtypes: own }) =>
      `${name}: ${kind} ${own ? `(${own.join('|')})` : dtype}`,
  );
  const optionParts = Object.entries(options).map(([name, option]) => {
    const values = 'values' in option ? ` ${option.values.join('|')}` : '';
    const dtype = option.type === 'buffer' ? ` ${option.dtype ?? 'T'}` : '';
    return `${name}${'optional' in option ? '?' : ''}: ${option.type}${values}${dtype}`;
  });
  const outputParts = Object.entries(outputs).map(
    ([name, { dtype = 'T' }]) => `${name}: ${describeRule(dtype)}`,
  );
  const parameters = [...inputParts, ...optionParts].join(', ');
  return `${name}<${dtypes.join('|')}>(${parameters}) -> (${outputParts.join(', ')})${scratch ? ' scratch' : ''}`;
}
