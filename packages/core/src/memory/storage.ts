import type { Context } from '../context/context.js';
import type { Runtime } from '../context/runtime.js';
import type { Owned, Scope } from '../context/scope.js';
import type { Block } from './block.js';
import { type Collectable, unwatch, watch } from './collector.js';

/** Where a new buffer belongs. */
export interface Home {
  readonly context: Context;
  readonly runtime: Runtime;
}

/** A buffer, as far as its storage cares. */
export interface Tenant {
  isEnded: boolean;
}

/** One tenancy of a block, shared by a buffer and its views. */
export class Storage implements Owned, Collectable {
  isDisposed = false;
  scope: Scope | undefined = undefined;
  youngIndex = -1;
  /** The buffers whose disposal frees it: more than one only after a scope has let several views out. */
  owners: Tenant[] = [];

  constructor(
    /** Held so that a context isn't collected before its buffers. */
    readonly context: Context,
    readonly runtime: Runtime,
    readonly block: Block,
    /** What it counts for in the pool's figures. */
    readonly byteLength: number,
    private readonly onRelease: (() => void) | undefined = undefined,
  ) {
    runtime.pool.count(byteLength);
    runtime.scope?.add(this);
    runtime.recorder?.noteCreated(this);
    watch(this);
  }

  cleanUpWithout(): () => void {
    return releaser(this.runtime, this.block, this.byteLength, this.onRelease);
  }

  end(tenant: Tenant): void {
    tenant.isEnded = true;
    for (const owner of this.owners) if (!owner.isEnded) return;
    this.dispose();
  }

  handOver(survivors: readonly object[]): void {
    const live = (survivors as Tenant[]).filter((tenant) => !tenant.isEnded);
    const owners = this.owners.filter((owner) => live.includes(owner));
    for (const owner of this.owners) owner.isEnded ||= !owners.includes(owner);
    this.owners = owners.length > 0 ? owners : live;
    if (this.owners.length === 0) this.dispose();
  }

  dispose(): void {
    if (this.isDisposed) return;
    this.isDisposed = true;
    this.scope?.remove(this);
    unwatch(this);
    release(this.runtime, this.block, this.byteLength, this.onRelease);
  }
}

function release({ pool }: Runtime, block: Block, byteLength: number, onRelease?: () => void): void {
  onRelease?.();
  pool.count(-byteLength);
  pool.release(block);
}

function releaser(runtime: Runtime, block: Block, byteLength: number, onRelease?: () => void): () => void {
  return () => release(runtime, block, byteLength, onRelease);
}
