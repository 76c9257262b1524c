// Each read of a variable is a copy of it. A card's compiler removes those, but the interpreter would run them.
import { type Code, copyOf, flatten, type Instruction, variablesOf } from '../ir/code.js';
import type { Register } from '../ir/registers.js';
import { removeUnused } from '../ir/unused.js';

/** Gives code that uses the variable itself wherever it can't have changed since the copy. `results` are read afterwards. */
export function withoutCopies(given: Code, results: readonly Register[]): Code {
  const originals = new Map<Register, Register>();
  const copies = new Map<Register, Register[]>();
  const originalOf = (register: Register): Register => originals.get(register) ?? register;
  const forget = (variable: Register): void => {
    for (const copy of copies.get(variable)?.splice(0) ?? []) originals.delete(copy);
  };
  const walk = (code: Code): void => {
    for (const [index, step] of code.entries()) {
      if ('operands' in step) {
        const operands = step.operands.map(originalOf);
        code[index] = { ...step, operands } as Instruction;
        if (step.kind === 'assign') forget(step.target);
        if (step.kind !== 'compute' || step.operation.family !== 'copy') continue;
        const [original] = operands as [Register];
        originals.set(step.target, original);
        if (!copies.get(original)?.push(step.target)) copies.set(original, [step.target]);
      } else if (step.kind === 'if') {
        code[index] = { ...step, condition: originalOf(step.condition) };
        walk(step.yes);
        walk(step.no);
      } else if (step.kind !== 'exit') {
        // A later round comes after the loop's assignments.
        if (step.kind === 'loop') variablesOf(flatten(step.body)).forEach(forget);
        walk(step.body);
      }
    }
  };
  const code = copyOf(given);
  walk(code);
  removeUnused(code, results);
  return code;
}

/** The registers that only one instruction reads. */
export function readOnce(code: Code, results: readonly Register[]): Set<Register> {
  const [once, seen] = [new Set<Register>(), new Set(results)];
  for (const step of flatten(code)) {
    for (const register of 'operands' in step ? step.operands : step.kind === 'if' ? [step.condition] : []) {
      if (seen.has(register)) once.delete(register);
      else once.add(register);
      seen.add(register);
    }
  }
  return once;
}
