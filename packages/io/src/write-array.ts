import { fileURLToPath } from 'node:url';
import { type DeviceBuffer, WarpdockError } from '@warpdock/core';
import { viewBytes } from '@warpdock/core/extend';
import { pumpOut } from './bytes/pump.js';
import { type Write, writeToFile, writeToStream } from './bytes/sink.js';
import { asFileError } from './errors.js';
import { FORMATS, type Format, formatOfName } from './format.js';
import { encodeHeader } from './npy/header.js';
import { badOption, checkOptions, type Progress, WRITE_OPTIONS, type WriteArrayOptions } from './options.js';
import { writeJson, writeTable } from './text/write-text.js';

const DELIMITERS = { csv: ',', tsv: '\t', txt: ' ' };

/**
 * Writes a buffer to a file, which is replaced only once the new one is whole, or to a stream, which is
 * left open. Leave the buffer alone until the promise settles.
 */
export async function writeArray(
  target: string | URL | NodeJS.WritableStream,
  buffer: DeviceBuffer,
  options: WriteArrayOptions = {},
): Promise<void> {
  checkOptions('writeArray', options, WRITE_OPTIONS);
  // Refuses what isn't a live buffer before any file is touched.
  viewBytes(buffer);
  const path = target instanceof URL ? fileURLToPath(target) : target;
  if (typeof path !== 'string' && typeof path?.write !== 'function') {
    throw badOption('writeArray', 'a path or a writable stream first', path);
  }
  const format = options.format ?? (typeof path === 'string' ? formatOfName(path) : 'npy');
  if (!format) {
    const extensions = [...FORMATS, 'bin'].map((name) => `.${name}`).join(', ');
    throw new WarpdockError('ERR_FILE', `${path}: its extension names no format. Use one of ${extensions}.`);
  }
  const produce = (write: Write): Promise<void> => encode(buffer, format, write, options.onProgress);
  try {
    await (typeof path === 'string' ? writeToFile(path, produce) : writeToStream(path, produce));
  } catch (error) {
    throw asFileError('write', typeof path === 'string' ? path : 'to the stream', error);
  }
}

async function encode(
  buffer: DeviceBuffer,
  format: Format,
  write: Write,
  onProgress?: Progress,
): Promise<void> {
  if (format === 'json') return writeJson(buffer, write, onProgress);
  if (format === 'npy') await write(encodeHeader(buffer.dtype, buffer.shape));
  else if (format !== 'raw') return writeTable(buffer, DELIMITERS[format], write, onProgress);
  return pumpOut(buffer, write, onProgress);
}
