// The typed tree that both back ends take: what one element computes.
import type { Instance } from './operations.js';
import type { Register } from './registers.js';

export type Code = Instruction[];

export type Instruction = Compute | Assign | Read | If | Block | Loop | Exit;

/** Gives a new register its one value. */
export interface Compute {
  readonly kind: 'compute';
  readonly operation: Instance;
  readonly target: Register;
  readonly operands: readonly Register[];
}

/** Sets a register that serves as a variable. */
export interface Assign {
  readonly kind: 'assign';
  readonly target: Register;
  readonly operands: readonly [source: Register];
}

/** Reads an element of one of the program's inputs. Where the guard is false, it gives 0 and touches no memory. */
export interface Read {
  readonly kind: 'read';
  readonly input: number;
  readonly target: Register;
  readonly operands: readonly [offset: Register, guard: Register];
}

export interface If {
  readonly kind: 'if';
  readonly condition: Register;
  readonly yes: Code;
  readonly no: Code;
}

/** Code that an `exit` can leave early. */
export interface Block {
  readonly kind: 'block';
  readonly body: Code;
}

/** Repeats until an `exit` leaves a block around it. */
export interface Loop {
  readonly kind: 'loop';
  readonly body: Code;
}

export interface Exit {
  readonly kind: 'exit';
  readonly block: Block;
}

/** Every instruction at any depth, in order. */
export function flatten(code: Code, found: Instruction[] = []): Instruction[] {
  for (const instruction of code) {
    found.push(instruction);
    if (instruction.kind === 'if') flatten(instruction.no, flatten(instruction.yes, found));
    else if ('body' in instruction) flatten(instruction.body, found);
  }
  return found;
}

export const hasLoop = (code: Code): boolean => flatten(code).some(({ kind }) => kind === 'loop');

/** Roughly, in machine instructions. A loop's body counts once. */
export function costOf(code: Code): number {
  let cost = 0;
  for (const instruction of flatten(code)) {
    cost += instruction.kind === 'compute' && instruction.operation.isCostly ? 25 : 1;
  }
  return cost;
}
