// A card's compiler moves what no round changes out of a loop. The interpreter would run it in every round.
import { type Code, flatten } from '../ir/code.js';
import type { Register } from '../ir/registers.js';

/** Works in place. What is in a branch stays there, since no round may need it. */
export function hoistInvariants(code: Code): void {
  for (const step of code.splice(0)) {
    if (step.kind === 'if') [step.yes, step.no].forEach(hoistInvariants);
    else if ('body' in step) hoistInvariants(step.body);
    if (step.kind === 'loop') {
      const changing = new Set(
        flatten(step.body).flatMap((inner) => ('target' in inner ? inner.target : [])),
      );
      moveInvariants(step.body, changing, code);
    }
    code.push(step);
  }
}

function moveInvariants(code: Code, changing: Set<Register>, before: Code): void {
  for (const step of code.splice(0)) {
    if (step.kind === 'block') moveInvariants(step.body, changing, before);
    const isInvariant =
      step.kind === 'compute' &&
      !step.operation.isCostly &&
      !step.operands.some((operand) => changing.has(operand));
    if (isInvariant) changing.delete(step.target);
    (isInvariant ? before : code).push(step);
  }
}
