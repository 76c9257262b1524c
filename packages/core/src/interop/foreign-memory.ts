import type { Runtime } from '../context/runtime.js';
import { Block } from '../memory/block.js';
import type { Handle } from '../native/addon.js';
import { native } from '../native/load.js';
import type { Queue } from '../stream/queue.js';

interface Errand {
  readonly queue: Queue;
  readonly tick: number;
  run(): void;
}

/** A context's memory that isn't from its pool, and what must be done once such memory falls out of use. */
export class ForeignMemory {
  readonly #runtime: Runtime;
  /** One block for each allocation, however often it is adopted, so that ordering and overlap see it whole. */
  readonly #blocks = new Map<string, Block>();
  readonly #unreleased = new Set<() => void>();
  readonly #errands = new Set<Errand>();

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  /** Takes over a native handle, and returns the allocation's block with a hold for the caller. */
  blockOf(memory: Handle): Block {
    const { main } = this.#runtime.queues;
    const size = native.sizeOf(memory);
    const key = `${native.address(memory)}+${size}`;
    const known = this.#blocks.get(key);
    if (known) {
      native.free(main.handle, memory);
      known.holds++;
      return known;
    }
    const block = new Block(memory, size, main);
    this.#blocks.set(key, block);
    block.whenUnheld = () =>
      this.afterLastUse(block, () => {
        if (block.holds > 0 || this.#blocks.get(key) !== block) return;
        // It may have been adopted, used and let go again in the meantime.
        if (!block.isAtRest()) return void block.whenUnheld?.();
        this.#blocks.delete(key);
        native.free(main.handle, memory);
      });
    return block;
  }

  /** Returns the function that schedules `release`. Disposing of the context schedules it too. */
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

  /** On a lost device it never runs: a leak beats a dangling pointer. */
  afterLastUse(block: Block, run: () => void): void {
    const runtime = this.#runtime;
    if (runtime.isClosed || runtime.loss.cause) return;
    const queue = block.home;
    try {
      block.use(queue, true, () => {});
      this.#errands.add({ queue, tick: queue.tick, run });
      if (queue.isIdle()) this.runDueErrands();
      else runtime.keepOpenUntil(queue.drained().then(() => this.runDueErrands())).catch(() => {});
    } catch {
      // The device has just been lost, which dispose() doesn't report.
    }
  }

  runDueErrands(): void {
    for (const errand of this.#errands) {
      if (errand.queue.completed < errand.tick) continue;
      this.#errands.delete(errand);
      try {
        errand.run();
      } catch (error) {
        process.emitWarning(
          `Releasing foreign memory failed: ${(error as Error)?.message ?? error}`,
          'WarpdockWarning',
        );
      }
    }
  }
}
