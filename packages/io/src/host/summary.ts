import { type Batch, type ColumnType, countPresent, DEFAULT_TYPE, isReadable } from './column.js';
import type { ColumnSummary, Summary } from './contents.js';
import { widerType } from './convert.js';

/** Counts the rows and each column's nulls. */
export async function summarise(batches: AsyncIterable<Batch>): Promise<Summary> {
  const found = new Map<
    string,
    { name: string; type?: ColumnType | undefined; present: number; reason?: string }
  >();
  let rows = 0;
  for await (const batch of batches) {
    rows += batch.rows;
    const inBatch = new Set<string>();
    for (const column of batch.columns) {
      // A file may have one name twice.
      let key = column.name;
      while (inBatch.has(key)) key += '\0';
      inBatch.add(key);
      const entry = found.get(key) ?? { name: column.name, present: 0 };
      found.set(key, entry);
      if (isReadable(column)) {
        entry.type = widerType(entry.type, column.type);
        entry.present += countPresent(column);
      } else entry.reason ??= column.reason;
    }
  }
  const columns = [...found.values()].map(
    ({ name, type = DEFAULT_TYPE, present, reason }): ColumnSummary =>
      reason ? { name, reason } : { name, type, shape: [rows, ...type.rowShape], nulls: rows - present },
  );
  return { rows, columns };
}
