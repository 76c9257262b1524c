import { type Code, flatten } from './code.js';
import type { Register } from './registers.js';

/** Removes, in place, the instructions that neither the results nor any branch depends on. Gives the registers that are left. */
export function removeUnused(code: Code, results: readonly Register[]): Set<Register> {
  const sources = new Map<Register, Register[]>();
  const used = new Set(results);
  for (const instruction of flatten(code)) {
    if (instruction.kind === 'if') used.add(instruction.condition);
    if (!('target' in instruction)) continue;
    const { target, operands } = instruction;
    if (!sources.get(target)?.push(...operands)) sources.set(target, [...operands]);
  }
  // A Set also visits what is added on the way.
  for (const register of used) for (const source of sources.get(register) ?? []) used.add(source);
  keepOnly(code, used);
  return used;
}

function keepOnly(code: Code, used: ReadonlySet<Register>): void {
  let length = 0;
  for (const instruction of code) {
    if (instruction.kind === 'if')
      for (const branch of [instruction.yes, instruction.no]) keepOnly(branch, used);
    else if ('body' in instruction) keepOnly(instruction.body, used);
    if (!('target' in instruction) || used.has(instruction.target)) code[length++] = instruction;
  }
  code.length = length;
}
