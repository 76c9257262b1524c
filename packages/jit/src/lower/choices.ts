// `?:`, `&&`, `||` and `??`: expressions of which only one side is computed.
import type { Node } from 'acorn';
import { type Code, costOf } from '../ir/code.js';
import { isRepeatable } from '../ir/effects.js';
import { FALSE, type Register, TRUE } from '../ir/registers.js';
import { removeUnused } from '../ir/unused.js';
import { isBigint } from '../numbers/kinds.js';
import { boolean, literal, type Scalar, truthOf } from '../numbers/scalar.js';
import type { Context } from './context.js';
import { blend, leavesOf } from './leaves.js';
import type { Slot } from './slot.js';
import { presenceOf, type Value } from './values.js';

/** Up to this cost, computing both sides is quicker than a branch, and lets the card start several loads at once. */
const CHEAP = 24;

/** A value as a condition, with what it proves. */
export function conditionOf(context: Context, value: Value, at: Node): Scalar {
  if (value.form === 'undefined' || value.form === 'null') return literal(false);
  if (value.form === 'text') return literal(value.text !== '');
  if (value.form !== 'scalar' && value.form !== 'unknown') return boolean(presenceOf(value));
  const known = context.scalarOf(value, at);
  return { ...boolean(truthOf(context, known)), whenTrue: known.whenTrue, whenFalse: known.whenFalse };
}

/** False for undefined and null. */
export function isPresent(context: Context, value: Value): Register {
  context.faults.tested.add(presenceOf(value));
  if (value.form === 'unknown') return { type: 'pred' };
  return value.form === 'undefined' || value.form === 'null' ? FALSE : presenceOf(value);
}

export function choose(
  context: Context,
  at: Node,
  condition: Scalar,
  ifTrue: () => Value,
  ifFalse: () => Value,
): Value {
  if (condition.constant !== undefined && !context.isExamining)
    return condition.constant ? ifTrue() : ifFalse();
  const { builder, flow } = context;
  const [yes, no]: [Code, Code] = [[], []];
  const assigned = new Set<Slot>();
  const side = (code: Code, bounds: Scalar['whenTrue'], compile: () => Value): Value =>
    flow.branch(assigned, () => {
      flow.assume(bounds);
      return builder.into(code, compile);
    });
  const [first, second] = [side(yes, condition.whenTrue, ifTrue), side(no, condition.whenFalse, ifFalse)];
  flow.forget(assigned);

  // The side that is never taken was compiled only to find its errors.
  if (condition.constant !== undefined) {
    for (const instruction of condition.constant ? yes : no) builder.emit(instruction);
    return condition.constant ? first : second;
  }
  if (assigned.size === 0 && isCheap(context, [...yes, ...no], [first, second])) {
    speculate(context, yes, condition.register);
    speculate(context, no, builder.not(condition.register));
    const value = blend(context, condition.register, first, second);
    if (!value) throw context.conflict(at, first, second);
    return value;
  }
  const slot = context.slotAt(context.keyOf(at));
  builder.into(yes, () => slot.store(context, first));
  builder.into(no, () => slot.store(context, second));
  builder.emit({ kind: 'if', condition: condition.register, yes, no });
  return context.load(slot, at);
}

/** Emits a side's code without its branch. Its reads still need the condition, which their checks may have relied on. */
function speculate({ builder }: Context, code: Code, condition: Register): void {
  for (const step of code) {
    if (step.kind !== 'read') builder.emit(step);
    else builder.emit({ ...step, operands: [step.operands[0], builder.and(step.operands[1], condition)] });
  }
}

function isCheap(context: Context, code: Code, results: readonly Value[]): boolean {
  if (!code.every(isRepeatable)) return false;
  // Most of the float64 forms will be removed, so they don't count.
  const needed = [...code];
  removeUnused(
    needed,
    results.flatMap((result) => leavesOf(context, result)).map(({ register }) => register),
  );
  return costOf(needed) <= CHEAP;
}

export function coalesce(context: Context, at: Node, left: Value, compileRight: () => Value): Value {
  const unchecked = left.form === 'scalar' ? left.unchecked : undefined;
  const present =
    left.form === 'scalar' ? { ...left, register: unchecked ?? left.register, present: TRUE } : left;
  let isZero = false;
  const result = choose(
    context,
    at,
    boolean(isPresent(context, left)),
    () => present,
    () => {
      const right = compileRight();
      const known = right.form === 'scalar' ? right.constant : undefined;
      isZero = Object.is(known, 0) || (known === 0n && left.form === 'scalar' && isBigint(left.kind));
      return right;
    },
  );
  // A read outside a buffer gives 0 already, so the usual `a[i] ?? 0` costs nothing.
  return unchecked && isZero ? present : result;
}

export function logical(
  context: Context,
  at: Node,
  operator: string,
  left: Value,
  compileRight: () => Value,
): Value {
  if (operator === '??') return coalesce(context, at, left, compileRight);
  const isAnd = operator === '&&';
  const condition = conditionOf(context, left, at);
  let right: Value | undefined;
  const goOn = (): Value => {
    right = compileRight();
    return right;
  };
  const stop = (): Value => {
    if (left.form === 'scalar') return left.kind.name === 'boolean' ? literal(!isAnd) : left;
    // An array is false only where it is absent.
    return isAnd && left.form !== 'unknown' ? { form: 'undefined' } : left;
  };
  const result = isAnd
    ? choose(context, at, condition, goOn, stop)
    : choose(context, at, condition, stop, goOn);
  if (result.form !== 'scalar' || right?.form !== 'scalar') return result;
  const proved = isAnd ? 'whenTrue' : 'whenFalse';
  return { ...result, [proved]: [...(condition[proved] ?? []), ...(right[proved] ?? [])] };
}
