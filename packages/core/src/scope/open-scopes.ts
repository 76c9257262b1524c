import { AsyncLocalStorage } from 'node:async_hooks';
import { Scope } from './scope.js';

/** A context's open scopes. It knows which of them a new resource joins. */
export class OpenScopes {
  /** The innermost synchronous scope. It is always inside the current asynchronous one, if there is one. */
  #synchronous: Scope | undefined = undefined;
  /**
   * While it is enabled it slows down every promise in the process, so it is disabled whenever no asynchronous
   * scope is open. It is reused, because each instance leaves a key behind on the timers and sockets that it meets.
   */
  #asynchronous: AsyncLocalStorage<Scope> | undefined = undefined;
  #asynchronousCount = 0;

  get current(): Scope | undefined {
    return this.#synchronous ?? this.#asynchronous?.getStore()?.nearestOpen;
  }

  run<T>(fn: () => T): T {
    const scope = new Scope(this.current);
    let result: T | undefined;
    try {
      result = this.within(scope, fn);
      return result;
    } finally {
      scope.close(result);
    }
  }

  async runAsync<T>(fn: () => T): Promise<Awaited<T>> {
    const scope = new Scope(this.current);
    this.#asynchronous ??= new AsyncLocalStorage();
    const storage = this.#asynchronous;
    this.#asynchronousCount++;
    let result: Awaited<T> | undefined;
    try {
      result = await this.within(undefined, () => storage.run(scope, fn));
      return result;
    } finally {
      if (--this.#asynchronousCount === 0) storage.disable();
      scope.close(result);
    }
  }

  /** Runs `fn` with `scope` as the synchronous scope, and leaves that scope open. */
  within<T>(scope: Scope | undefined, fn: () => T): T {
    const outer = this.#synchronous;
    this.#synchronous = scope;
    try {
      return fn();
    } finally {
      this.#synchronous = outer;
    }
  }
}
