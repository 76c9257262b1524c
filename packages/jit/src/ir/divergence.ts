// Which instructions only some threads of a block, or of a warp, may run.
import type { Block, Code, Instruction } from './code.js';
import { effectsOf, isAccess } from './effects.js';
import type { Threads } from './program.js';
import type { Register } from './registers.js';

export interface Divergence {
  /** Instructions that join threads, and that may be run without some threads that are still running. */
  readonly divided: ReadonlySet<Instruction>;
  /** Those, and the ones that may be run after some threads have returned. */
  readonly incomplete: ReadonlySet<Instruction>;
}

/** `among` is the group whose threads are compared. A ballot is the same throughout a warp, but not throughout a block. */
export function divergenceOf(
  code: Code,
  { threadIdx, thread, end }: Threads,
  among: 'block' | 'warp',
): Divergence {
  const varying = new Set([...threadIdx, thread]);
  const [divided, incomplete] = [new Set<Instruction>(), new Set<Instruction>()];
  /** For each loop, the blocks around it that some threads leave without the others. Its next round starts without them. */
  const leftInLoops = new Map<Instruction, Set<Block>>();
  let count = 0;

  const differs = (step: Instruction & { operands: readonly Register[] }, isDivided: boolean): boolean => {
    if (step.kind === 'combineBlock') return step.name === 'scan';
    if (step.kind === 'ballot' && among === 'warp') return isDivided;
    if (effectsOf(step).joinsThreads || step.kind === 'atomic') return true;
    if (isAccess(step) && step.memory.space === 'local') return true;
    return (step.kind === 'assign' && isDivided) || step.operands.some((operand) => varying.has(operand));
  };

  /** `left` has the open blocks that some threads have left. */
  const walk = (part: Code, isInBranch: boolean, left: Set<Block>): void => {
    for (const step of part) {
      const isDivided = isInBranch || left.size > Number(left.has(end as Block));
      if ('operands' in step) {
        if ('target' in step && differs(step, isDivided)) varying.add(step.target);
        if (effectsOf(step).joinsThreads && isDivided) divided.add(step);
        if (effectsOf(step).joinsThreads && (isDivided || left.size > 0)) incomplete.add(step);
      } else if (step.kind === 'exit') {
        if (isDivided) left.add(step.block);
      } else if (step.kind === 'if') {
        for (const branch of [step.yes, step.no])
          walk(branch, isInBranch || varying.has(step.condition), left);
      } else if (step.kind === 'block') {
        walk(step.body, isInBranch, left);
        left.delete(step);
      } else {
        const earlier = leftInLoops.get(step) ?? new Set();
        for (const block of earlier) left.add(block);
        walk(step.body, isInBranch, left);
        count += left.size - earlier.size;
        leftInLoops.set(step, new Set(left));
      }
    }
  };
  // What a loop's round finds may change the judgement of its earlier instructions.
  for (let known = -1; known < varying.size + count; ) {
    known = varying.size + count;
    walk(code, false, new Set());
  }
  return { divided, incomplete };
}
