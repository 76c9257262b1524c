// The log of recent changes, from which a reader in another process learns what to read again.
import type Database from 'libsql';
import { type Connection, firstRow } from './connect.js';
import type { Moment } from './moment.js';

/** What leads from one moment to a later one, if the removals come first. */
export interface Difference {
  /** The ids that were deleted. Some may have been written again since. */
  readonly removed: string[];
  /** The keys of the records that were written and are still there, in order. */
  readonly written: Float64Array;
}

/** A reader that is further behind than this reads the whole store again, which is then little slower. */
const changesKept = (size: number): number => Math.max(2 ** 16, Math.ceil(size / 4));

export class ChangeLog {
  readonly #statements: Record<'written' | 'removed' | 'trim' | 'from' | 'present', Database.Statement>;

  constructor(connection: Connection) {
    this.#statements = {
      written: connection.prepare("INSERT INTO changes VALUES (?1, json_array_length(?3), ?2, ?3, '[]')"),
      removed: connection.prepare(`
        INSERT INTO changes SELECT ?1, json_array_length(?3), ?2, '[]', json_group_array(records.id)
        FROM json_each(?3) CROSS JOIN records ON records.key = value`),
      trim: connection.prepare('DELETE FROM changes WHERE position < ?'),
      from: connection.prepare('SELECT count, digest, written, removed FROM changes WHERE position = ?'),
      present: connection.prepare(
        'SELECT json_group_array(value) FROM json_each(?) CROSS JOIN records ON records.key = value',
      ),
    };
  }

  /** Call it before the records change. `keys` is a JSON array. */
  add(
    kind: 'written' | 'removed',
    { position, digest }: Omit<Moment, 'revision' | 'size'>,
    keys: string,
  ): void {
    this.#statements[kind].run([position, digest, keys]);
  }

  trim({ position, size }: Moment): void {
    this.#statements.trim.run([position - changesKept(size)]);
  }

  /** Gives undefined if the log doesn't reach back to `from`, or if the file has had another history. */
  between(from: Moment, to: Moment): Difference | undefined {
    const [removed, keys] = [new Set<string>(), new Set<number>()];
    for (let { position } = from; position < to.position; ) {
      const [count, digest, written, ids] = firstRow(this.#statements.from, position);
      if (!count || (position === from.position && digest !== from.digest)) return undefined;
      for (const key of JSON.parse(written as string)) keys.add(key);
      for (const id of JSON.parse(ids as string)) removed.add(id);
      position += count as number;
    }
    const [present] = firstRow(this.#statements.present, `[${[...keys]}]`);
    return { removed: [...removed], written: Float64Array.from(JSON.parse(present as string)).sort() };
  }
}
