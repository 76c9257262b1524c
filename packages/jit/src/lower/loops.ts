// Loops. One whose condition is a constant in every round is unrolled, which makes its counter a constant too.
import type { Node } from 'acorn';
import type { Block, Code } from '../ir/code.js';
import type { Scalar } from '../numbers/scalar.js';
import { LIMITS } from '../source/limits.js';
import { type Context, type Frame, StalePass, type Target } from './context.js';
import type { Slot } from './slot.js';
import { inBlock, withTarget } from './targets.js';

export interface Loop {
  readonly node: Node;
  readonly labels: readonly string[];
  /** As `do` does. */
  readonly testsLast?: boolean;
  /** Its rounds are over a list of values, which exist only while it is being compiled. */
  readonly mustUnroll?: boolean;
  /** Its body may change what its test looks at, so the test and the update alone don't tell the number of rounds. */
  readonly isOpenEnded?: boolean;
  test(): Scalar;
  /** Says whether control can reach its end. */
  body(): boolean;
  update(): void;
}

const MOST_TRIALS = 8;
const FEW_ROUNDS = 4;
const SKIMMED_ROUNDS = 1;
/** After a first round of this size, counting the rounds costs less than compiling a second one in vain. */
const LONG_ROUND = 1000;

/** Says whether control can go on after the loop. */
export function compileLoop(context: Context, loop: Loop): boolean {
  const { rolled } = context.compilation;
  // An inner loop is judged once for all the rounds of those around it.
  const key = context.keyOf(loop.node).replace(/#\d+/g, '');
  return withTarget(context, 'loop', loop.labels, (target) => {
    if (loop.mustUnroll || (!rolled.has(key) && (loop.testsLast || isConstantAtFirst(context, loop)))) {
      const goesOn = unroll(context, loop, target);
      if (goesOn !== undefined) return goesOn;
      // The rest of this pass only serves to learn about the variables.
      context.isStale = true;
    }
    rolled.add(key);
    repeat(context, loop, target);
    return false;
  });
}

const isConstantAtFirst = (context: Context, loop: Loop): boolean =>
  inTrial(context, new Set(), loop.test).constant !== undefined;

/** Runs the update and the test alone, to count the rounds after this one. It gives up at `most`. */
function roundsLeft(context: Context, loop: Loop, most: number): number {
  const count = (): number => {
    for (let round = 0; round < most; round++) {
      loop.update();
      const holds = loop.test().constant;
      if (!holds) return holds === undefined ? most : round;
    }
    return most;
  };
  return loop.isOpenEnded || loop.mustUnroll ? 0 : inTrial(context, new Set(), count);
}

/** Compiles a loop's test and update without emitting them, or counting them against the limits. */
function inTrial<T>(context: Context, assigned: Set<Slot>, compile: () => T): T {
  const { size, unrolledSize, isRepeating } = context;
  context.isRepeating = true;
  const result = context.flow.branch(assigned, () => context.builder.into([], compile));
  Object.assign(context, { size, unrolledSize, isRepeating });
  return result;
}

/**
 * A counter's bounds take several passes to settle. Trials of the head alone do that far sooner than passes over the whole
 * function. Gives the variables that the head assigns to.
 */
function settleHead(context: Context, loop: Loop): Set<Slot> {
  const { flow, id } = context;
  const assigned = new Set<Slot>();
  if (loop.isOpenEnded) return assigned;
  for (let trial = 0; trial < MOST_TRIALS && (trial < 2 || context.isStale); trial++) {
    Object.assign(context, { id: Symbol(), isStale: false });
    inTrial(context, assigned, () => {
      flow.forget(assigned);
      flow.assume(loop.test().whenTrue);
      loop.update();
    });
  }
  Object.assign(context, { id, isStale: true });
  return assigned;
}

function compileBody(context: Context, loop: Loop, target: Target): boolean {
  const next: Block = { kind: 'block', body: [] };
  [target.next, target.isContinued] = [next, false];
  return inBlock(context, next, () => target.isContinued, loop.body) || target.isContinued;
}

/**
 * `ends` has the function's size before the first round and after each so far. Rounds that shrink, as those of a triangle
 * do, are expected to go on shrinking.
 */
function expectedSize(ends: readonly number[], rounds: number): number {
  const done = ends.length - 1;
  const sizeOf = (first: number, end: number): number => (ends[end] as number) - (ends[first] as number);
  const [total, mean] = [sizeOf(0, done), sizeOf(0, done) / (done || 1)];
  // One round can't show that they shrink, so it gets the benefit of the doubt.
  if (done < 2) return (mean * rounds) / 2;
  const last = sizeOf(done - 1, done);
  const shrinking = sizeOf(done - 2, done - 1) - last;
  if (shrinking <= 0) return mean * rounds;
  const left = Math.min(rounds - done, last / shrinking);
  return total + left * (last - (shrinking * left) / 2);
}

/** Says whether control can go on after the loop, or gives undefined if it has given up. */
function unroll(context: Context, loop: Loop, target: Target): boolean | undefined {
  const frame = context.frame as Frame;
  const [outer, wasRepeating] = [frame.round, context.isRepeating];
  const ends: number[] = [];
  const { constantIndices, rolledLoops } = context;
  let firstIndices: string | undefined;
  /** Its rounds use different elements of a small array, which stays in registers only if the loop is unrolled. */
  let isNeeded = false;
  let expected = 0;
  try {
    for (let round = 0; ; round++) {
      frame.round = `${outer}#${round}`;
      context.isRepeating = wasRepeating || round > 0;
      const holds = round === 0 && loop.testsLast ? true : loop.test().constant;
      if (!holds) return holds === undefined ? undefined : true;
      if (round === SKIMMED_ROUNDS && context.compilation.purpose === 'skim' && !loop.mustUnroll) {
        context.hasSkippedRounds = true;
        return true;
      }
      // Two rounds show which limits apply.
      const limits = isNeeded || round < 2 ? LIMITS.unrollingForArrays : LIMITS.unrolling;
      ends.push(context.unrolledSize);
      if (round === 2 || (round === 1 && context.unrolledSize - (ends[0] as number) > LONG_ROUND))
        expected = round + 1 + roundsLeft(context, loop, limits.rounds);
      const rounds = Math.max(expected, round + 1);
      const size = expectedSize(ends, rounds);
      const isTooLong = rounds > limits.rounds || size > limits.size;
      // Beside an inner loop, the test of an outer one costs next to nothing.
      const isNoGain = round === 2 && !isNeeded && rounds > FEW_ROUNDS && context.rolledLoops > rolledLoops;
      if (!loop.mustUnroll && (isTooLong || isNoGain || context.unrolledSize > LIMITS.unrolledSize / 2))
        return undefined;
      if (round === 2 && context.isStale && context.loopDepth === 0 && size > 2 * context.unrolledSize)
        throw new StalePass();

      const before = constantIndices.length;
      if (!compileBody(context, loop, target)) return false;
      loop.update();
      const indices = String(constantIndices.slice(before));
      firstIndices ??= indices;
      isNeeded ||= indices !== firstIndices;
    }
  } finally {
    [frame.round, context.isRepeating] = [outer, wasRepeating];
  }
}

function repeat(context: Context, loop: Loop, target: Target): void {
  const { builder, flow, compilation } = context;
  const test = (): void => {
    const condition = loop.test();
    if (condition.constant) return;
    builder.emit({
      kind: 'if',
      condition: condition.register,
      yes: [],
      no: [{ kind: 'exit', block: target.end }],
    });
    target.isBroken = true;
    flow.assume(condition.whenTrue);
  };
  // At the top of a loop, the variables that it assigns to may hold anything. An earlier pass found which they are.
  const key = context.keyOf(loop.node);
  const assigned = compilation.loops.get(key) ?? settleHead(context, loop);
  const expected = assigned.size;
  compilation.loops.set(key, assigned);
  flow.forget(assigned);
  const body: Code = [];
  context.loopDepth++;
  context.rolledLoops++;
  flow.branch(assigned, () =>
    builder.into(body, () => {
      if (!loop.testsLast) test();
      compileBody(context, loop, target);
      loop.update();
      if (loop.testsLast) test();
    }),
  );
  context.loopDepth--;
  builder.emit({ kind: 'loop', body });
  if (assigned.size > expected) context.isStale = true;
}
