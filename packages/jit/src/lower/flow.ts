// What each variable is known to hold at the point being compiled. After an assignment, reads use the assigned value
// directly, which keeps its exact bounds. They go back to the variable's slot once another path that assigns to it
// joins.
import { greater, lesser } from '../numbers/kinds.js';
import type { Bound } from '../numbers/scalar.js';
import type { Slot } from './slot.js';
import type { Value } from './values.js';

export class Flow {
  #known = new Map<Slot, Value>();
  #assigned = new Set<Slot>();

  valueOf(slot: Slot): Value | undefined {
    return this.#known.get(slot);
  }

  noteLoad(slot: Slot, value: Value): void {
    this.#known.set(slot, value);
  }

  noteAssignment(slot: Slot, value: Value): void {
    this.#known.set(slot, value);
    this.#assigned.add(slot);
  }

  /**
   * Compiles code that may be skipped or left early, so nothing that it learns holds afterwards. The variables
   * that it assigns to go in `assigned`, to be forgotten once all its alternatives are compiled too.
   */
  branch<T>(assigned: Set<Slot>, compile: () => T): T {
    const [known, outer] = [this.#known, this.#assigned];
    [this.#known, this.#assigned] = [new Map(known), assigned];
    const result = compile();
    [this.#known, this.#assigned] = [known, outer];
    for (const slot of assigned) outer.add(slot);
    return result;
  }

  /** The same, for code with no alternative. */
  region<T>(compile: () => T): T {
    const assigned = new Set<Slot>();
    const result = this.branch(assigned, compile);
    this.forget(assigned);
    return result;
  }

  forget(slots: Iterable<Slot>): void {
    for (const slot of slots) this.#known.delete(slot);
  }

  /** Takes in what a condition has proved. This is what keeps a loop's counter in 32 bits. */
  assume(bounds: readonly Bound[] = []): void {
    if (bounds.length === 0) return;
    for (const [slot, value] of this.#known) {
      if (value.form !== 'scalar' || value.kind.name !== 'integer') continue;
      let { kind } = value;
      for (const [register, { least, greatest }] of bounds) {
        if (register !== value.register) continue;
        const lowest = greater(kind.least, least);
        kind = { ...kind, least: lowest, greatest: greater(lowest, lesser(kind.greatest, greatest)) };
      }
      if (kind !== value.kind) this.#known.set(slot, { ...value, kind });
    }
  }
}
