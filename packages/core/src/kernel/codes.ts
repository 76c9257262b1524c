// What a call does about arguments that are marked as codes.
import { joinCodes, markIfWhole } from '../buffer/codes.js';
import type { Region } from '../buffer/region.js';
import type { CodeSet } from '../memory/code-set.js';
import type { Argument, Layout, Slot } from './layout.js';

/** By the name of an input or an option. */
export type ArgumentCodes = ReadonlyMap<string, CodeSet | undefined>;

export function hasCodes(values: readonly Argument[]): boolean {
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (typeof value === 'object' && value.block.codes !== undefined) return true;
  }
  return false;
}

/** Arguments of the call's dtype meet each other in the kernel, so their codes must agree. `values` has no outputs yet. */
export function checkCodes(slots: readonly Slot[], values: readonly Argument[]): ArgumentCodes {
  const found = new Map<string, CodeSet | undefined>();
  let common: CodeSet | undefined;
  slots.forEach(({ name, subject, type, ownTypes }, index) => {
    const value = values[index];
    const codes = typeof value === 'object' ? value.block.codes : undefined;
    if (!type && !ownTypes) common = joinCodes(subject, common, codes);
    found.set(name, joinCodes(subject, found.get(name), codes));
  });
  return found;
}

export function markOutputs({ slots }: Layout, values: readonly Argument[], found: ArgumentCodes): void {
  slots.forEach(({ subject, valuesOf }, index) => {
    if (!valuesOf) return;
    const sets = valuesOf.map((name) => found.get(name));
    markIfWhole(
      values[index] as Region,
      sets.reduce((known, own) => joinCodes(subject, known, own)),
    );
  });
}
