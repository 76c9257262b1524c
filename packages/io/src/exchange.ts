// Tables in memory, to and from apache-arrow.
import { Readable } from 'node:stream';
import type { Context } from '@warpdock/core';
import type { Table as ArrowTable } from 'apache-arrow';
import { collectTable, type Table } from './collect/table.js';
import type { Request } from './contents.js';
import { checkContext } from './input.js';
import { badOption, checkOptions, type FromArrowOptions } from './options.js';
import { readTable } from './read-table.js';
import { type TableLike, withColumns } from './write/given.js';
import { checkAxes } from './write/slices.js';

/** A Table or a RecordBatch of any version of apache-arrow. Their classes differ between versions, so only this much is asked. */
export interface ArrowTableLike {
  readonly schema: { readonly fields: readonly unknown[] };
  readonly numRows: number;
}

const NAME = 'the Arrow table';

/** Copies an Arrow table to the device. It also takes the bytes of an Arrow file or stream. */
export async function fromArrow(
  context: Context,
  table: ArrowTableLike | Uint8Array,
  options: FromArrowOptions = {},
): Promise<Table> {
  checkOptions('fromArrow', options);
  checkContext('fromArrow', context);
  if (table instanceof Uint8Array)
    return readTable(context, Readable.from([table]), { ...options, format: 'arrow', name: NAME });
  const { schema, batches = [table] } = Object(table) as ArrowTable;
  const parts = batches as ArrowTable['batches'];
  if (!Array.isArray(schema?.fields) || !parts.every((part) => part.data?.children))
    throw badOption(
      'fromArrow',
      'a Table or RecordBatch of apache-arrow, or the bytes of an Arrow file or stream',
      table,
    );

  const [{ contentsOf }, { batchesInMemory }] = await Promise.all([
    import('./arrow/read.js'),
    import('./arrow/in-memory.js'),
  ]);
  const request: Request = { name: NAME, purpose: 'table', options };
  const messages = {
    format: 'arrow',
    schema: { fields: schema.fields, notes: schema.metadata?.get('pandas') },
    batches: () => batchesInMemory(parts),
  } as const;
  return collectTable(context, await contentsOf(messages, request, Infinity), request);
}

/** Copies columns to an apache-arrow Table in host memory. */
export function toArrow(table: TableLike): Promise<ArrowTable> {
  return withColumns('toArrow', table, async (source) => {
    checkAxes(source);
    return (await import('./arrow/write.js')).tableOf(source);
  });
}
