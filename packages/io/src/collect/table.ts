import type { BufferOf, Context, DeviceBuffer } from '@warpdock/core';
import { registerOwner } from '@warpdock/core/extend';
import { type Batch, isReadable, nullColumn } from '../host/column.js';
import type { Request } from '../host/contents.js';
import { type Collected, Collector } from './collector.js';

export interface Column {
  /** [rows], or [rows, d] for a column of lists. A null is NaN among floats, -1 among codes, and otherwise 0. */
  readonly values: DeviceBuffer;
  /** False for each row that is null. It is there only if one is. */
  readonly valid?: BufferOf<'bool'> | undefined;
  /** For text, whose values are int32 codes into this. */
  readonly labels?: readonly string[] | undefined;
  /** For dates and timestamps, whose values are int64 milliseconds since 1970 in UTC. */
  readonly isTime?: boolean | undefined;
}

/** Columns of one length on a device. Scopes treat it as they treat a buffer. */
export interface Table extends Disposable {
  readonly rows: number;
  readonly columns: Readonly<Record<string, Column>>;
  dispose(): void;
}

export async function collectTable(
  context: Context,
  batches: AsyncIterable<Batch> | Iterable<Batch>,
  request: Request,
  expectedRows: number | undefined,
): Promise<Table> {
  const collectors = new Map<string, Collector>();
  const columns: [string, Collected][] = [];
  // The shape is that of a raw file, whose reader has used it already.
  const plain = { ...request, options: { ...request.options, shape: undefined } };
  let rows = 0;
  try {
    for await (const batch of batches) {
      for (const column of batch.columns) {
        const { name } = column;
        const collector = collectors.get(name) ?? new Collector(context, plain, name, expectedRows);
        if (isReadable(column)) {
          collectors.set(name, collector);
          padWithNulls(collector, name, rows).add(column);
        } else {
          collectors.delete(name);
          collector.dispose();
        }
      }
      rows += batch.rows;
    }
    // One column at a time, so that only one is ever on the device twice.
    for (const [name, collector] of collectors) {
      columns.push([name, await padWithNulls(collector, name, rows).finish()]);
      collector.dispose();
    }
    return createTable(context, rows, columns);
  } catch (error) {
    for (const collector of collectors.values()) collector.dispose();
    for (const [, { values, valid }] of columns) for (const buffer of [values, valid]) buffer?.dispose();
    throw error;
  }
}

function padWithNulls(collector: Collector, name: string, rows: number): Collector {
  if (collector.rows < rows) collector.add(nullColumn(name, rows - collector.rows));
  return collector;
}

function createTable(context: Context, rows: number, collected: readonly [string, Collected][]): Table {
  const entries = collected.map(([name, { type, values, valid }]): [string, Column] => [
    name,
    {
      values,
      ...(valid && { valid }),
      ...(type.labels && { labels: type.labels.texts }),
      ...(type.isTime && { isTime: true }),
    },
  ]);
  const dispose = (): void => parts.dispose();
  const table = { rows, columns: Object.fromEntries(entries), dispose, [Symbol.dispose]: dispose };
  const parts = registerOwner(context, table);
  for (const [, { values, valid }] of collected)
    for (const buffer of [values, valid]) if (buffer) parts.add(buffer);
  return table;
}
