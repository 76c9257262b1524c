import { commonType } from '../columns/common-type.js';
import { isReadable } from '../columns/fault.js';
import { DEFAULT_TYPE, describeType, type RawType } from '../columns/type.js';
import type { ColumnSummary, Summary } from '../contents.js';
import { Allocations } from '../device/allocations.js';
import { type Batch, nullsOf } from '../device/column.js';
import type { Workspace } from '../device/workspace.js';

interface Found {
  readonly name: string;
  type?: RawType | undefined;
  present: number;
  reason?: string;
}

/** Counts the rows and each column's nulls. */
export async function summarise(work: Workspace, batches: AsyncIterable<Batch>): Promise<Summary> {
  const found = new Map<string, Found>();
  let rows = 0;
  for await (const batch of batches) {
    using memory = new Allocations(work.context);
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
        if (column.type) widen(entry, column.type);
        entry.present += column.rows - (await nullsOf(memory, column)).count;
      } else entry.reason ??= column.reason;
    }
    work.forgetLabels();
  }
  const columns = [...found.values()].map(
    ({ name, type = DEFAULT_TYPE, present, reason }): ColumnSummary =>
      reason ? { name, reason } : { name, type, shape: [rows, ...type.rowShape], nulls: rows - present },
  );
  return { rows, columns };
}

function widen(entry: Found, type: RawType): void {
  const common = commonType(entry.type ?? type, type);
  if (common) entry.type = common;
  else entry.reason ??= `changes from ${describeType(entry.type as RawType)} to ${describeType(type)}`;
}
