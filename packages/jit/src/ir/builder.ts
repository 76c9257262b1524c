import type { Code, Instruction } from './code.js';
import { instanceOf, type OperationName } from './operations.js';
import { constant, FALSE, type Register, TRUE, type Type } from './registers.js';

const CONVERSIONS = { s32: 'toS32', s64: 'toS64', u64: 'toU64', f32: 'toF32', f64: 'toF64' } as const;

/** Appends instructions to a piece of code. */
export class Builder {
  #code: Code = [];

  emit(instruction: Instruction): void {
    this.#code.push(instruction);
  }

  /** Runs `build`, and puts what it emits in `code`. */
  into<T>(code: Code, build: () => T): T {
    const outer = this.#code;
    this.#code = code;
    const result = build();
    this.#code = outer;
    return result;
  }

  compute(name: OperationName, first: Register, ...rest: Register[]): Register {
    const operation = instanceOf(name, first.type);
    const target = { type: operation.result };
    this.emit({ kind: 'compute', operation, target, operands: [first, ...rest] });
    return target;
  }

  assign(target: Register, source: Register): void {
    this.emit({ kind: 'assign', target, operands: [source] });
  }

  /** An integer wraps, and a float saturates. */
  convert(value: Register, to: Type): Register {
    if (value.type === to) return value;
    if (to === 'pred') return this.compute('notEqual', value, constant(value.type, 0));
    if (value.type === 'pred') return this.select(value, constant(to, 1), constant(to, 0));
    return this.compute(CONVERSIONS[to], value);
  }

  select(condition: Register, yes: Register, no: Register): Register {
    if (condition === TRUE || yes === no) return yes;
    if (condition === FALSE) return no;
    if (yes.type !== 'pred') return this.compute('select', yes, no, condition);
    if (yes === TRUE) return this.or(condition, no);
    return this.or(this.and(condition, yes), this.and(this.not(condition), no));
  }

  and(a: Register, b: Register): Register {
    if (a === FALSE || b === TRUE) return a;
    return a === TRUE || b === FALSE ? b : this.compute('and', a, b);
  }

  or(a: Register, b: Register): Register {
    if (a === TRUE || b === FALSE) return a;
    return a === FALSE || b === TRUE ? b : this.compute('or', a, b);
  }

  /** Whether just one of two conditions holds. */
  differ(a: Register, b: Register): Register {
    if (a === b) return FALSE;
    if (a === FALSE || b === FALSE) return a === FALSE ? b : a;
    return this.compute('xor', a, b);
  }

  not(value: Register): Register {
    if (value === TRUE) return FALSE;
    return value === FALSE ? TRUE : this.compute('xor', value, TRUE);
  }
}
