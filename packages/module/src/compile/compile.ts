// From CUDA source to a fatbin and its description.
import { demangle } from '@warpdock/core/extend';
import { typeOf } from '../describe/c-types.js';
import { kernelsIn, withoutHiddenScopes } from '../describe/declarations.js';
import { describe } from '../describe/describe.js';
import type { ModuleDescription } from '../describe/description.js';
import { parsePtx } from '../describe/ptx.js';
import { readText } from '../files.js';
import { type Dependencies, dependenciesOf } from './dependencies.js';
import type { Request } from './request.js';
import { withRetries } from './retry.js';
import type { Workspace } from './workspace.js';

export interface Compiled {
  readonly image: Uint8Array;
  readonly description: ModuleDescription;
}

export interface Fresh extends Compiled {
  /** Undefined if a file changed during the compilation, which must then not be cached. */
  readonly dependencies: Dependencies | undefined;
}

export async function compile(nvcc: string, request: Request): Promise<Fresh> {
  if ('path' in request.input) await readText(request.input.path);
  const start = Date.now();
  return withRetries(nvcc, request, async (workspace) => {
    // Taking an instance's address compiles it, and the PTX then shows which symbol that is.
    const pointers = request.instances.map(
      (name, index) => `__device__ void* warpdock_instance_${index} = (void*)&${name};`,
    );
    const { image, ptx, preprocessed } = await workspace.compile(pointers, 'fatbin');
    const findings = { ...parsePtx(ptx), sourceKernels: kernelsIn(preprocessed) };
    const description = describe({ ...findings, types: await askTypes(workspace, describe(findings)) });
    const targetOf = (index: number): string | undefined =>
      findings.globals.find(({ symbol }) => symbol === `warpdock_instance_${index}`)?.target;
    const kernels = description.kernels.map((kernel) => {
      const aliases = request.instances.filter((_, index) => targetOf(index) === kernel.symbol);
      return aliases.length > 0 ? { ...kernel, aliases } : kernel;
    });
    const dependencies = dependenciesOf(request, preprocessed, (path) => workspace.restorePaths(path), start);
    return { image, description: { ...description, kernels }, dependencies };
  });
}

/**
 * A symbol doesn't hold the type of a variable or of an `extern "C"` kernel, and holds a template's `typename T::U`
 * unresolved. The symbol of an empty kernel template, instantiated with that type, does.
 */
async function askTypes(
  workspace: Workspace,
  { kernels, variables }: ModuleDescription,
): Promise<Map<string, string>> {
  const isUnresolved = ({ name, parameters }: ModuleDescription['kernels'][number]): boolean =>
    parameters.some(
      (parameter) => !parameter.type || (name.endsWith('>') && (parameter.isEnum || !typeOf(parameter))),
    );
  const questions = [
    ...kernels.filter(isUnresolved).map(({ symbol, name }) => ({ symbol, expression: `&::${name}` })),
    ...variables.map(({ symbol, name }) => ({ symbol, expression: `::${name}` })),
  ];
  if (questions.length === 0) return new Map();
  const lines = [
    'template <int, typename> __global__ void warpdock_type() {}',
    ...questions.map(
      ({ expression }, index) =>
        `template __global__ void warpdock_type<${index}, decltype(${expression})>();`,
    ),
  ];
  // The file itself has compiled. This can fail for a name that is private or ambiguous, which only leaves types unknown.
  const { ptx } = await workspace.compile(lines, 'ptx').catch(() => ({ ptx: '' }));
  const answers = parsePtx(ptx).entries.flatMap(({ symbol }) => {
    const [, index, type] =
      /^void warpdock_type<(\d+), (.*)>\(\)$/.exec(withoutHiddenScopes(demangle(symbol))) ?? [];
    const question = questions[Number(index)];
    return question && type ? [[question.symbol, type.trim()] as const] : [];
  });
  return new Map(answers);
}
