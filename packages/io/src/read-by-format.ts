import { type Context, type DeviceBuffer, WarpdockError } from '@warpdock/core';
import type { ByteSource } from './bytes/source.js';
import { formatOfName } from './format.js';
import { MAGIC } from './npy/header.js';
import { readNpy } from './npy/read.js';
import { type ReadArrayOptions, TABLE_OPTIONS } from './options.js';
import { readRaw } from './read-raw.js';
import { openText } from './text/decode.js';
import { readJson } from './text/read-json.js';

const JSON_START = /^\s*(\[\s*([[\]"\d+.-]|nan|inf|true|false|null)|\{\s*")/i;

/** NumPy's signature outranks a file's name, and the `format` option outranks both. */
export async function readByFormat(
  context: Context,
  source: ByteSource,
  options: ReadArrayOptions,
): Promise<DeviceBuffer> {
  const { name } = source;
  const format =
    options.format ?? ((await source.peek(MAGIC.length)).equals(MAGIC) ? 'npy' : formatOfName(name));
  if (format === 'npy' || format === 'raw') {
    refuseTableOptions(name, format, options);
    return (format === 'npy' ? readNpy : readRaw)(context, source, options);
  }
  const { start, chunks } = await openText(source, options.encoding);
  if (format === 'json' || (format === undefined && JSON_START.test(start))) {
    refuseTableOptions(name, 'JSON', options);
    return readJson(context, name, chunks, options);
  }
  // Imported only now, so that programs that read .npy don't load the CSV parser.
  const { readTable } = await import('./table/read.js');
  return readTable(context, name, chunks, options);
}

function refuseTableOptions(name: string, format: string, options: ReadArrayOptions): void {
  const given = TABLE_OPTIONS.find((option) => options[option] !== undefined);
  if (given)
    throw new WarpdockError(
      'ERR_ARGUMENT',
      `${name}: "${given}" is for delimited text, and this is ${format}.`,
    );
}
