// From a path or a stream to the reader of its format.
import { fileURLToPath } from 'node:url';
import { type Context, WarpdockError } from '@warpdock/core';
import { gunzipped, isGzip } from './bytes/gzip.js';
import { ByteSource } from './bytes/source.js';
import { loadNpz } from './dependencies.js';
import { asFileError } from './errors.js';
import {
  DELIMITERS,
  type Format,
  formatOfName,
  formatOfSignature,
  isGzipName,
  lacksSignature,
  SIGNATURE_BYTES,
} from './format.js';
import type { Contents, Request } from './host/contents.js';
import { badOption, DELIMITED_OPTIONS, type ReadOptions, type Source } from './options.js';
import { storedArray } from './stored/array.js';
import { readHeader } from './stored/npy-header.js';
import { openRaw } from './stored/raw.js';
import { openText } from './text/decode.js';

const JSON_START = /^\s*(\[\s*([[\]{"\d+.-]|nan|inf|true|false|null)|\{\s*")/i;

export function checkContext(subject: string, context: Context): void {
  if (typeof context?.empty !== 'function') throw badOption(subject, 'a Context first', context);
}

export class Input {
  readonly request: Request;
  readonly #source: Exclude<Source, URL>;
  #bytes: ByteSource | undefined;

  constructor(subject: string, source: Source, purpose: Request['purpose'], options: ReadOptions) {
    const path = source instanceof URL ? fileURLToPath(source) : source;
    if (typeof path !== 'string' && !path?.[Symbol.asyncIterator])
      throw badOption(subject, 'a path or a stream', path);
    this.#source = path;
    this.request = {
      name: typeof path === 'string' ? path : (options.name ?? 'the stream'),
      purpose,
      options,
    };
  }

  /** Opens the file for the length of `use`. */
  async read<T>(use: (contents: Contents) => Promise<T>): Promise<T> {
    try {
      return await use(await this.open());
    } catch (error) {
      throw this.asError(error);
    } finally {
      await this.close();
    }
  }

  async open(): Promise<Contents> {
    const { name, options } = this.request;
    const source = this.#source;
    let bytes =
      typeof source === 'string'
        ? await ByteSource.ofFile(source, options.onProgress)
        : ByteSource.ofStream(name, source, options.onProgress);
    this.#bytes = bytes;
    const named = formatOfName(name);
    const mayBeGzip =
      options.format !== 'raw' && (isGzipName(name) || !lacksSignature(options.format ?? named));
    if (mayBeGzip && (await isGzip(bytes))) bytes = gunzipped(bytes);
    // The option outranks a signature, and that outranks the name. Only NumPy's is long enough to be trusted among raw bytes.
    const signed = formatOfSignature(await bytes.peek(SIGNATURE_BYTES));
    const format = options.format ?? (signed === 'npy' || !lacksSignature(named) ? (signed ?? named) : named);
    return openFormat(format, bytes, this.request);
  }

  asError(error: unknown): unknown {
    return asFileError('read', this.request.name, error);
  }

  async close(): Promise<void> {
    await this.#bytes?.close();
  }
}

/** Most readers are imported only now, so that a program loads no library for a format that it never meets. */
async function openFormat(
  format: Format | undefined,
  source: ByteSource,
  request: Request,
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
      return (await import('./parquet/read.js')).openParquet(source, request);
    case 'arrow':
    case 'arrows':
      return (await import('./arrow/read.js')).openArrow(source, request);
    case 'npz':
      return (await loadNpz()).openNpz(source, request);
    case 'safetensors':
      return (await import('./stored/safetensors.js')).openSafetensors(source, request);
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
    return (await import('./json/read.js')).openJson(format, text, request);
  }
  refuseOptions('csv', request);
  return (await import('./csv/read.js')).openDelimited(format ?? 'csv', text.chunks, request);
}

function refuseOptions(format: Format, { name, purpose, options }: Request): void {
  const refuse = (option: keyof ReadOptions, use: string): void => {
    if (options[option] === undefined) return;
    throw new WarpdockError('ERR_ARGUMENT', `${name}: "${option}" is for ${use}, and this is ${format}.`);
  };
  if (format !== 'csv') for (const option of DELIMITED_OPTIONS) refuse(option, 'delimited text');
  if (format === 'npy' || format === 'raw' || format.endsWith('vecs'))
    for (const option of ['columns', 'missing'] as const) refuse(option, 'tables');
  if (purpose !== 'array' && format !== 'raw') refuse('shape', 'raw files');
}
