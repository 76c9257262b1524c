import { fileURLToPath } from 'node:url';
import type { Context, DeviceBuffer, DType } from '@warpdock/core';
import { ByteSource } from './bytes/source.js';
import { asFileError } from './errors.js';
import { badOption, checkOptions, READ_OPTIONS, type ReadArrayOptions } from './options.js';
import { readByFormat } from './read-by-format.js';

type Source = string | URL | AsyncIterable<Uint8Array | string>;

/** Reads a file, or a stream, into a new buffer. Host memory stays bounded whatever its size. */
export function readArray<D extends DType>(
  context: Context,
  source: Source,
  options: ReadArrayOptions & { readonly dtype: D },
): Promise<DeviceBuffer<D>>;
export function readArray(
  context: Context,
  source: Source,
  options?: ReadArrayOptions,
): Promise<DeviceBuffer>;
export async function readArray(
  context: Context,
  source: Source,
  options: ReadArrayOptions = {},
): Promise<DeviceBuffer> {
  checkOptions('readArray', options, READ_OPTIONS);
  if (typeof context?.empty !== 'function') throw badOption('readArray', 'a Context first', context);
  const path = source instanceof URL ? fileURLToPath(source) : source;
  if (typeof path !== 'string' && !path?.[Symbol.asyncIterator])
    throw badOption('readArray', 'a path or a stream', path);
  const name = typeof path === 'string' ? path : (options.name ?? 'the stream');
  let bytes: ByteSource | undefined;
  try {
    bytes =
      typeof path === 'string'
        ? await ByteSource.ofFile(path, options.onProgress)
        : ByteSource.ofStream(name, path, options.onProgress);
    return await readByFormat(context, bytes, options);
  } catch (error) {
    throw asFileError('read', name, error);
  } finally {
    await bytes?.close();
  }
}
