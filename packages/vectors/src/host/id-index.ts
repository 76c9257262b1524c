// From ids to slots. A Map holds at most 2^24 entries, and stops the thread for tens of milliseconds when it grows.
import { randomInt } from 'node:crypto';
import type { Texts } from './texts.js';

/** Each of these hash tables grows by itself, so none takes long. */
const TABLES = 1024;
/** Random, so that no fixed set of ids collides. */
const SEED = randomInt(2 ** 31);

function hashOf(id: string): number {
  let hash = SEED;
  for (let index = 0; index < id.length; index++) {
    hash = Math.imul(hash ^ id.charCodeAt(index), 0x5bd1e995);
    hash ^= hash >>> 15;
  }
  return Math.imul(hash, 0x5bd1e995) >>> 0;
}

/** Open addressing. Each entry is two numbers: a hash, and a slot plus 1, which is 0 where there is no entry. */
class Table {
  entries = new Uint32Array(16);
  size = 0;

  homeOf(hash: number): number {
    return (2 * hash) & (this.entries.length - 1);
  }

  after(place: number): number {
    return (place + 2) & (this.entries.length - 1);
  }

  add(hash: number, value: number): void {
    if (3 * ++this.size > this.entries.length) this.#grow();
    this.#place(hash, value);
  }

  /** The entries that follow may have passed over this one, so they are placed again. */
  remove(place: number): void {
    const { entries } = this;
    this.size--;
    entries[place + 1] = 0;
    for (let next = this.after(place); entries[next + 1]; next = this.after(next)) {
      const value = entries[next + 1] as number;
      entries[next + 1] = 0;
      this.#place(entries[next] as number, value);
    }
  }

  #place(hash: number, value: number): void {
    let place = this.homeOf(hash);
    while (this.entries[place + 1]) place = this.after(place);
    this.entries[place] = hash;
    this.entries[place + 1] = value;
  }

  #grow(): void {
    const old = this.entries;
    this.entries = new Uint32Array(2 * old.length);
    for (let place = 0; place < old.length; place += 2)
      if (old[place + 1]) this.#place(old[place] as number, old[place + 1] as number);
  }
}

export class IdIndex {
  readonly #tables = new Map<number, Table>();

  /** The ids themselves are only in `texts`. */
  constructor(readonly texts: Texts) {}

  get(id: string): number | undefined {
    const hash = hashOf(id);
    const table = this.#tableOf(hash);
    const value = table.entries[this.#find(table, hash, id) + 1];
    return value ? value - 1 : undefined;
  }

  /** Moves an id to a slot, or removes it. Returns the slot that it had. */
  set(id: string, slot: number | undefined): number | undefined {
    const hash = hashOf(id);
    const table = this.#tableOf(hash);
    const place = this.#find(table, hash, id);
    const value = table.entries[place + 1];
    if (value) table.remove(place);
    if (slot !== undefined) table.add(hash, slot + 1);
    return value ? value - 1 : undefined;
  }

  /** By the high bits, since the low ones choose the place within a table. */
  #tableOf(hash: number): Table {
    const number = Math.floor((hash / 2 ** 32) * TABLES);
    if (!this.#tables.has(number)) this.#tables.set(number, new Table());
    return this.#tables.get(number) as Table;
  }

  /** The id's place, or an empty one. */
  #find(table: Table, hash: number, id: string): number {
    for (let place = table.homeOf(hash); ; place = table.after(place)) {
      const value = table.entries[place + 1];
      if (!value || (table.entries[place] === hash && this.texts.idAt(value - 1) === id)) return place;
    }
  }
}
