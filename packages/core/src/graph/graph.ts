import type { Context } from '../context/context.js';
import type { Runtime } from '../context/runtime.js';
import { OWNED, type Owned, Scope } from '../context/scope.js';
import { checkSynchronousFunction } from '../errors/checks.js';
import { WarpdockError } from '../errors/error.js';
import type { Storage } from '../memory/storage.js';
import { native } from '../native/load.js';
import { queueFromOptions, type StreamOptions } from '../stream/stream.js';
import { assertBorrowedIsLive, Recorder, type Recording } from './recorder.js';

/** Kernel calls recorded once, to be queued again and again at a fraction of their cost. */
export interface Graph<T = unknown> extends Disposable {
  readonly context: Context;
  /** What the captured function returned. Its buffers belong to the graph, and each launch refills them. */
  readonly result: T;
  launch(options?: StreamOptions): void;
  /** Also disposes of the buffers made during the capture. Launches already queued still run. */
  dispose(): void;
}

export function captureGraph<T>(context: Context, runtime: Runtime, fn: () => T): Graph<T> {
  runtime.assertImmediate('capture');
  checkSynchronousFunction('capture', fn, 'Calls after an await would not be recorded.');
  const outerScope = runtime.scope;
  const contents = new Scope(undefined);
  const recorder = new Recorder(runtime);
  let result: T;
  let recording: Recording;
  try {
    runtime.scope = contents;
    runtime.recorder = recorder;
    result = fn();
    runtime.assertUsable('capture');
    recording = recorder.finish();
  } catch (error) {
    contents.close(undefined);
    recorder.abandon();
    throw error;
  } finally {
    runtime.scope = outerScope;
    runtime.recorder = undefined;
  }
  return new GraphHandle(context, result, { runtime, recording }, contents, [...recorder.borrowed]);
}

interface Resources {
  readonly runtime: Runtime;
  readonly recording: Recording;
}

function release({ runtime, recording }: Resources): void {
  if (runtime.isClosed) return;
  if (recording.handle !== 0) native.destroyGraph(recording.handle);
  for (const block of recording.held) runtime.pool.release(block);
}

const forgotten = new FinalizationRegistry(release);

class GraphHandle<T> implements Graph<T>, Owned {
  scope: Scope | undefined;
  readonly #resources: Resources;
  readonly #contents: Scope;
  readonly #borrowed: readonly Storage[];
  #isDisposed = false;

  constructor(
    readonly context: Context,
    readonly result: T,
    resources: Resources,
    contents: Scope,
    borrowed: readonly Storage[],
  ) {
    this.#resources = resources;
    this.#contents = contents;
    this.#borrowed = borrowed;
    resources.runtime.scope?.add(this);
    forgotten.register(this, resources, this);
  }

  get [OWNED](): Owned {
    return this;
  }

  get [Symbol.toStringTag](): string {
    return 'Graph';
  }

  launch(options?: StreamOptions): void {
    const { runtime, recording } = this.#resources;
    runtime.assertImmediate('launch');
    if (this.#isDisposed) {
      throw new WarpdockError('ERR_DISPOSED', 'launch: the graph has been disposed. Capture it again.');
    }
    for (const storage of this.#borrowed) assertBorrowedIsLive('launch', storage);
    const queue = queueFromOptions('launch', runtime, options);
    if (recording.handle === 0) return;
    for (const [block, writes] of recording.accesses) block.before(queue, writes);
    native.launchGraph(queue.handle, recording.handle);
    queue.tick++;
    for (const [block, writes] of recording.accesses) block.after(queue, writes);
  }

  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    this.scope?.remove(this);
    forgotten.unregister(this);
    this.#contents.close(undefined);
    release(this.#resources);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
