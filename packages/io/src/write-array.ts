import type { BufferOf, DType } from '@warpdock/core';
import { holdBuffer } from '@warpdock/core/extend';
import type { Write } from './bytes/sink.js';
import { ARRAY_COLUMN } from './columns/type.js';
import { download } from './device/download.js';
import { pumpOut } from './device/pump.js';
import { DELIMITERS, FORMATS, type Format } from './format.js';
import { checkOptions, type WriteArrayOptions } from './options.js';
import { Output, type Target } from './output.js';
import { encodeHeader } from './stored/npy-header.js';
import { writeJsonLists } from './text/write-rows.js';
import { writeDelimited, writeJson } from './text/write-values.js';
import { VALUES_PER_BATCH, writeColumns } from './write-columns.js';

const WRITTEN = FORMATS.filter((format) => !format.endsWith('vecs'));

/**
 * Writes a buffer to a file, which is replaced only once the new one is whole, or to a stream, which is left open.
 * Don't change the buffer until the promise settles. It may be disposed of at once.
 */
export async function writeArray(
  target: Target,
  buffer: BufferOf<DType>,
  options: WriteArrayOptions = {},
): Promise<void> {
  checkOptions('writeArray', options);
  const held = holdBuffer(buffer, 'writeArray');
  try {
    const output = new Output('writeArray', target, options.format, WRITTEN);
    await output.write((write) => encode(held, output.format, write, options));
  } finally {
    held.dispose();
  }
}

async function encode(
  buffer: BufferOf<DType>,
  format: Format,
  write: Write,
  { onProgress }: WriteArrayOptions,
): Promise<void> {
  const delimiter = DELIMITERS[format];
  if (delimiter) return writeDelimited(buffer, delimiter, write, onProgress);
  if (format === 'json') return writeJson(buffer, write, onProgress);
  if (format === 'npy') await write(encodeHeader(buffer.dtype, buffer.shape));
  if (format === 'npy' || format === 'raw') return pumpOut(buffer, write, onProgress);
  const columns = new Map([[ARRAY_COLUMN, { values: buffer }]]);
  if (format === 'jsonl') return writeJsonLists(download(columns, VALUES_PER_BATCH.text, onProgress), write);
  return writeColumns(format, columns, write, { onProgress });
}
