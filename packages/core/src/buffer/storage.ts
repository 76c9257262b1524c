import type { Context } from '../api/objects.js';
import type { Block } from '../memory/block.js';
import { type Collectable, unwatch, watch } from '../memory/collector.js';
import type { Runtime } from '../runtime/runtime.js';
import type { Resource, Scope } from '../scope/scope.js';

/** A context as users see it, and the state behind it. A new buffer needs both. */
export interface ContextBinding {
  readonly context: Context;
  readonly runtime: Runtime;
}

/** All that a storage needs to know of a buffer. */
interface View {
  isDisposed: boolean;
}

/** The memory that a buffer and its views share: a block, from the buffer's creation until its disposal. */
export class Storage implements ContextBinding, Resource, Collectable {
  isDisposed = false;
  scope: Scope | undefined = undefined;
  collectorEntry: Collectable['collectorEntry'] = -1;
  /** It is freed once all of these are disposed. There are several if a scope returned several views. */
  owners: View[] = [];
  /** Two owners that count as one: disposing of either disposes of both. */
  private paired: readonly View[] | undefined = undefined;
  /** How many storages from `hold` still need the memory. */
  private holds = 0;

  constructor(
    /** Kept so that a context isn't collected before its buffers. */
    readonly context: Context,
    readonly runtime: Runtime,
    readonly block: Block,
    /** What it adds to the pool's count of used bytes. */
    readonly byteLength: number,
    private readonly onRelease: (() => void) | undefined = undefined,
  ) {
    runtime.pool.count(byteLength);
    runtime.scopes.current?.add(this);
    runtime.recorder?.noteCreated(this);
    watch(this);
  }

  createFinalizer(): () => void {
    return release.bind(undefined, this.runtime, this.block, this.byteLength, this.onRelease);
  }

  disposeView(view: View): void {
    view.isDisposed = true;
    if (this.paired?.includes(view)) for (const owner of this.paired) owner.isDisposed = true;
    for (const owner of this.owners) if (!owner.isDisposed) return;
    this.dispose();
  }

  /** From now on `view` owns the memory, and `owner` is only a view of it. */
  handOver(owner: View, view: View): void {
    this.owners = [...this.ownersBeside(owner), view];
    this.paired = undefined;
  }

  /** If `owner` still owns the memory, `view` now stands for it too, in place of any view that did before. */
  pair(owner: View, view: View): void {
    if (!this.owners.includes(owner)) return;
    this.owners = [...this.ownersBeside(owner), owner, view];
    this.paired = [owner, view];
  }

  /**
   * Called with the buffers that outlive a scope. Owners among them keep the memory; if there is none, the views become
   * owners.
   */
  leaveScopeWith(survivors: readonly object[]): void {
    const live = (survivors as View[]).filter((view) => !view.isDisposed);
    const owners = this.owners.filter((owner) => live.includes(owner));
    for (const owner of this.owners) owner.isDisposed ||= !owners.includes(owner);
    this.owners = owners.length > 0 ? owners : live;
    if (this.owners.length === 0) this.dispose();
  }

  dispose(): void {
    if (this.isDisposed) return;
    this.isDisposed = true;
    this.scope?.remove(this);
    unwatch(this);
    this.releaseIfUnused();
  }

  /** Another storage on the same memory, in no scope. The memory lasts until both have been disposed of. */
  hold(): Storage {
    const { context, runtime, block } = this;
    const endHold = (): void => {
      this.holds--;
      this.releaseIfUnused();
    };
    const held = new Storage(context, runtime, block, 0, endHold);
    held.scope?.remove(held);
    block.references++;
    this.holds++;
    return held;
  }

  private ownersBeside(owner: View): View[] {
    return this.owners.filter((other) => other !== owner && !this.paired?.includes(other));
  }

  private releaseIfUnused(): void {
    if (this.isDisposed && this.holds === 0)
      release(this.runtime, this.block, this.byteLength, this.onRelease);
  }
}

function release({ pool }: Runtime, block: Block, byteLength: number, onRelease?: () => void): void {
  onRelease?.();
  pool.count(-byteLength);
  pool.release(block);
}
