import { type Context, createContext } from '@warpdock/core';
import { memoryLimitOf } from '@warpdock/core/extend';
import { Allocations } from './allocations.js';
import { Numbering } from './numbering.js';

const MIB = 1024 * 1024;
/** A card needs much work in flight to be busy. */
const MOST_BYTES = { cuda: 896 * MIB, cpu: 256 * MIB };
const LEAST_BYTES = 32 * MIB;
/** The rest of a context's room is for the caller, who may be computing on one chunk while the next is decoded. */
const SHARE_OF_ROOM = 1 / 8;

export const roomIn = (context: Context): number => memoryLimitOf(context) - context.memory().used;

/** Where one read decodes its batches, and how much memory it may take for them. */
export class Workspace implements Disposable {
  readonly context: Context;
  /** For all the batches that are under way at once. */
  readonly bytes: number;
  #host: Context | undefined;
  readonly #numberings = new Map<string, Numbering>();
  readonly #open = new Set<Allocations>();

  /** It uses the caller's context if that has room beside `resultBytes`, and otherwise host memory. */
  constructor(wanted?: Context, resultBytes = 0, mostBytes = Infinity) {
    const room = wanted ? (roomIn(wanted) - resultBytes) * SHARE_OF_ROOM : 0;
    this.context = wanted && room >= LEAST_BYTES ? wanted : this.#ownHost();
    this.bytes = Math.min(
      MOST_BYTES[this.context.device.kind],
      this.context === wanted ? room : Infinity,
      mostBytes,
    );
  }

  /** For the part of a batch's work that only the CPU does. It is freed with `memory`, and is `memory` if that is on the CPU. */
  onHost(memory: Allocations): Allocations {
    return memory.context.device.kind === 'cpu' ? memory : memory.beside(this.#ownHost());
  }

  /** Memory with a stream of its own, for one batch. Whatever hasn't been given to `close` is freed with the workspace. */
  open(): Allocations {
    const memory = new Allocations(this.context, true);
    this.#open.add(memory);
    return memory;
  }

  close(memory: Allocations): void {
    this.#open.delete(memory);
    memory[Symbol.dispose]();
  }

  /** Readers number a batch's texts just before they give it, so that the codes follow the order of the rows. */
  numberingOf(column: string): Numbering {
    if (!this.#numberings.has(column)) this.#numberings.set(column, new Numbering(this.context));
    return this.#numberings.get(column) as Numbering;
  }

  /** Gives the next batch labels of its own. A caller that needs no common codes then takes no memory for them. */
  forgetLabels(): void {
    for (const numbering of this.#numberings.values()) numbering[Symbol.dispose]();
    this.#numberings.clear();
  }

  [Symbol.dispose](): void {
    this.forgetLabels();
    for (const memory of this.#open) this.close(memory);
    this.#host?.dispose();
  }

  #ownHost(): Context {
    this.#host ??= createContext({ device: 'cpu' });
    return this.#host;
  }
}
