import { checkOptions, type WriteTableOptions } from './options.js';
import { Output, type Target } from './output.js';
import { TABLE_FORMATS, writeColumns } from './write/formats.js';
import { type TableLike, withColumns } from './write/given.js';

/**
 * Writes named columns to a file, which is replaced only once the new one is whole, or to a stream, which is left open.
 * It writes the values that they have now, so the buffers may be changed or disposed of at once.
 */
export async function writeTable(
  target: Target,
  table: TableLike,
  options: WriteTableOptions = {},
): Promise<void> {
  checkOptions('writeTable', options);
  const output = new Output('writeTable', target, options.format, TABLE_FORMATS);
  return withColumns('writeTable', table, (columns) =>
    output.write((write) => writeColumns(output.format, columns, write, options)),
  );
}
