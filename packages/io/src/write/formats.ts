// From a table or an array to the writer of its format. Most writers are imported only when they are needed.
import type { Write } from '../bytes/sink.js';
import { ARRAY_COLUMN, numbersType } from '../columns/type.js';
import { writeDelimitedRows } from '../csv/write.js';
import { loadNpz } from '../dependencies.js';
import { pumpOut } from '../device/pump.js';
import { DELIMITERS, FORMATS, type Format, isImage } from '../format.js';
import type { Progress, WriteArrayOptions, WriteTableOptions } from '../options.js';
import { encodeHeader } from '../stored/npy-header.js';
import { writeJsonLists, writeJsonRows } from '../text/write-json.js';
import { writeDelimited, writeJson } from '../text/write-values.js';
import { withPlainArrays } from './plain.js';
import { checkAxes } from './slices.js';
import { type SourceArray, type SourceTable, tableOf } from './source.js';

/** The first of each list is the default for a stream. */
export const ARRAY_FORMATS = FORMATS.filter((format) => !format.endsWith('vecs') && format !== 'wav');
export const TABLE_FORMATS: readonly Format[] = [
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

export const isArchive = (format: Format): boolean => format === 'npz' || format === 'safetensors';

export async function writeColumns(
  format: Format,
  table: SourceTable,
  write: Write,
  options: WriteTableOptions,
): Promise<void> {
  const { onProgress } = options;
  if (isArchive(format))
    return withPlainArrays(format, table, (arrays) => writeArchive(format, arrays, write, onProgress));
  checkAxes(table);
  switch (format) {
    case 'parquet':
      return (await import('../parquet/write.js')).writeParquet(table, write, onProgress);
    case 'arrow':
    case 'arrows':
      return (await import('../arrow/write.js')).writeArrow(format, table, write, onProgress);
    case 'json':
    case 'jsonl':
      return writeJsonRows(table, format === 'jsonl', write, onProgress);
    default:
      return writeDelimitedRows(table, DELIMITERS[format] as string, write, options);
  }
}

export async function writeArchive(
  format: Format,
  arrays: ReadonlyMap<string, SourceArray>,
  write: Write,
  onProgress: Progress | undefined,
): Promise<void> {
  if (format === 'npz') return (await loadNpz()).writeNpz(arrays, write, onProgress);
  return (await import('../stored/safetensors.js')).writeSafetensors(arrays, write, onProgress);
}

export async function writeValues(
  format: Format,
  array: SourceArray,
  write: Write,
  options: WriteArrayOptions,
): Promise<void> {
  if (isImage(format)) return (await import('../image/write.js')).writeImage(format, array, write, options);
  const { dtype, shape } = array;
  const { onProgress } = options;
  const delimiter = DELIMITERS[format];
  if (delimiter) return writeDelimited(array, delimiter, write, onProgress);
  if (format === 'json') return writeJson(array, write, onProgress);
  if (format === 'npy') await write(encodeHeader(dtype, shape));
  if (format === 'npy' || format === 'raw') return pumpOut(array, write, onProgress);
  const table = tableOf([{ ...array, name: ARRAY_COLUMN, type: numbersType(dtype, shape.slice(1)) }]);
  if (format !== 'jsonl') return writeColumns(format, table, write, { onProgress });
  checkAxes(table);
  return writeJsonLists(table, write, onProgress);
}
