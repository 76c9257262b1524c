import { type TableLike, withColumns } from './device/download.js';
import type { Format } from './format.js';
import { checkOptions, type WriteTableOptions } from './options.js';
import { Output, type Target } from './output.js';
import { writeColumns } from './write-columns.js';

const FORMATS: readonly Format[] = [
  'csv',
  'tsv',
  'txt',
  'json',
  'jsonl',
  'parquet',
  'arrow',
  'arrows',
  'npz',
  'safetensors',
];

/**
 * Writes named columns to a file, which is replaced only once the new one is whole, or to a stream, which is left open.
 * Don't change the buffers until the promise settles. They may be disposed of at once.
 */
export async function writeTable(
  target: Target,
  table: TableLike,
  options: WriteTableOptions = {},
): Promise<void> {
  checkOptions('writeTable', options);
  const output = new Output('writeTable', target, options.format, FORMATS);
  return withColumns('writeTable', table, (columns) =>
    output.write((write) => writeColumns(output.format, columns, write, options)),
  );
}
