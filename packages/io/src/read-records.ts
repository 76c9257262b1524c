import { asTable } from './collect/as-table.js';
import { isReadable } from './columns/fault.js';
import type { Batch, TypedColumn } from './device/column.js';
import { Workspace } from './device/workspace.js';
import { Input } from './input.js';
import { badOption, checkOptions, type ReadRecordsOptions, type Source } from './options.js';
import { valuesOf } from './records/columns.js';
import { holdsByName } from './records/describe.js';
import type { RecordBatch, RecordColumn, RecordField } from './records/types.js';

/** The values take several times as much as JavaScript's strings and arrays. */
const WORK_BYTES = 2 ** 27;

/** `converted` has the readable columns of `whole`, in the dtypes that were asked for. */
async function recordsOf(whole: Batch, converted: Batch): Promise<RecordBatch> {
  const { rows, records } = whole;
  const originals = new Map(whole.columns.map((column) => [column.name, column as TypedColumn]));
  const typed = (converted.columns as TypedColumn[]).filter(({ type }) => type);
  const read = await Promise.all(
    typed.map((column) => valuesOf({ ...column, lists: originals.get(column.name)?.lists })),
  );
  const fields = typed.map(
    ({ name, type }): RecordField => ({ name, path: [name], isFloat32: type.dtype === 'float32' }),
  );
  return {
    rows,
    get columns(): RecordColumn[] {
      const holds = holdsByName(records ?? []);
      for (const column of read) holds.set(column.name, column.holds);
      return whole.columns.map((column) =>
        isReadable(column)
          ? { name: column.name, holds: holds.get(column.name) ?? 'nulls' }
          : { name: column.name, holds: 'other', unreadable: column.reason },
      );
    },
    recordAt(row) {
      const [own, values] = [records?.[row], read.map((column) => column.at(row))];
      if (!own) return { fields, values };
      // The folders above a file of JSON may add columns to its records.
      return read.length === 0
        ? own
        : { fields: [...own.fields, ...fields], values: [...own.values, ...values] };
    },
  };
}

/** Reads rows as JavaScript values, some at a time. Unlike a table's rows, they needn't be alike, and may hold any amount of text. */
export async function* readRecords(
  source: Source,
  options: ReadRecordsOptions = {},
): AsyncGenerator<RecordBatch, void, undefined> {
  checkOptions('readRecords', options);
  const { cellRoles = () => ({ text: [], numbers: [] }) } = options;
  if (typeof cellRoles !== 'function') throw badOption('cellRoles', 'a function', cellRoles);
  const input = new Input('readRecords', source, 'chunks', { ...options, cellRoles, asRecords: true });
  try {
    const contents = await input.open();
    using work = new Workspace(undefined, 0, WORK_BYTES);
    let whole: Batch | undefined;
    async function* readable(): AsyncGenerator<Batch> {
      for await (whole of contents.batches(work))
        yield { ...whole, columns: whole.columns.filter(isReadable) };
    }
    for await (const batch of asTable(work, readable(), input.request)) {
      if (batch.rows > 0) yield await recordsOf(whole as Batch, batch);
      work.forgetLabels();
    }
  } catch (error) {
    throw input.asError(error);
  } finally {
    // A stream may never end its read.
    if (input.isStream) input.close().catch(() => {});
    else await input.close();
  }
}
