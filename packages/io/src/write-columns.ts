// From columns on a device to the writer of their format. Most writers are imported only when they are needed.
import { type BufferOf, type DType, WarpdockError } from '@warpdock/core';
import type { Write } from './bytes/sink.js';
import { isFloat } from './columns/type.js';
import { loadNpz } from './dependencies.js';
import { download, type HeldColumns } from './device/download.js';
import { quote } from './errors.js';
import { DELIMITERS, type Format } from './format.js';
import type { WriteTableOptions } from './options.js';
import { writeDelimitedRows, writeJsonRows } from './text/write-rows.js';

/** Text takes some tens of bytes for each value, and the Parquet writer as many for its JavaScript values. */
export const VALUES_PER_BATCH = { text: 2 ** 16, parquet: 2 ** 20, arrow: 2 ** 22 };

export async function writeColumns(
  format: Format,
  columns: HeldColumns,
  write: Write,
  { header = true, onProgress }: WriteTableOptions,
): Promise<void> {
  const batches = (kind: keyof typeof VALUES_PER_BATCH) =>
    download(columns, VALUES_PER_BATCH[kind], onProgress);
  switch (format) {
    case 'parquet':
      return (await import('./parquet/write.js')).writeParquet(batches('parquet'), write);
    case 'arrow':
    case 'arrows':
      return (await import('./arrow/write.js')).writeArrow(format, batches('arrow'), write);
    case 'npz':
      return (await loadNpz()).writeNpz(await plainArrays(format, columns), write, onProgress);
    case 'safetensors':
      return (await import('./stored/safetensors.js')).writeSafetensors(
        await plainArrays(format, columns),
        write,
        onProgress,
      );
    case 'json':
    case 'jsonl':
      return writeJsonRows(batches('text'), format === 'jsonl', write);
    default:
      return writeDelimitedRows(batches('text'), DELIMITERS[format] as string, header, write);
  }
}

/** These formats hold only numbers, in arrays of any shapes. A null float is NaN already. */
async function plainArrays(format: Format, columns: HeldColumns): Promise<Map<string, BufferOf<DType>>> {
  for (const [name, { values, valid, labels }] of columns) {
    const hasNulls = valid && !isFloat(values.dtype) && (await valid.read()).includes(0);
    if (!labels && !hasNulls) continue;
    const problem = `The column ${quote(name)} has ${labels ? 'text' : `nulls among its ${values.dtype} values`}, which .${format} can't hold.`;
    throw new WarpdockError(
      'ERR_DTYPE',
      `${problem} Leave it out, or write Parquet, Arrow, CSV or JSON Lines.`,
    );
  }
  return new Map([...columns].map(([name, { values }]) => [name, values]));
}
