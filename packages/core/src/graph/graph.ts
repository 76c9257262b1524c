import type { Context, Graph, StreamOptions } from '../api/objects.js';
import { checkSynchronousFunction } from '../errors/checks.js';
import { WarpdockError } from '../errors/error.js';
import { enqueue } from '../memory/ordering.js';
import { native } from '../native/load.js';
import { assertBorrowedIsLive, type RecordedStorage, Recorder, type Recording } from '../runtime/recorder.js';
import type { Runtime } from '../runtime/runtime.js';
import { RESOURCE, type Resource, Scope } from '../scope/scope.js';
import { queueFromOptions } from '../stream/stream.js';

export function captureGraph<T>(context: Context, runtime: Runtime, fn: () => T): Graph<T> {
  runtime.assertImmediate('capture');
  checkSynchronousFunction('capture', fn, 'Calls after an await would not be recorded.');
  const outerScope = runtime.scope;
  const contents = new Scope(undefined);
  const recorder = new Recorder(runtime.pool);
  let result: T;
  let recording: Recording;
  try {
    runtime.scope = contents;
    runtime.recorder = recorder;
    result = fn();
    runtime.assertUsable('capture');
    recording = recorder.finish(runtime.session, runtime.queues.main);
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
  for (const block of recording.blocks) runtime.pool.release(block);
}

const forgotten = new FinalizationRegistry(release);

class GraphHandle<T> implements Graph<T>, Resource {
  scope: Scope | undefined;
  readonly #resources: Resources;
  readonly #contents: Scope;
  readonly #borrowed: readonly RecordedStorage[];
  #isDisposed = false;

  constructor(
    readonly context: Context,
    readonly result: T,
    resources: Resources,
    contents: Scope,
    borrowed: readonly RecordedStorage[],
  ) {
    this.#resources = resources;
    this.#contents = contents;
    this.#borrowed = borrowed;
    resources.runtime.scope?.add(this);
    forgotten.register(this, resources, this);
  }

  get [RESOURCE](): Resource {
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
    enqueue(queue, recording.accesses, () => native.launchGraph(queue.handle, recording.handle));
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
