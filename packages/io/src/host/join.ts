// Cutting batches and joining them, to give a chosen number of rows at a time.
import {
  type Batch,
  type ColumnType,
  type HostColumn,
  isReadable,
  joinValid,
  nullColumn,
  sliceColumn,
} from './column.js';
import { widen, widerType } from './convert.js';
import type { Unreadable } from './fault.js';
import { joinValues } from './values.js';

/** Gives the rows of a series of batches in portions of any size. */
export class RowQueue {
  readonly #batches: AsyncIterator<Batch>;
  #rest: Batch | undefined;

  constructor(batches: AsyncIterable<Batch>) {
    this.#batches = batches[Symbol.asyncIterator]();
  }

  /** The rows that are next, without taking them. Undefined at the end. */
  async peek(): Promise<Batch | undefined> {
    this.#rest ??= (await this.#batches.next()).value;
    return this.#rest;
  }

  /** Gives fewer rows only at the end. */
  async take(rows: number): Promise<Batch> {
    const parts: Batch[] = [];
    let wanted = rows;
    do {
      const batch = await this.peek();
      if (!batch) break;
      const isWhole = batch.rows <= wanted;
      parts.push(isWhole ? batch : sliceBatch(batch, 0, wanted));
      this.#rest = isWhole ? undefined : sliceBatch(batch, wanted, batch.rows);
      wanted -= batch.rows;
    } while (wanted > 0);
    return joinBatches(parts);
  }

  async close(): Promise<void> {
    await this.#batches.return?.();
  }
}

/** Puts series with equally many rows side by side. It gives one batch even if there are no rows. */
export async function* sideBySide(
  series: readonly AsyncIterable<Batch>[],
  total: number,
  step: number,
): AsyncGenerator<Batch> {
  const queues = series.map((batches) => new RowQueue(batches));
  try {
    let done = 0;
    do {
      const rows = Math.min(step, total - done);
      // All at once, so that one is decoded while another waits for the disk.
      const parts = await Promise.all(queues.map((queue) => queue.take(rows)));
      done += rows;
      // Some faults, such as a wrong checksum, show only when a series ends.
      if (done === total) for (const queue of queues) while (await queue.peek()) await queue.take(Infinity);
      yield { rows, columns: parts.flatMap(({ columns }) => columns) };
    } while (done < total);
  } finally {
    for (const queue of queues) await queue.close();
  }
}

function sliceBatch({ columns }: Batch, begin: number, end: number): Batch {
  return {
    rows: end - begin,
    columns: columns.map((column) => (isReadable(column) ? sliceColumn(column, begin, end) : column)),
  };
}

function joinBatches(batches: readonly Batch[]): Batch {
  if (batches.length === 1) return batches[0] as Batch;
  const byName = batches.map(({ columns }) => new Map(columns.map((column) => [column.name, column])));
  const names = new Set(byName.flatMap((columns) => [...columns.keys()]));
  const rows = batches.reduce((total, batch) => total + batch.rows, 0);
  const partsOf = (name: string) =>
    batches.map((batch, index) => byName[index]?.get(name) ?? nullColumn(name, batch.rows));
  return { rows, columns: [...names].map((name) => joinColumns(name, rows, partsOf(name))) };
}

function joinColumns(
  name: string,
  rows: number,
  parts: readonly (HostColumn | Unreadable)[],
): HostColumn | Unreadable {
  if (!parts.every(isReadable)) return parts.find((part) => !isReadable(part)) as Unreadable;
  const type = parts.reduce<ColumnType | undefined>((wider, part) => widerType(wider, part.type), undefined);
  if (!type) return nullColumn(name, rows);
  const values = joinValues(parts.map((part) => widen(part, type).values));
  return { name, rows, type, values, valid: joinValid(parts) };
}
