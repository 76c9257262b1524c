// How a program is launched on a device.
import type { Context } from '@warpdock/core';
import type { ModuleParameter } from '@warpdock/core/extend';
import { cpuRecipe } from '../cpu/backend.js';
import { cudaRecipe } from '../cuda/backend.js';
import { flatten } from '../ir/code.js';
import { writtenBy } from '../ir/effects.js';
import type { Program } from '../ir/program.js';
import type { Launch, Recipe, Work } from '../layout/recipe.js';
import type { Reduction } from '../numbers/reducers.js';
import type { KernelDefinition } from './definition.js';

export type Target = Context['device'];

export function recipeFor(work: Work, target: Target): Recipe {
  return target.kind === 'cuda' ? cudaRecipe(work, target.computeCapability) : cpuRecipe(work);
}

export function parametersOf(
  definition: KernelDefinition,
  reduction: Reduction | undefined,
  { inputs, outputs, body, indexType }: Program,
  { numbers }: Launch,
): ModuleParameter[] {
  const { kind, parameters, outputNames, outputWidths } = definition;
  const names = inputs.map((_, index) =>
    index < parameters.length ? `input ${parameters[index]}` : 'number',
  );
  // An output may be written over an input only if each element reads nothing but its own position.
  const mayAlias = kind === 'elementwise' && !reduction && !outputWidths.some(Boolean) ? names : [];
  const written = new Set(
    [...writtenBy(flatten(body))].map((memory) => memory.space === 'global' && memory.input),
  );
  return [
    ...inputs.map(
      ({ role, dtype, register }, index): ModuleParameter => ({
        name: names[index] as string,
        kind: role === 'number' ? 'scalar' : written.has(register) ? 'output' : 'input',
        dtype,
        // A `kernel` is compiled for which of its buffers are one memory. Those of different dtypes never are.
        mayAlias: kind === 'kernel' ? names.filter((_, other) => inputs[other]?.dtype === dtype) : [],
      }),
    ),
    ...outputs.map(
      ({ dtype }, index): ModuleParameter => ({
        name: outputNames ? `out.${outputNames[index]}` : 'out',
        kind: 'output',
        dtype,
        mayAlias,
      }),
    ),
    { name: 'temporary', kind: 'output', dtype: 'float64' },
    ...Object.keys(numbers).map(
      (name): ModuleParameter => ({ name, kind: 'scalar', dtype: indexType === 's32' ? 'uint32' : 'uint64' }),
    ),
  ];
}
