// From a file's bytes to the reader of its format.
import { WarpdockError } from '@warpdock/core';
import { gunzipped, isGzip } from './bytes/gzip.js';
import type { ByteSource } from './bytes/source.js';
import type { Contents, Request } from './contents.js';
import { loadNpz } from './dependencies.js';
import {
  DELIMITERS,
  type Format,
  formatOfName,
  formatOfSignature,
  isGzipName,
  isMedia,
  lacksSignature,
  SIGNATURE_BYTES,
} from './format.js';
import { DELIMITED_OPTIONS, type ReadOptions } from './options.js';
import type { MoreFiles } from './parquet/read.js';
import { storedArray } from './stored/array.js';
import { readHeader } from './stored/npy-header.js';
import { openRaw } from './stored/raw.js';
import { openText } from './text/decode.js';

const JSON_START = /^\s*(\[\s*([[\]{"\d+.-]|nan|inf|true|false|null)|\{\s*")/i;

export interface Identified {
  /** Undefined for text of some kind. */
  readonly format: Format | undefined;
  /** The file's bytes, unzipped. */
  readonly source: ByteSource;
}

export async function identify(bytes: ByteSource, { name, options }: Request): Promise<Identified> {
  const named = formatOfName(name);
  const start = await bytes.peek(SIGNATURE_BYTES);
  const mayBeGzip =
    options.format !== 'raw' && (isGzipName(name) || !lacksSignature(options.format ?? named));
  const source = mayBeGzip && isGzip(start) ? gunzipped(bytes) : bytes;
  // The option outranks a signature, and that outranks the name. Only NumPy's is long enough to be trusted among raw bytes.
  const signed = formatOfSignature(await source.peek(SIGNATURE_BYTES));
  return {
    source,
    format: options.format ?? (signed === 'npy' || !lacksSignature(named) ? (signed ?? named) : named),
  };
}

/** Most readers are imported only now, so that a program loads no library for a format that it never meets. */
export async function openFormat(
  { format, source }: Identified,
  request: Request,
  more?: MoreFiles,
): Promise<Contents> {
  if (format === undefined || format.startsWith('json') || DELIMITERS[format])
    return openTextFormat(format, source, request);
  refuseOptions(format, request);
  switch (format) {
    case 'npy':
      return storedArray(format, source, await readHeader(source, request.options.dtype), request);
    case 'raw':
      return openRaw(source, request);
    case 'parquet':
      return (await import('./parquet/read.js')).openParquet(source, request, more);
    case 'arrow':
    case 'arrows':
      return (await import('./arrow/read.js')).openArrow(source, request);
    case 'npz':
      return (await loadNpz()).openNpz(source, request);
    case 'safetensors':
      return (await import('./stored/safetensors.js')).openSafetensors(source, request);
    case 'png':
    case 'jpeg':
      return (await import('./image/read.js')).openImage(format, source, request);
    case 'wav':
      return (await import('./wav/read.js')).openWav(source, request);
    default:
      return (await import('./stored/vecs.js')).openVecs(format as 'fvecs', source);
  }
}

async function openTextFormat(
  format: Format | undefined,
  source: ByteSource,
  request: Request,
): Promise<Contents> {
  const { purpose, options } = request;
  const text = await openText(source, options.encoding, purpose === 'table' || purpose === 'chunks');
  if (format ? format.startsWith('json') : JSON_START.test(text.start)) {
    refuseOptions('json', request);
    return (await import('./json/read.js')).openJson(format, await text.utf8(), request);
  }
  refuseOptions('csv', request);
  return (await import('./csv/read.js')).openDelimited(format ?? 'csv', await text.utf8(), request);
}

function refuseOptions(format: Format, { name, purpose, options }: Request): void {
  const refuse = (option: keyof ReadOptions, use: string): void => {
    if (options[option] === undefined) return;
    throw new WarpdockError('ERR_ARGUMENT', `${name}: "${option}" is for ${use}, and this is ${format}.`);
  };
  if (format !== 'csv') for (const option of DELIMITED_OPTIONS) refuse(option, 'delimited text');
  if (format === 'npy' || format === 'raw' || format.endsWith('vecs') || isMedia(format))
    for (const option of ['columns', 'missing'] as const) refuse(option, 'tables');
  if (purpose !== 'array' && format !== 'raw') refuse('shape', 'raw files');
}
