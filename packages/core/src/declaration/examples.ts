import type { Example, KernelDeclaration, OptionDeclaration } from './declaration.js';

/** Calls whose largest input has about `size` elements. By default, one with all inputs of that length. */
export function examplesOf(declaration: KernelDeclaration, size: number): Example[] {
  const buffers = declaration.inputs.filter(({ kind }) => kind !== 'scalar');
  const required = Object.entries(declaration.options ?? {}).flatMap(([name, option]) =>
    option.type === 'buffer' || 'default' in option || 'optional' in option
      ? []
      : [[name, anyValueOf(option)]],
  );
  return (declaration.examples?.(size) ?? [{}]).map(({ shapes, options, values = {} }) => ({
    shapes: { ...Object.fromEntries(buffers.map(({ name }) => [name, [size]])), ...shapes },
    options: { ...Object.fromEntries(required), ...options },
    values,
  }));
}

function anyValueOf(option: OptionDeclaration): unknown {
  if ('values' in option) return option.values[0];
  if (option.type === 'boolean') return false;
  const { min = -Infinity, max = Infinity } = option as { min?: number; max?: number };
  return Math.min(Math.max(1, min), max);
}
