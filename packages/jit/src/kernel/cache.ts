// What has been compiled. Both caches are bounded, and drop what was used least recently.
import type { Context } from '@warpdock/core';
import { type DeviceModule, loadModule, timeCompiling } from '@warpdock/core/extend';
import { LRUCache } from 'lru-cache';
import { flatten } from '../ir/code.js';
import type { Recipe } from '../layout/recipe.js';
import type { Signature } from '../lower/signature.js';
import { type Specialised, specialise } from '../lower/specialise.js';
import type { KernelDefinition } from './definition.js';
import type { Method } from './request.js';

export const MAX_ENTRIES = 256;
const MAX_INSTRUCTIONS = 500_000;
export const MAX_CODE_BYTES = 64 * 2 ** 20;

const programs = new LRUCache<string, Specialised>({
  max: MAX_ENTRIES,
  maxSize: MAX_INSTRUCTIONS,
  sizeCalculation: ({ body }) => 1 + flatten(body).length,
});

/** Core keeps a dropped module's code for as long as queued work or a graph still needs it. */
const modules = new LRUCache<string, DeviceModule>({
  max: MAX_ENTRIES,
  maxSize: MAX_CODE_BYTES,
  dispose: (module) => module.dispose(),
});

export function programKeyOf(definition: KernelDefinition, signature: Signature): string {
  const {
    args,
    gridRank,
    isLarge,
    hasShortAxes,
    hasShortBuffers,
    reduction,
    dimensions,
    isChecked,
    hasSeedBuffer,
  } = signature;
  let key = `${definition.id} ${gridRank} ${isLarge} ${hasShortAxes} ${hasShortBuffers} ${reduction}`;
  key += ` ${dimensions?.block} ${dimensions?.longest} ${signature.hasElements} ${isChecked} ${hasSeedBuffer}`;
  for (const arg of args) key += 'rank' in arg ? ` ${arg.dtype}[${arg.rank}]${arg.first}` : ` ${arg.name}`;
  return key;
}

export const hasProgram = (definition: KernelDefinition, signature: Signature): boolean =>
  programs.has(programKeyOf(definition, signature));

export function programFor(
  { definition, label }: Method,
  signature: Signature,
): { program: Specialised; key: string } {
  const key = programKeyOf(definition, signature);
  let program = programs.get(key);
  if (!program) {
    program = timeCompiling(label, () => specialise(definition, signature), { isContinued: true });
    programs.set(key, program);
  }
  return { program, key };
}

/** The module that was used last. It can't have been dropped, so a run of equal calls needs no lookup. */
let newest: DeviceModule | undefined;

export function moduleFor(context: Context, key: string, recipe: Recipe, label: string): DeviceModule {
  newest = modules.get(key);
  if (newest) return newest;
  const source = timeCompiling(label, recipe.source);
  newest = loadModule(context, source);
  // An entry larger than the whole cache would be disposed of at once.
  modules.set(key, newest, { size: Math.min(source.image.length, MAX_CODE_BYTES) });
  return newest;
}

/** Also counts as a use. */
export function isCached(key: string, module: DeviceModule): boolean {
  if (module !== newest) newest = modules.get(key);
  return module === newest;
}
