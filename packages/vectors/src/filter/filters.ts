// Turns filters into masks on the device, and keeps the columns of the keys that were used last.
import type { BufferOf } from '@warpdock/core';
import type { LiveSlots } from '../device/live-slots.js';
import type { Memory } from '../device/memory.js';
import type { Texts } from '../host/texts.js';
import { Serial } from '../schedule/serial.js';
import { Column } from './column.js';
import type { CompiledFilter, PackedTest } from './compile.js';
import { inRanges, type Mask, without } from './kernels.js';
import { type Condition, LIMITS } from './parse.js';

/** A search reads at most this many slots' metadata while it holds the lock. More would keep other searches waiting. */
const MAX_BACKLOG_UNDER_LOCK = 2048;

export class Filters {
  /** The least recently used comes first. */
  readonly #columns = new Map<string, Column>();
  readonly #preparing = new Serial();
  #inUse: readonly string[] = [];

  constructor(
    readonly memory: Memory,
    readonly live: LiveSlots,
    readonly texts: Texts,
  ) {}

  noteChange(slot: number): void {
    for (const column of this.#columns.values()) column.noteChange(slot);
  }

  isNearlyReady(paths: readonly string[]): boolean {
    return paths.every(
      (path) => (this.#columns.get(path)?.backlog ?? this.live.end) <= MAX_BACKLOG_UNDER_LOCK,
    );
  }

  /** Does the long part of `update` beforehand, while other searches and writes go on. */
  prepare(paths: readonly string[]): Promise<void> {
    return this.#preparing.run(async () => {
      for (const path of paths) await this.#columnOf(path).update();
    });
  }

  /** Makes these columns current, and keeps them until the next call. Nothing may be written meanwhile. */
  async update(paths: readonly string[]): Promise<void> {
    this.#inUse = paths;
    for (const path of paths) await this.#columnOf(path).update();
  }

  /** The rows of `among` that each filter allows, by the filter's text. Call it in a scope, after `update`. */
  masksOf(filters: readonly CompiledFilter[], among: Mask): Map<string, Mask> {
    const masks = new Map<string, Mask>();
    if (filters.length === 0) return masks;
    const distinct = [...new Map(filters.map((filter) => [filter.text, filter])).values()];
    // One upload serves them all, since each costs about as much as a kernel call.
    const bytes = Buffer.concat(distinct.map(({ bounds }) => bounds));
    using uploaded = among.context.fromBytes(bytes, 'int32', [bytes.length / 4]);
    let offset = 0;
    for (const { text, condition, bounds } of distinct) {
      masks.set(text, this.#maskOf(condition, among, uploaded, offset));
      offset += bounds.length / 4;
    }
    return masks;
  }

  /** The filter's own bounds start at `offset`. */
  #maskOf(condition: Condition<PackedTest>, among: Mask, bounds: BufferOf<'int32'>, offset: number): Mask {
    if ('path' in condition) {
      const { path, begin, end, count } = condition;
      const { starts, terms } = this.#columns.get(path) as Column;
      return inRanges(among, starts, terms, bounds.subarray(offset + begin, offset + end), count);
    }
    if ('not' in condition)
      return among.context.scope(() => without(among, this.#maskOf(condition.not, among, bounds, offset)));
    let mask = among;
    for (const part of condition.all) {
      const narrower = this.#maskOf(part, mask, bounds, offset);
      if (mask !== among && mask !== narrower) mask.dispose();
      mask = narrower;
    }
    return mask;
  }

  #columnOf(path: string): Column {
    const column = this.#columns.get(path) ?? new Column(path, this.memory, this.live, this.texts);
    this.#columns.delete(path);
    for (const [other, old] of this.#columns) {
      if (this.#columns.size < LIMITS.keys) break;
      if (old.isUpdating || this.#inUse.includes(other)) continue;
      old.dispose();
      this.#columns.delete(other);
    }
    this.#columns.set(path, column);
    return column;
  }
}
