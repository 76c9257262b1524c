// A card's shuffles and ballots must be told which lanes take part. Those are the lanes that the function's branches lead
// there together, which the card itself doesn't track: its own mask of active lanes may leave out some that are only late.
import type { Builder } from '../ir/builder.js';
import {
  type Ballot,
  type Block,
  type Code,
  flatten,
  type If,
  type Instruction,
  type Loop,
  rewrite,
  type Shuffle,
} from '../ir/code.js';
import { divergenceOf } from '../ir/divergence.js';
import { sizeOfBlock, type Threads, WARP } from '../ir/program.js';
import { constant, type Register, TRUE } from '../ir/registers.js';

const ALL = constant('s32', -1);
const NONE = constant('s32', 0);

/** One that lacks its mask. */
const isWarpStep = (step: Instruction): step is Shuffle | Ballot =>
  (step.kind === 'shuffle' && step.operands.length === 2) ||
  (step.kind === 'ballot' && step.operands.length === 1);

/** Gives each shuffle and ballot its mask of lanes, in place. */
export function addLaneMasks(code: Code, builder: Builder, threads: Threads): void {
  if (!flatten(code).some(isWarpStep)) return;
  const { incomplete } = divergenceOf(code, threads, 'warp');
  const rest = sizeOfBlock(threads.block) % WARP;
  const given = code.splice(0);
  builder.into(code, () => {
    const isInWholeWarp = builder.compute(
      'less',
      threads.thread,
      constant('s32', sizeOfBlock(threads.block) - rest),
    );
    const lanes = rest === 0 ? ALL : builder.select(isInWholeWarp, ALL, constant('s32', 2 ** rest - 1));
    const tracker = new Tracker(builder, threads, lanes);
    if ([...incomplete].some(isWarpStep)) {
      tracker.follow(given, undefined);
      return;
    }
    rewrite(given, builder, (step) => (isWarpStep(step) ? tracker.withMask(step, lanes) : step));
    for (const step of given) builder.emit(step);
  });
}

/**
 * Keeps the mask in a variable. A lane that leaves a block early does so in steps: at the end of each construct on its
 * way, all the lanes that entered that construct vote on who stays. A lane that has returned needs no vote.
 */
class Tracker {
  readonly #mask: Register = { type: 's32' };
  /** The number of the block that this lane is leaving, or 0. */
  readonly #leaving: Register = { type: 's32' };
  readonly #numbers = new Map<Block, Register>();

  constructor(
    private readonly builder: Builder,
    private readonly threads: Threads,
    lanes: Register,
  ) {
    builder.assign(this.#mask, lanes);
    builder.assign(this.#leaving, NONE);
  }

  withMask(step: Shuffle | Ballot, mask: Register): Instruction {
    const { builder } = this;
    if (step.kind === 'ballot')
      return step.operands[0] === TRUE
        ? builder.computation('copy', step.target, mask)
        : { ...step, operands: [step.operands[0], mask] };
    const [value, wanted] = step.operands;
    if (mask === ALL) return { ...step, operands: [value, wanted, mask] };
    const bit = builder.compute(
      'and',
      builder.compute('shiftRightUnsigned', mask, wanted),
      constant('s32', 1),
    );
    const lane = builder.compute('and', this.threads.thread, constant('s32', WARP - 1));
    return { ...step, operands: [value, builder.select(builder.convert(bit, 'pred'), wanted, lane), mask] };
  }

  /** `out` ends where the construct around the code does. */
  follow(code: Code, out: Block | undefined): void {
    const { builder } = this;
    for (const step of code) {
      if (isWarpStep(step)) builder.emit(this.withMask(step, builder.compute('copy', this.#mask)));
      else if (step.kind === 'exit') builder.emit(this.#leave(step.block, out as Block));
      else if ('operands' in step) builder.emit(step);
      else this.#followConstruct(step, out);
    }
  }

  #followConstruct(step: If | Block | Loop, out: Block | undefined): void {
    const { builder } = this;
    const all = flatten([step]);
    const inside = new Set(all);
    const exits = all.filter((inner) => inner.kind === 'exit' && !inside.has(inner.block));
    const entered = builder.compute('copy', this.#mask);
    const end: Block = { kind: 'block', body: [] };
    if (all.some(isWarpStep)) builder.into(end.body, () => this.#enter(step, entered, end));
    else {
      end.body.push(step);
      rewrite(end.body, builder, (inner) =>
        inner.kind === 'exit' && !inside.has(inner.block) ? this.#leave(inner.block, end) : inner,
      );
    }
    builder.emit(end);
    const own = step.kind === 'block' && this.#numbers.get(step);
    if (own)
      builder.when(builder.compute('equal', builder.compute('copy', this.#leaving), own), () =>
        builder.assign(this.#leaving, NONE),
      );
    if (exits.length === 0) {
      builder.assign(this.#mask, entered);
      return;
    }
    const stays = builder.compute('equal', builder.compute('copy', this.#leaving), NONE);
    builder.assign(this.#mask, this.#vote(stays, entered));
    builder.when(builder.not(stays), () => builder.emit({ kind: 'exit', block: out as Block }));
  }

  #enter(step: If | Block | Loop, entered: Register, end: Block): void {
    const { builder } = this;
    if (step.kind !== 'if') {
      const given = step.body.splice(0);
      builder.into(step.body, () => this.follow(given, end));
      builder.emit(step);
      return;
    }
    const taken = this.#vote(step.condition, entered);
    const side = (code: Code, mask: Register) => (): void => {
      builder.assign(this.#mask, mask);
      this.follow(code, end);
    };
    builder.when(
      step.condition,
      side(step.yes, taken),
      side(step.no, builder.compute('xor', entered, taken)),
    );
  }

  #leave(block: Block, out: Block): Instruction {
    if (block === this.threads.end) return { kind: 'exit', block };
    const number = this.#numbers.get(block) ?? constant('s32', this.#numbers.size + 1);
    this.#numbers.set(block, number);
    this.builder.assign(this.#leaving, number);
    return { kind: 'exit', block: out };
  }

  #vote(condition: Register, mask: Register): Register {
    const target: Register = { type: 's32' };
    this.builder.emit({ kind: 'ballot', target, operands: [condition, mask] });
    return target;
  }
}
