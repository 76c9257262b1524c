import { warnIfThrows } from '../errors/warning.js';
import { Block } from '../memory/block.js';
import { queueAfterAllUses } from '../memory/ordering.js';
import type { Handle } from '../native/addon.js';
import { native } from '../native/load.js';
import type { Queue } from '../queue/queue.js';
import type { Queues } from '../queue/queues.js';
import type { DeviceLoss } from './loss.js';

/** What ForeignMemory needs of its runtime. */
interface Host {
  readonly queues: Queues;
  readonly loss: DeviceLoss;
  readonly isClosed: boolean;
  keepOpenUntil<T>(promise: Promise<T>): Promise<T>;
}

/** Something to run on the host once `queue` has finished its work up to `tick`. */
interface DeferredTask {
  readonly queue: Queue;
  readonly tick: number;
  run(): void;
}

/** Tracks a context's memory that isn't from its pool, and releases it after its last queued use. */
export class ForeignMemory {
  readonly #host: Host;
  /** An allocation has one block however often it is adopted, so ordering and overlap checks see every use. */
  readonly #blocks = new Map<string, Block>();
  readonly #unreleased = new Set<() => void>();
  readonly #tasks = new Set<DeferredTask>();

  constructor(host: Host) {
    this.#host = host;
  }

  /** Takes over a native handle, and returns the allocation's block with one reference for the caller. */
  blockOf(memory: Handle): Block {
    const { main } = this.#host.queues;
    const size = native.sizeOf(memory);
    const key = `${native.address(memory)}+${size}`;
    const known = this.#blocks.get(key);
    if (known) {
      native.free(main.handle, memory);
      known.references++;
      return known;
    }
    const block = new Block(memory, size, main);
    this.#blocks.set(key, block);
    block.onUnreferenced = () =>
      this.afterLastUse(block, () => {
        if (block.references > 0 || this.#blocks.get(key) !== block) return;
        // While this task waited, the memory may have been adopted, used and disposed of again.
        if (!block.isIdle()) return void block.onUnreferenced?.();
        this.#blocks.delete(key);
        native.free(main.handle, memory);
      });
    return block;
  }

  /** Returns a function that schedules `release`, at most once. Disposing of the context schedules it too. */
  releaseOnce(block: Block, release: () => void): () => void {
    const schedule = (): void => {
      if (this.#unreleased.delete(schedule)) this.afterLastUse(block, release);
    };
    this.#unreleased.add(schedule);
    return schedule;
  }

  releaseAll(): void {
    for (const schedule of this.#unreleased) schedule();
  }

  /** If the device is lost, `run` is never called: leaking is safer than freeing memory that may be in use. */
  afterLastUse(block: Block, run: () => void): void {
    const host = this.#host;
    if (host.isClosed || host.loss.cause) return;
    try {
      const queue = queueAfterAllUses(block);
      this.#tasks.add({ queue, tick: queue.tick, run });
      if (queue.isIdle()) this.runFinishedTasks();
      else host.keepOpenUntil(queue.drained().then(() => this.runFinishedTasks())).catch(() => {});
    } catch {
      // The device has just been lost. The caller is a dispose(), which must not throw for that.
    }
  }

  /** Runs the tasks whose queued work is known to have ended. */
  runFinishedTasks(): void {
    for (const task of this.#tasks) {
      if (task.queue.completed < task.tick) continue;
      this.#tasks.delete(task);
      warnIfThrows('Releasing foreign memory', task.run);
    }
  }
}
