// The state of one pass over a function.
import type { ErrorCode, WarpdockError } from '@warpdock/core';
import type { Node } from 'acorn';
import { Builder } from '../ir/builder.js';
import type { Block } from '../ir/code.js';
import type { Site } from '../ir/memory.js';
import { constant, type Register } from '../ir/registers.js';
import { Host } from '../numbers/host.js';
import { FLOAT } from '../numbers/kinds.js';
import { Random } from '../numbers/random.js';
import { ABSENT, type Constant, type Scalar, type Settings, scalar } from '../numbers/scalar.js';
import { LIMITS } from '../source/limits.js';
import { TEXT_AS_NUMBER } from '../source/remedies.js';
import { errorAt, type ParsedFunction, tooDeep } from '../source/source.js';
import type { Defined, Uses } from '../source/uses.js';
import { Faults } from './faults.js';
import { Flow } from './flow.js';
import { Records } from './records.js';
import { type Pass, Slot } from './slot.js';
import { type Closure, describe, type Indexed, type Scope, type Value } from './values.js';

/** A function as it was given to `elementwise`, `grid` or `kernel`. */
export interface Definition {
  readonly kind: 'elementwise' | 'grid' | 'kernel';
  readonly root: ParsedFunction;
  /** The function's own name, so that a call of itself is reported as recursion. */
  readonly name: string | undefined;
  readonly uses: Uses;
}

/**
 * A function is examined when it is defined. To skim it is to examine only the first rounds of its unrolled loops. To check it
 * is to run it with a record of any access outside an array.
 */
export type Purpose = 'examine' | 'skim' | 'run' | 'check';

/** What all passes share. */
export interface Compilation {
  readonly settings: Settings;
  readonly definition: Definition;
  readonly purpose: Purpose;
  readonly slots: Map<string, Slot>;
  readonly arenas: Map<string, Indexed>;
  /** The loops that can't be unrolled. */
  readonly rolled: Set<string>;
  /** For each loop, the variables that it assigns to. */
  readonly loops: Map<string, Set<Slot>>;
  /**
   * Compiling an expression may need to compile a function's statements. Passing that function here avoids a circular
   * import.
   */
  inline(context: Context, callee: Closure, args: readonly Value[], at: Node): Value;
}

/** A statement that `break` or `continue` can leave. */
export interface Target {
  readonly kind: 'loop' | 'switch' | 'label';
  readonly labels: readonly string[];
  readonly end: Block;
  /** For a loop: the body of the round that is being compiled. */
  next: Block | undefined;
  isBroken: boolean;
  isContinued: boolean;
}

/** One call of a function. */
export interface Frame extends Defined {
  readonly caller: Frame | undefined;
  /** Tells this call from others of the same function, and is the same in every pass. */
  readonly path: string;
  /** Tells the rounds of its unrolled loops apart. */
  round: string;
  readonly targets: Target[];
  readonly body: Block;
  /** The scope of its parameters. */
  readonly scope: Scope | undefined;
  returnsEarly: boolean;
  returnsValue: boolean;
}

/** Ends a pass whose code will be thrown away, when starting again costs less than going on. */
export class StalePass {}

export class Context implements Pass {
  readonly builder = new Builder();
  readonly flow = new Flow();
  readonly host = new Host();
  readonly settings: Settings;
  isStale = false;
  id = Symbol();
  readonly isExamining: boolean;
  /** An expression has been a bigint. */
  hasMetBigint = false;
  /** The operands of each comparison. */
  readonly compared: [Value, Value][] = [];
  frame: Frame | undefined;
  /** The call of the kernel's own function. */
  outermost: Frame | undefined;
  /** How many expressions and statements this pass has compiled, without and with the later rounds of unrolled loops. */
  size = 0;
  unrolledSize = 0;
  isRepeating = false;
  /** How many loops that aren't unrolled are around the code being compiled. */
  loopDepth = 0;
  /** Every constant index of a local array or a list so far. */
  readonly constantIndices: Constant[] = [];
  hasFloat64Array = false;
  hasSkippedRounds = false;
  /** How many loops have stayed loops so far. */
  rolledLoops = 0;
  /** It has assigned to an element of a buffer that no call has given yet. */
  writesUnknown = false;

  /** The place of this element or thread among all of them, as an s64. */
  index: Register = { type: 's64' };
  /** In a `kernel`: the threads of a block, and this one's place in its warp. */
  blockSize = 1;
  lane = constant('s32', 0);

  readonly log = new Records<undefined>(LIMITS.lines, 1);
  readonly faults: Faults;
  /** Undefined until the function draws a random number. */
  generator: Random | undefined;
  #depth = 0;

  constructor(readonly compilation: Compilation) {
    this.settings = compilation.settings;
    this.faults = new Faults(this, compilation.purpose === 'check');
    this.isExamining = compilation.purpose === 'examine' || compilation.purpose === 'skim';
  }

  random(): Random {
    this.generator ??= new Random(this.builder, this.settings.floatType);
    return this.generator;
  }

  siteOf({ start }: Node): Site {
    return { source: (this.frame ?? this.compilation.definition.root).source, start };
  }

  checkMayWrite(at: Node): void {
    const { kind } = this.compilation.definition;
    if (kind !== 'kernel')
      throw this.error(at, `${kind} can't write to a buffer. Return the element, or use kernel.`);
  }

  checkArity(at: Node, name: string, arity: number | undefined, count: number): void {
    if (arity === undefined || arity === count) return;
    throw this.error(at, `${name} takes ${arity} argument${arity === 1 ? '' : 's'}, and got ${count}.`);
  }

  error(node: Node, message: string, code?: ErrorCode): WarpdockError {
    return errorAt(this.siteOf(node).source, node.start, message, code);
  }

  /** Counts a node against the limits. `leave` must follow. */
  enter(node: Node): void {
    if (++this.#depth > LIMITS.nesting) throw this.error(node, tooDeep());
    if (!this.isRepeating) this.size++;
    if (this.size <= LIMITS.size && ++this.unrolledSize <= LIMITS.unrolledSize) return;
    const [what, limit] =
      this.size > LIMITS.size ? ['helpers', LIMITS.size] : ['loops over lists', LIMITS.unrolledSize];
    const message = `with its ${what} written out, the function has more than ${limit} expressions and statements.`;
    throw this.error(node, `${message} Use a loop for what repeats, or split it into several kernels.`);
  }

  leave(): void {
    this.#depth--;
  }

  keyOf({ start, end }: Node): string {
    return `${this.frame?.path ?? ''}${this.frame?.round ?? ''}/${start}-${end}`;
  }

  slotAt(key: string): Slot {
    const { slots } = this.compilation;
    if (!slots.has(key)) slots.set(key, new Slot());
    return slots.get(key) as Slot;
  }

  load(slot: Slot, at: Node): Value {
    if (slot.conflict) throw this.conflict(at, ...slot.conflict);
    return slot.load(this);
  }

  conflict(at: Node, a: Value, b: Value): WarpdockError {
    const row = [a, b].find(({ form }) => form === 'row');
    if (row && [a, b].some(({ form }) => form === 'scalar')) return this.#notANumber(row, at);
    const remedy =
      a.form === b.form && a.form !== 'object' && a.form !== 'list'
        ? 'Choose between their results, as in c ? f(x) : g(x), or c ? a[i] : b[i].'
        : 'Give it the same form on every path.';
    const other = describe(a) === describe(b) ? 'a different one' : describe(b);
    return this.error(at, `this may be ${describe(a)} or ${other}, depending on the element. ${remedy}`);
  }

  /** For a value that is used as a number or a boolean. */
  scalarOf(value: Value, at: Node): Scalar {
    if (value.form === 'scalar') return value;
    if (value.form === 'undefined') return ABSENT;
    if (value.form === 'unknown') return scalar(FLOAT, { type: this.settings.floatType });
    throw this.#notANumber(value, at);
  }

  #notANumber(value: Value, at: Node): WarpdockError {
    if (value.form === 'text') return this.error(at, TEXT_AS_NUMBER);
    const problem = `expected a number, got ${describe(value)}.`;
    if (value.form === 'row')
      return this.error(at, `${problem} Give the buffer an index for each of its axes.`, 'ERR_SHAPE');
    const remedy = { function: 'Call it.', 'built-in': 'Call it.', intrinsic: 'Call it.', null: 'Use NaN.' }[
      value.form as string
    ];
    return this.error(at, `${problem} ${remedy ?? 'Use one of its parts.'}`);
  }
}
