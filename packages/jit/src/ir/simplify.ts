// Uses what is already known at each instruction: equal computations and reads, the values of variables, and the
// conditions of the branches around it. That last is what removes a bounds check that the function makes itself.
import { type Code, type Compute, flatten, type If, type Instruction, variablesOf } from './code.js';
import { effectsOf, isAccess, isRepeatable, writtenBy } from './effects.js';
import { fold } from './fold.js';
import type { Memory } from './memory.js';
import { bitsOf, constant, isFloat, type Register } from './registers.js';

/** For integers: the comparison that gives the opposite, with its operands swapped. */
const OPPOSITES: Readonly<Partial<Record<string, string>>> = { less: 'lessOrEqual', lessOrEqual: 'less' };

/** Works in place. What is no longer needed is left for `removeUnused`. */
export function simplify(code: Code): void {
  new Simplifier(code).walk(code);
}

class Simplifier {
  readonly #variables: ReadonlySet<Register>;
  readonly #written: ReadonlySet<Memory>;
  /** Tells each register and memory from the others, and from itself before it was changed. */
  readonly #numbers = new Map<Register | Memory, number>();
  #count = 0;
  readonly #definitions = new Map<Register, { step: Compute; names: string[] }>();
  /** What holds on every path to the current instruction: registers by what they compute, and in place of others. */
  readonly #known = new Map<string | Register, Register>();
  /** What `#known` had before each change, to go back to at the end of a branch. */
  readonly #undo: [string | Register, Register | undefined][] = [];

  constructor(code: Code) {
    const steps = flatten(code);
    this.#variables = variablesOf(steps);
    this.#written = writtenBy(steps);
  }

  walk(code: Code, condition?: [Register, boolean]): void {
    const mark = this.#undo.length;
    if (condition) this.#assume(...condition);
    const given = code.splice(0);
    this.#append(code, given);
    for (const [key, value] of this.#undo.splice(mark).reverse()) {
      if (value) this.#known.set(key, value);
      else this.#known.delete(key);
    }
    this.#forgetChanged(flatten(code));
  }

  #append(code: Code, steps: Code): void {
    for (const step of steps) {
      if (code.at(-1)?.kind === 'exit') return;
      if (step.kind === 'if') this.#branch(code, step);
      else if ('operands' in step)
        this.#note(code, { ...step, operands: step.operands.map(this.#current) } as Instruction);
      else {
        // At the top of a loop, variables and memories may hold what the round before left.
        if (step.kind === 'loop') this.#forgetChanged(flatten(step.body));
        if (step.kind !== 'exit') this.walk(step.body);
        code.push(step);
      }
    }
  }

  #branch(code: Code, { condition: given, yes, no }: If): void {
    const condition = this.#current(given);
    if (condition.constant !== undefined) {
      this.#append(code, condition.constant ? yes : no);
      return;
    }
    this.walk(yes, [condition, true]);
    this.walk(no, [condition, false]);
    code.push({ kind: 'if', condition, yes, no });
    if (yes.at(-1)?.kind === 'exit') this.#assume(condition, false);
    else if (no.at(-1)?.kind === 'exit') this.#assume(condition, true);
  }

  #note(code: Code, step: Instruction): void {
    code.push(step);
    this.#forgetChanged([step]);
    if (step.kind === 'assign') this.#stand(step.target, step.operands[0]);
    if (!isRepeatable(step) || !('target' in step)) return;
    const folded =
      step.kind === 'compute'
        ? (fold(step.operation, step.operands) ?? this.#narrowedAgain(step))
        : undefined;
    if (folded && this.#stand(step.target, folded)) return;
    const names = step.operands.map(this.#nameOf);
    const what = isAccess(step)
      ? `${this.#nameOf(step.memory)}+${step.displacement}`
      : (step as Compute).operation.name;
    const key = `${what} ${names}`;
    const earlier = this.#known.get(key);
    if (earlier) this.#learn(step.target, earlier);
    else this.#learn(key, step.target);
    if (step.kind === 'compute') this.#definitions.set(step.target, { step, names });
  }

  /** A float32 that was only widened is the same when it is rounded back. */
  #narrowedAgain({ operation, operands }: Compute): Register | undefined {
    const widening =
      operation.name === 'toF32_f64' ? this.#definitions.get(operands[0] as Register) : undefined;
    return widening?.step.operation.name === 'toF64_f32' ? widening.step.operands[0] : undefined;
  }

  /** A variable can't stand for another register, since it may change before that one is used. */
  #stand(register: Register, value: Register): boolean {
    if (this.#variables.has(value)) return false;
    this.#learn(this.#variables.has(register) ? this.#nameOf(register) : register, value);
    return true;
  }

  #assume(condition: Register, holds: boolean): void {
    if (condition.constant !== undefined || this.#variables.has(condition)) return;
    this.#learn(condition, constant('pred', Number(holds)));
    const definition = this.#definitions.get(condition);
    if (!definition) return;
    const { operation, operands } = definition.step;
    const [a, b] = operands as [Register, Register];
    const opposite = OPPOSITES[operation.family];
    if (operation.family === (holds ? 'and' : 'or')) for (const part of operands) this.#assume(part, holds);
    else if (operation.family === 'xor' && b.constant === 1n) this.#assume(a, !holds);
    else if (opposite && !isFloat(a.type))
      this.#learn(`${opposite}_${a.type} ${definition.names.toReversed()}`, constant('pred', Number(!holds)));
  }

  #learn(key: string | Register, value: Register): void {
    this.#undo.push([key, this.#known.get(key)]);
    this.#known.set(key, value);
  }

  #forgetChanged(steps: readonly Instruction[]): void {
    for (const step of steps) {
      const { writes, synchronises } = effectsOf(step);
      if (step.kind === 'assign') this.#numbers.delete(step.target);
      if (writes && isAccess(step)) this.#numbers.delete(step.memory);
      if (synchronises) for (const memory of this.#written) this.#numbers.delete(memory);
    }
  }

  readonly #current = (register: Register): Register => {
    const value = this.#known.get(this.#variables.has(register) ? this.#nameOf(register) : register);
    return value ? this.#current(value) : register;
  };

  readonly #nameOf = (thing: Register | Memory): string => {
    if ('type' in thing && thing.constant !== undefined) return `=${bitsOf(thing)}`;
    if (!this.#numbers.has(thing)) this.#numbers.set(thing, this.#count++);
    return String(this.#numbers.get(thing));
  };
}
