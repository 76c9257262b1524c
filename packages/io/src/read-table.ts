import type { Context } from '@warpdock/core';
import { collectTable, type Table } from './device/table.js';
import { asTable } from './host/as-table.js';
import { checkContext, Input } from './open.js';
import { checkOptions, type ReadTableOptions, type Source } from './options.js';

/** Reads the columns of a file, or of a stream, each with its own dtype. An array is a table of one column. */
export async function readTable(
  context: Context,
  source: Source,
  options: ReadTableOptions = {},
): Promise<Table> {
  checkOptions('readTable', options);
  checkContext('readTable', context);
  const input = new Input('readTable', source, 'table', options);
  const { request } = input;
  return input.read((contents) =>
    collectTable(context, asTable(contents.batches(), request), request, contents.rows),
  );
}
