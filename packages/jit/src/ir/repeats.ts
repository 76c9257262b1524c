// Common subexpressions. Indexing makes many of them, and the CPU's interpreter would compute each again.
import { type Code, type Compute, flatten, type Instruction, type Read } from './code.js';
import { bitsOf, type Register } from './registers.js';

/** Makes code, in place, use the first of equal computations. The later ones are left unused. */
export function shareRepeats(code: Code): void {
  /** Tells each register from the others, and a variable from itself before an assignment. */
  const numbers = new Map<Register, number>();
  let count = 0;
  /** What every path to the current instruction has computed. */
  const available = new Map<string, Register>();
  const replacements = new Map<Register, Register>();

  const nameOf = (register: Register): string => {
    if (register.constant !== undefined) return `=${bitsOf(register)}`;
    if (!numbers.has(register)) numbers.set(register, count++);
    return String(numbers.get(register));
  };
  const keyOf = (step: Compute | Read): string =>
    `${step.kind === 'read' ? step.input : step.operation.name} ${step.operands.map(nameOf)}`;
  const forgetAssigned = (steps: Code): void => {
    for (const step of steps) if (step.kind === 'assign') numbers.delete(step.target);
  };

  const walk = (part: Code): void => {
    const added: string[] = [];
    part.forEach((original, index) => {
      const step = withOperands(original, replacements);
      part[index] = step;
      // At the top of a loop, a variable may hold what the round before assigned.
      forgetAssigned(step.kind === 'loop' ? flatten(step.body) : [step]);
      if (step.kind === 'if') for (const branch of [step.yes, step.no]) walk(branch);
      else if ('body' in step) walk(step.body);
      if (step.kind !== 'compute' && step.kind !== 'read') return;
      const key = keyOf(step);
      const earlier = available.get(key);
      if (earlier) replacements.set(step.target, earlier);
      else added.push(key);
      available.set(key, earlier ?? step.target);
    });
    for (const key of added) available.delete(key);
  };
  walk(code);
}

function withOperands(step: Instruction, replacements: ReadonlyMap<Register, Register>): Instruction {
  const replaced = (register: Register): Register => replacements.get(register) ?? register;
  if (step.kind === 'if') return { ...step, condition: replaced(step.condition) };
  return 'operands' in step ? ({ ...step, operands: step.operands.map(replaced) } as Instruction) : step;
}
