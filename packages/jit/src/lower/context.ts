// The state of one pass over a function.
import type { ErrorCode, WarpdockError } from '@warpdock/core';
import type { Node } from 'acorn';
import { Builder } from '../ir/builder.js';
import type { Block } from '../ir/code.js';
import { Host } from '../numbers/host.js';
import { FLOAT } from '../numbers/kinds.js';
import { ABSENT, type Scalar, type Settings, scalar } from '../numbers/scalar.js';
import { LIMITS } from '../source/limits.js';
import { errorAt, type ParsedFunction, tooDeep } from '../source/source.js';
import type { Uses } from '../source/uses.js';
import { Flow } from './flow.js';
import { type Pass, Slot } from './slot.js';
import { type Closure, describe, type Scope, type Value } from './values.js';

/** A function as it was given to `elementwise` or `grid`. */
export interface Definition {
  readonly root: ParsedFunction;
  /** The function's own name, so that a call of itself is reported as recursion. */
  readonly name: string | undefined;
  readonly uses: Uses;
  /** Each helper is parsed once. */
  readonly helpers: Map<unknown, ParsedFunction>;
}

/** What all passes share. */
export interface Compilation {
  readonly settings: Settings;
  readonly definition: Definition;
  readonly slots: Map<string, Slot>;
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
  readonly labels: readonly string[];
  readonly end: Block;
  /** Only a loop has one. */
  readonly next: Block | undefined;
  isBroken: boolean;
  isContinued: boolean;
}

/** One call of a function. */
export interface Frame extends ParsedFunction {
  readonly caller: Frame | undefined;
  /** Tells this call from others of the same function, and is the same in every pass. */
  readonly path: string;
  readonly targets: Target[];
  readonly body: Block;
  /** The scope of its parameters. */
  readonly scope: Scope | undefined;
  returnsEarly: boolean;
  returnsValue: boolean;
}

export class Context implements Pass {
  readonly builder = new Builder();
  readonly flow = new Flow();
  readonly host = new Host();
  readonly settings: Settings;
  isStale = false;
  /** An expression has been a bigint. */
  hasMetBigint = false;
  /** The operands of each comparison. */
  readonly compared: [Value, Value][] = [];
  frame: Frame | undefined;
  /** How many expressions and statements this pass has compiled. */
  size = 0;
  #depth = 0;

  constructor(readonly compilation: Compilation) {
    this.settings = compilation.settings;
  }

  error(node: Node, message: string, code?: ErrorCode): WarpdockError {
    return errorAt((this.frame ?? this.compilation.definition.root).source, node.start, message, code);
  }

  /** Counts a node against the limits. `leave` must follow. */
  enter(node: Node): void {
    if (++this.#depth > LIMITS.nesting) throw this.error(node, tooDeep());
    if (++this.size <= LIMITS.size) return;
    const message = `with its helpers written out, the function has more than ${LIMITS.size} expressions and statements.`;
    throw this.error(node, `${message} Use a loop for what repeats, or split it into several kernels.`);
  }

  leave(): void {
    this.#depth--;
  }

  keyOf({ start, end }: Node): string {
    return `${this.frame?.path ?? ''}/${start}-${end}`;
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
    const problem = `expected a number, got ${describe(value)}.`;
    if (value.form === 'row')
      return this.error(at, `${problem} Give the buffer an index for each of its axes.`, 'ERR_SHAPE');
    const remedy = { function: 'Call it.', 'built-in': 'Call it.', null: 'Use NaN.' }[value.form as string];
    return this.error(at, `${problem} ${remedy ?? 'Use one of its parts.'}`);
  }
}
