// Which slots hold a record. The host has the truth, and the device's copy is brought up to date for a search.
import type { BufferOf } from '@warpdock/core';
import type { Pace } from '../schedule/pace.js';
import type { Memory } from './memory.js';

const PAGE_SLOTS = 2 ** 18;

export class LiveSlots {
  size = 0;
  /** One past the last live slot. */
  end = 0;
  #flags = Buffer.alloc(0);
  #copy: BufferOf<'bool'>;
  readonly #changedPages = new Set<number>();

  constructor(readonly memory: Memory) {
    this.#copy = memory.empty('bool', 0);
  }

  has(slot: number): boolean {
    return this.#flags[slot] === 1;
  }

  /** The first live slot from `slot` on, or -1. */
  firstFrom(slot: number): number {
    return this.#flags.indexOf(1, slot);
  }

  /** The lowest free slots, in order. They stay free until `set` is called. */
  async findFree(count: number, pace: Pace): Promise<Int32Array> {
    const slots = new Int32Array(count);
    let [holes, slot] = [this.end - this.size, -1];
    await pace.repeat(count, (index) => {
      slot = holes-- > 0 ? this.#flags.indexOf(0, slot + 1) : Math.max(slot + 1, this.end);
      slots[index] = slot;
    });
    return slots;
  }

  /** Makes room for the slots below `end`, so that `set` can't fail. */
  reserve(end: number): void {
    this.#copy = this.memory.atLeast(this.#copy, end);
    if (this.#flags.length < this.#copy.length) this.#flags = Buffer.concat([this.#flags], this.#copy.length);
  }

  /** Call it only if the slot's state changes, because it also counts the live slots. */
  set(slot: number, isLive: boolean): void {
    this.#flags[slot] = Number(isLive);
    this.size += isLive ? 1 : -1;
    this.#changedPages.add(Math.floor(slot / PAGE_SLOTS));
    if (isLive) this.end = Math.max(this.end, slot + 1);
    else if (slot === this.end - 1) this.end = this.#flags.lastIndexOf(1, slot) + 1;
  }

  async upload(pace: Pace): Promise<void> {
    for (const page of this.#changedPages) {
      if (pace.isDue) await pace.pause();
      const flags = this.#flags.subarray(page * PAGE_SLOTS, (page + 1) * PAGE_SLOTS);
      this.#copy.subarray(page * PAGE_SLOTS, page * PAGE_SLOTS + flags.length).write(flags);
      this.#changedPages.delete(page);
    }
  }

  /** As of the last `upload`. */
  get mask(): BufferOf<'bool'> {
    return this.#copy.subarray(0, this.end);
  }
}
