// The values that each slot has at one path, on the device. It is a cache, which is made from the metadata as needed.
import type { BufferOf } from '@warpdock/core';
import type { LiveSlots } from '../device/live-slots.js';
import { type Memory, writeRows } from '../device/memory.js';
import type { Texts } from '../host/texts.js';
import { Pace } from '../schedule/pace.js';
import { termsAt } from './terms.js';

/** Rows with the same short list of terms share it, up to this many lists. */
const MAX_SHARED = 4096;
const MAX_SHARED_LENGTH = 128;
/** Below this, a column is too small to be worth making again. */
const MIN_WASTE = 1024;

export class Column {
  starts: BufferOf<'uint32'>;
  terms: BufferOf<'uint16'>;
  #termsUsed = 0;
  readonly #shared = new Map<string, number>();
  /** The slots from here on have never been read. */
  #end = 0;
  /** The earlier slots that have had a new record since. */
  readonly #changed: number[] = [];
  /** How many lists of terms have been replaced, and may still take up room. */
  #waste = 0;
  #updating: Promise<void> | undefined;

  constructor(
    readonly path: string,
    readonly memory: Memory,
    readonly live: LiveSlots,
    readonly texts: Texts,
  ) {
    this.starts = memory.empty('uint32', 0);
    this.terms = memory.empty('uint16', 0);
  }

  get isUpdating(): boolean {
    return this.#updating !== undefined;
  }

  /** How many slots `update` has to read. */
  get backlog(): number {
    return this.#changed.length + Math.max(0, this.live.end - this.#end);
  }

  noteChange(slot: number): void {
    if (slot >= this.#end) return;
    this.#changed.push(slot);
    if (this.#changed.length + this.#waste > Math.max(this.#end, MIN_WASTE)) this.#startAgain();
  }

  /** Records may be written meanwhile. */
  async update(): Promise<void> {
    while (this.backlog > 0) {
      this.#updating ??= this.#readAll().finally(() => {
        this.#updating = undefined;
      });
      await this.#updating;
    }
  }

  dispose(): void {
    this.starts.dispose();
    this.terms.dispose();
  }

  #startAgain(): void {
    this.#shared.clear();
    this.#changed.length = this.#termsUsed = this.#end = this.#waste = 0;
  }

  async #readAll(): Promise<void> {
    try {
      for (const pace = new Pace(); this.backlog > 0; ) {
        if (pace.isDue) await pace.pause();
        this.#readSome(pace);
      }
    } catch (error) {
      this.#startAgain();
      throw error;
    }
  }

  #readSome(pace: Pace): void {
    const [slots, starts]: [number[], number[]] = [[], []];
    let added = '';
    while (this.backlog > 0 && (slots.length === 0 || !pace.isDue)) {
      const changed = this.#changed.pop();
      const slot = changed ?? this.#end++;
      if (!this.live.has(slot)) continue;
      let list = '';
      for (const term of termsAt(this.texts.metadataAt(slot), this.path))
        list += String.fromCharCode(term.length) + term;
      let start = this.#shared.get(list);
      if (start === undefined) {
        start = this.#termsUsed + added.length;
        added += `${list}\0`;
        if (changed !== undefined) this.#waste++;
        if (this.#shared.size < MAX_SHARED && list.length <= MAX_SHARED_LENGTH) this.#shared.set(list, start);
      }
      slots.push(slot);
      starts.push(start);
    }
    this.#upload(Int32Array.from(slots), Uint32Array.from(starts), added);
  }

  #upload(slots: Int32Array, starts: Uint32Array, added: string): void {
    const { memory } = this;
    const units = new Uint16Array(added.length);
    Buffer.from(units.buffer).write(added, 'utf16le');
    this.starts = memory.atLeast(this.starts, this.live.end);
    this.terms = memory.atLeast(this.terms, this.#termsUsed + units.length);
    this.terms.subarray(this.#termsUsed, this.#termsUsed + units.length).write(units);
    this.#termsUsed += units.length;
    using rows = memory.ctx.from(starts);
    writeRows(this.starts, 0, slots, rows);
  }
}
