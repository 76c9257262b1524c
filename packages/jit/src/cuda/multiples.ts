// Which power of two each integer is known to be a multiple of. A wide access needs that of its address.
import type { Builder } from '../ir/builder.js';
import { type Assign, type Code, type Compute, flatten, rewrite } from '../ir/code.js';
import { WIDEST_ACCESS } from '../ir/memory.js';
import { splitterOf } from '../ir/offsets.js';
import { constant, isFloat, type Register } from '../ir/registers.js';

export type MultipleOf = (integer: Register) => number;

/** The greatest power of two that divides a number, up to the most that can matter. */
export const multipleIn = (value: number | bigint): number => {
  const low = Number(BigInt.asUintN(32, BigInt(value))) | WIDEST_ACCESS;
  return low & -low;
};

/** `given` has those of the program's inputs. */
export function multiplesOf(code: Code, given: ReadonlyMap<Register, number>): MultipleOf {
  const steps = flatten(code).filter(
    (step): step is Compute | Assign => step.kind === 'compute' || step.kind === 'assign',
  );
  // Each starts with the best, and falls until all agree. That is what finds it for a loop's counter.
  const multiples = new Map([...given, ...steps.map(({ target }) => [target, WIDEST_ACCESS] as const)]);
  const of: MultipleOf = (register) =>
    typeof register.constant === 'bigint' ? multipleIn(register.constant) : (multiples.get(register) ?? 1);
  const ofResult = (step: Compute | Assign): number => {
    const [a, b] = step.operands as [Register, Register];
    if (isFloat(a.type)) return 1;
    const family = step.kind === 'assign' ? 'copy' : step.operation.family;
    if (['copy', 'toS32', 'toS64', 'toU64', 'zeroExtend', 'negate'].includes(family)) return of(a);
    if (['add', 'subtract', 'select', 'min', 'max', 'or', 'xor'].includes(family))
      return Math.min(of(a), of(b));
    if (family === 'shiftLeft') return of(a) * 2 ** Number(b.constant ?? 0);
    return family === 'multiply' ? of(a) * of(b) : family === 'and' ? Math.max(of(a), of(b)) : 1;
  };
  for (let hasFallen = true; hasFallen; ) {
    hasFallen = false;
    for (const step of steps) {
      const multiple = ofResult(step);
      if (multiple >= (multiples.get(step.target) as number)) continue;
      multiples.set(step.target, multiple);
      hasFallen = true;
    }
  }
  return of;
}

/**
 * If i and a length are multiples of 4, then i + 3 is within that length just when i is. This makes such checks the same,
 * in place, so that their accesses can be made together.
 */
export function alignChecks(code: Code, builder: Builder, multipleOf: MultipleOf): void {
  const split = splitterOf(code);
  rewrite(code, builder, (step) => {
    if (step.kind !== 'compute' || !['less', 'isWithin'].includes(step.operation.family)) return step;
    const [index, length] = step.operands as [Register, Register];
    if (multipleOf(length) === 1 || isFloat(index.type)) return step;
    const { terms, base, constant: added } = split(index);
    const multiple = Math.min(
      multipleOf(length),
      ...terms.map(([term, factor]) => multipleOf(term) * multipleIn(factor)),
    );
    if (multiple === 1 || added === 0) return step;
    const rounded = constant(index.type, Math.floor(added / multiple) * multiple);
    return {
      ...step,
      operands: [builder.compute('add', base(builder), rounded), length],
    };
  });
}
