import { WarpdockError } from '../errors/error.js';
import { warnIfThrows } from '../errors/warning.js';
import { describeValue, mismatch } from '../errors/wording.js';
import { RESOURCE, type Resource, resourceOf, Scope } from './scope.js';

/** The buffers, graphs, streams, pinned arrays and other owners that one object holds. */
export interface Ownership {
  /** Takes `part` out of its scope and returns it. From now on it lives as long as the owner. */
  add<T extends Disposable>(part: T): T;
  /** Disposes of every part. The owner's own `[Symbol.dispose]` should call it. */
  dispose(): void;
}

export function checkResource(subject: string, value: unknown): Resource {
  const resource = resourceOf(value);
  if (resource) return resource;
  const expected = 'a buffer, graph, stream, pinned array or registered owner';
  throw mismatch('ERR_ARGUMENT', subject, expected, describeValue(value));
}

export function createOwnership(owner: Disposable, scope: Scope | undefined): Ownership {
  if (typeof owner !== 'object' || typeof owner?.[Symbol.dispose] !== 'function') {
    throw mismatch('ERR_ARGUMENT', 'registerOwner', 'an object with [Symbol.dispose]', describeValue(owner));
  }
  if (resourceOf(owner) || !Object.isExtensible(owner)) {
    const got = resourceOf(owner) ? 'one that scopes already know' : 'a frozen or sealed one';
    throw mismatch(
      'ERR_ARGUMENT',
      'registerOwner',
      'a new object',
      got,
      'Register it once, in its constructor.',
    );
  }
  let isDisposed = false;
  const resource: Resource = {
    scope: undefined,
    dispose() {
      warnIfThrows('Disposing of an owner', () => owner[Symbol.dispose]());
      dispose();
    },
  };
  const parts = new Scope(undefined, resource);

  function add<T extends Disposable>(part: T): T {
    const added = checkResource('ownership add', part);
    if (isDisposed) throw new WarpdockError('ERR_DISPOSED', 'ownership add: the owner has been disposed.');
    for (let outer: Resource | undefined = resource; outer; outer = outer.scope?.owner) {
      if (outer === added)
        throw new WarpdockError('ERR_ARGUMENT', "ownership add: an owner can't own itself.");
    }
    added.scope?.remove(added);
    parts.add(added);
    return part;
  }

  function dispose(): void {
    if (isDisposed) return;
    isDisposed = true;
    resource.scope?.remove(resource);
    parts.close(undefined);
  }

  Object.defineProperty(owner, RESOURCE, { value: resource });
  scope?.add(resource);
  return { add, dispose };
}
