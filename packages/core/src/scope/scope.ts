import { isPlainObject } from '../errors/checks.js';

/** The key under which a user's object names what a scope would dispose of. */
export const RESOURCE = Symbol('resource');

export interface Resource {
  scope: Scope | undefined;
  dispose(): void;
  /** Told which of the user's objects outlive its scope. */
  leaveScopeWith?(survivors: readonly object[]): void;
}

export function resourceOf(value: unknown): Resource | undefined {
  return typeof value === 'object' && value !== null ? Reflect.get(value, RESOURCE) : undefined;
}

export class Scope {
  readonly #members = new Set<Resource>();
  readonly #kept: object[] = [];

  constructor(readonly parent: Scope | undefined) {}

  add(resource: Resource): void {
    resource.scope = this;
    this.#members.add(resource);
  }

  remove(resource: Resource): void {
    resource.scope = undefined;
    this.#members.delete(resource);
  }

  keep(value: object): void {
    this.#kept.push(value);
  }

  /** What `result` holds moves to the parent scope, what was kept leaves all scopes, and the rest goes. */
  close(result: unknown): void {
    if (this.#members.size === 0) return;
    const kept = new Set(this.#kept.map(resourceOf));
    for (const [resource, survivors] of this.#findMembers([this.#kept, result])) {
      this.remove(resource);
      if (!kept.has(resource)) this.parent?.add(resource);
      resource.leaveScopeWith?.(survivors);
    }
    for (const resource of this.#members) resource.dispose();
  }

  #findMembers(root: unknown[]): Map<Resource, object[]> {
    const found = new Map<Resource, object[]>();
    // A Set's iterator reaches what is added on the way, and never visits anything twice.
    const objects = new Set<object>([root]);
    for (const value of objects) {
      const resource = resourceOf(value);
      if (resource?.scope === this) {
        if (!found.get(resource)?.push(value)) found.set(resource, [value]);
      } else if (Array.isArray(value) || isPlainObject(value)) {
        for (const child of Object.values(value)) if (typeof child === 'object' && child) objects.add(child);
      }
    }
    return found;
  }
}
