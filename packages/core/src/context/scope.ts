import { isPlainObject } from '../errors/checks.js';

/** The key under which a user's object names what a scope would dispose of. */
export const OWNED = Symbol('owned');

export interface Owned {
  scope: Scope | undefined;
  dispose(): void;
  /** Told which of the user's objects outlive its scope. */
  handOver?(survivors: readonly object[]): void;
}

export function ownedBehind(value: unknown): Owned | undefined {
  return typeof value === 'object' && value !== null ? Reflect.get(value, OWNED) : undefined;
}

export class Scope {
  readonly #members = new Set<Owned>();
  readonly #kept: object[] = [];

  constructor(readonly parent: Scope | undefined) {}

  add(owned: Owned): void {
    owned.scope = this;
    this.#members.add(owned);
  }

  remove(owned: Owned): void {
    owned.scope = undefined;
    this.#members.delete(owned);
  }

  keep(value: object): void {
    this.#kept.push(value);
  }

  /** What `result` holds moves to the parent scope, what was kept leaves all scopes, and the rest goes. */
  close(result: unknown): void {
    if (this.#members.size === 0) return;
    const kept = new Set(this.#kept.map(ownedBehind));
    for (const [owned, survivors] of this.#findMembers([this.#kept, result])) {
      this.remove(owned);
      if (!kept.has(owned)) this.parent?.add(owned);
      owned.handOver?.(survivors);
    }
    for (const owned of this.#members) owned.dispose();
  }

  #findMembers(root: unknown[]): Map<Owned, object[]> {
    const found = new Map<Owned, object[]>();
    // A Set's iterator reaches what is added on the way, and never visits anything twice.
    const objects = new Set<object>([root]);
    for (const value of objects) {
      const owned = ownedBehind(value);
      if (owned?.scope === this) {
        if (!found.get(owned)?.push(value)) found.set(owned, [value]);
      } else if (Array.isArray(value) || isPlainObject(value)) {
        for (const child of Object.values(value)) if (typeof child === 'object' && child) objects.add(child);
      }
    }
    return found;
  }
}
