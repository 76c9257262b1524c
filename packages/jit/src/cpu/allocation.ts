// Gives each of a program's registers a row of the interpreter's memory. Reusing rows keeps them in the cache.
import type { Code } from '../ir/code.js';
import { bitsOf, type Register, SIZES } from '../ir/registers.js';

export class Rows {
  count = 0;
  /** By size and bits, so that equal constants share a row. */
  readonly constants = new Map<string, { row: number; register: Register }>();
  readonly #rows = new Map<Register, number>();
  readonly #free: number[] = [];

  /** A register that `allocate` hasn't seen gets a row for good. */
  of(register: Register): number {
    if (register.constant !== undefined) {
      const key = `${SIZES[register.type]} ${bitsOf(register)}`;
      const entry = this.constants.get(key) ?? { row: this.count++, register };
      this.constants.set(key, entry);
      return entry.row;
    }
    if (!this.#rows.has(register)) this.#rows.set(register, this.count++);
    return this.#rows.get(register) as number;
  }

  /**
   * For the registers that only this code uses. A result shares no row with the operands of its instruction or of the one
   * before, since the interpreter may run an operation and an assignment as one.
   */
  allocate(code: Code): void {
    const events = [...lifetimesOf(code)]
      .filter(([register]) => register.constant === undefined && !this.#rows.has(register))
      .flatMap(([register, { first, last }]) => [
        { register, time: first, isStart: true },
        { register, time: last + 1.5, isStart: false },
      ]);
    for (const { register, isStart } of events.sort((a, b) => a.time - b.time)) {
      if (isStart) this.#rows.set(register, this.#free.pop() ?? this.count++);
      else this.#free.push(this.of(register));
    }
  }
}

interface Span {
  first: number;
  last: number;
}

function lifetimesOf(code: Code): Map<Register, Span> {
  const lifetimes = new Map<Register, Span>();
  /** Inner ones come first. */
  const loops: Span[] = [];
  let time = 0;
  const note = (register: Register): void => {
    lifetimes.set(register, { first: lifetimes.get(register)?.first ?? time, last: time });
  };
  const walk = (part: Code): void => {
    for (const instruction of part) {
      const first = ++time;
      if ('operands' in instruction) {
        if ('target' in instruction) note(instruction.target);
        for (const register of instruction.operands) note(register);
      } else if (instruction.kind === 'if') {
        note(instruction.condition);
        walk(instruction.yes);
        walk(instruction.no);
      } else if ('body' in instruction) {
        walk(instruction.body);
        if (instruction.kind === 'loop') loops.push({ first, last: ++time });
      }
    }
  };
  walk(code);
  // A value that enters a loop is needed in every round. One that leaves it must outlast the rounds that other
  // lanes still have to run.
  for (const loop of loops) {
    const isInside = (moment: number): boolean => moment > loop.first && moment < loop.last;
    for (const span of lifetimes.values()) {
      if (isInside(span.first) === isInside(span.last)) continue;
      span.first = Math.min(span.first, loop.first);
      span.last = Math.max(span.last, loop.last);
    }
  }
  return lifetimes;
}
