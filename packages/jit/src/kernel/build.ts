// The compilation of a `kernel`, from plain data to plain data.
import { WarpdockError } from '@warpdock/core';
import type { ModuleParameter, ModuleSource } from '@warpdock/core/extend';
import type { Extra } from '../ir/program.js';
import type { Launch, Work } from '../layout/recipe.js';
import { KNOWN_FUNCTIONS } from '../lower/globals.js';
import type { Signature } from '../lower/signature.js';
import { specialise } from '../lower/specialise.js';
import { type PortableUses, portableOf, usesFrom } from '../source/portable.js';
import { parseFunction } from '../source/source.js';
import type { KernelDefinition } from './definition.js';
import { parametersOf, recipeFor, type Target } from './recipe.js';

export interface Order {
  readonly definition: Omit<KernelDefinition, 'root' | 'uses'> & { text: string; uses: PortableUses };
  readonly signature: Signature;
  readonly work: Omit<Work, 'program'>;
  readonly target: Target;
}

export interface Build {
  /** That of the recipe. */
  readonly key: string;
  readonly source: ModuleSource;
  readonly launches: readonly Launch[];
  readonly parameters: ModuleParameter[];
  readonly extras: readonly Extra[];
}

export function portableDefinition({ root, uses, ...rest }: KernelDefinition): Order['definition'] {
  return { ...rest, text: root.source.text, uses: portableOf(uses, KNOWN_FUNCTIONS) };
}

/** Undefined leaves the work to the caller's thread. That has the better error, or needs functions that can't be sent to it. */
export function build({
  definition: { text, uses, ...rest },
  signature,
  work,
  target,
}: Order): Build | undefined {
  try {
    const definition = {
      ...rest,
      root: parseFunction('kernel', text),
      uses: usesFrom(uses, KNOWN_FUNCTIONS),
    };
    const program = specialise(definition, signature);
    const { hostValues, extras } = program;
    if (hostValues || extras.some((extra) => !extra.startsWith('grid'))) return undefined;
    const { key, source, launches } = recipeFor({ ...work, program }, target);
    const parameters = parametersOf(definition, undefined, program, launches[0] as Launch);
    return { key, source: source(), launches, parameters, extras };
  } catch (error) {
    if (error instanceof WarpdockError) return undefined;
    throw error;
  }
}
