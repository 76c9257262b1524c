import { isPlainObject } from '../errors/checks.js';

/** The key under which an object that users hold names the resource behind it. */
export const RESOURCE = Symbol('resource');

/** The key under which an object that is neither plain nor an array lists the buffers in it. */
export const CONTENTS = Symbol('contents');

/** Something that a scope disposes of: a storage, a graph, a stream, a pinned array or an owner of those. */
export interface Resource {
  scope: Scope | undefined;
  dispose(): void;
  /** Called when it outlives its scope, with the objects by which the user can still reach it. */
  leaveScopeWith?(survivors: readonly object[]): void;
}

export function resourceOf(value: unknown): Resource | undefined {
  return typeof value === 'object' && value !== null ? Reflect.get(value, RESOURCE) : undefined;
}

/** Resources that are disposed of together. */
export class Scope {
  #parent: Scope | undefined;
  #isClosed = false;
  readonly #members = new Set<Resource>();
  /** The members that were passed to `keep`, each with the objects that were passed. */
  #kept: Map<Resource, Set<object>> | undefined = undefined;

  /** `owner` is given for a scope that holds the parts of another resource, and closes with it. */
  constructor(
    parent: Scope | undefined,
    readonly owner: Resource | undefined = undefined,
  ) {
    this.#parent = parent;
  }

  /** This scope, or the nearest one around it that is still open. Asynchronous work can outlive its scope. */
  get nearestOpen(): Scope | undefined {
    return this.#isClosed ? this.#parent?.nearestOpen : this;
  }

  add(resource: Resource): void {
    resource.scope = this;
    this.#members.add(resource);
  }

  remove(resource: Resource): void {
    resource.scope = undefined;
    this.#members.delete(resource);
    this.#kept?.delete(resource);
  }

  keep(resource: Resource, value: object): void {
    this.#kept ??= new Map();
    this.#kept.set(resource, (this.#kept.get(resource) ?? new Set<object>()).add(value));
  }

  /** Moves what `result` holds to the parent, releases what was kept from all scopes, and disposes of the rest. */
  close(result: unknown): void {
    this.#isClosed = true;
    this.#parent = this.#parent?.nearestOpen;
    if (this.#members.size === 0) return;
    if (this.#kept || typeof result === 'object') this.#spare(result);
    for (const resource of this.#members) resource.dispose();
  }

  #spare(result: unknown): void {
    const roots = [result];
    for (const values of this.#kept?.values() ?? []) roots.push([...values]);
    const reachable = findResources(roots);
    for (const [resource, survivors] of reachable) {
      const { scope } = resource;
      if (!scope || !this.#wouldDispose(scope, reachable)) continue;
      const isKept = scope.#kept?.has(resource);
      scope.remove(resource);
      if (!isKept) this.#parent?.add(resource);
      resource.leaveScopeWith?.(survivors);
    }
  }

  /** Whether `scope` is this scope, or holds the parts of an owner in this scope that is neither returned nor kept. */
  #wouldDispose(scope: Scope, reachable: ReadonlyMap<Resource, unknown>): boolean {
    if (scope === this) return true;
    const { owner } = scope;
    return owner?.scope !== undefined && !reachable.has(owner) && this.#wouldDispose(owner.scope, reachable);
  }
}

/** Looks through arrays, plain objects and `CONTENTS`, and gives each resource with the objects that stand for it. */
function findResources(roots: unknown[]): Map<Resource, object[]> {
  const found = new Map<Resource, object[]>();
  // A Set's iterator also reaches what is added on the way, and never visits anything twice.
  const objects = new Set<object>([roots]);
  for (const value of objects) {
    const resource = resourceOf(value);
    if (resource && !found.get(resource)?.push(value)) found.set(resource, [value]);
    if (Array.isArray(value) || isPlainObject(value)) {
      for (const child of Object.values(value)) if (typeof child === 'object' && child) objects.add(child);
    } else if (CONTENTS in value) objects.add(value[CONTENTS] as object);
  }
  return found;
}
