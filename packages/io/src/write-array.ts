import type { BufferOf, DType } from '@warpdock/core';
import { snapshotBuffer } from '@warpdock/core/extend';
import { badOption, checkOptions, type WriteArrayOptions } from './options.js';
import { Output, type Target } from './output.js';
import { ARRAY_FORMATS, writeValues } from './write/formats.js';

/**
 * Writes a buffer to a file, which is replaced only once the new one is whole, or to a stream, which is left open.
 * It writes the values that the buffer has now, so that may be changed or disposed of at once.
 */
export async function writeArray(
  target: Target,
  buffer: BufferOf<DType>,
  options: WriteArrayOptions = {},
): Promise<void> {
  checkOptions('writeArray', options);
  using raw = snapshotBuffer(buffer, 'writeArray');
  const { dtype, shape, context } = buffer;
  const output = new Output('writeArray', target, options.format, ARRAY_FORMATS);
  if (options.bitDepth !== undefined && output.format !== 'png')
    throw badOption('bitDepth', `none for ${output.format}, since it is for PNG`, options.bitDepth);
  await output.write((write) => writeValues(output.format, { dtype, shape, context, raw }, write, options));
}
