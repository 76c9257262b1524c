// The typed tree that both back ends take: what one element or one thread computes.
import type { Memory, Site } from './memory.js';
import type { Instance } from './operations.js';
import type { Register } from './registers.js';

export type Code = Instruction[];

export type Instruction =
  Compute | Assign | Access | Barrier | Shuffle | Ballot | Combine | If | Block | Loop | Exit;

export type Access = Read | Write | Atomic;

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

/** Where its guard is false, an access touches no memory and gives 0. */
interface AccessBase {
  readonly memory: Memory;
  /** It is added to the offset. */
  readonly displacement: number;
  /** An access of the compiler's own has none, and isn't checked for races. */
  readonly site: Site | undefined;
}

export interface Read extends AccessBase {
  readonly kind: 'read';
  readonly target: Register;
  readonly operands: readonly [offset: Register, guard: Register];
}

export interface Write extends AccessBase {
  readonly kind: 'write';
  readonly operands: readonly [offset: Register, guard: Register, value: Register];
}

export const ATOMICS = ['add', 'min', 'max', 'and', 'or', 'exchange', 'compareExchange'] as const;

/** Gives the element's old value. `compareExchange` takes the expected value and then the new one, and compares bits. */
export interface Atomic extends AccessBase {
  readonly kind: 'atomic';
  readonly name: (typeof ATOMICS)[number];
  readonly target: Register;
  readonly operands: readonly [offset: Register, guard: Register, value: Register, ...Register[]];
}

/** Waits for all the threads of the block that are still running. */
export interface Barrier {
  readonly kind: 'barrier';
  readonly operands: readonly [];
  /** One that jit adds has none. */
  readonly site?: Site;
}

/**
 * Gives the value that a lane from 0 to 31 has, or the thread's own if that lane doesn't run this instruction with it.
 * A card must be told which lanes do, so its back end adds them as a last operand, here and in a ballot,
 * unless they are there. Then the lane is one of them.
 */
export interface Shuffle {
  readonly kind: 'shuffle';
  readonly target: Register;
  readonly operands: readonly [value: Register, lane: Register, ...Register[]];
}

/** Gives a bit for each lane that runs this instruction with a true condition. */
export interface Ballot {
  readonly kind: 'ballot';
  readonly target: Register;
  readonly operands: readonly [condition: Register, ...Register[]];
}

/** Combines a value of each thread. No back end sees one, since combine.ts writes them out. */
export interface Combine {
  readonly kind: 'combineWarp' | 'combineBlock';
  readonly name: 'sum' | 'min' | 'max' | 'scan';
  readonly target: Register;
  readonly operands: readonly [value: Register];
  readonly site: Site;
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

export function variablesOf(steps: readonly Instruction[]): Set<Register> {
  const variables = new Set<Register>();
  for (const step of steps) if (step.kind === 'assign') variables.add(step.target);
  return variables;
}

/** Replaces each instruction that holds no others, in place, by what `change` emits and then returns. */
export function rewrite(
  code: Code,
  builder: { into<T>(code: Code, build: () => T): T },
  change: (step: Instruction) => Instruction | undefined,
): void {
  for (const step of code.splice(0)) {
    const parts = step.kind === 'if' ? [step.yes, step.no] : 'body' in step ? [step.body] : undefined;
    for (const part of parts ?? []) rewrite(part, builder, change);
    const changed = parts ? step : builder.into(code, () => change(step));
    if (changed) code.push(changed);
  }
}

/** A copy that can be changed by itself. `blocks` is given each block's copy. */
export function copyOf(code: Code, blocks = new Map<Block, Block>()): Code {
  return code.map((step): Instruction => {
    if (step.kind === 'if') return { ...step, yes: copyOf(step.yes, blocks), no: copyOf(step.no, blocks) };
    if (step.kind === 'loop') return { ...step, body: copyOf(step.body, blocks) };
    if (step.kind === 'exit') return { ...step, block: blocks.get(step.block) as Block };
    if (step.kind !== 'block') return step;
    const block: Block = { kind: 'block', body: [] };
    blocks.set(step, block);
    for (const inner of copyOf(step.body, blocks)) block.body.push(inner);
    return block;
  });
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
