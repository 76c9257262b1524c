import { type DType, type ShapeLike, WarpdockError } from '@warpdock/core';
import { FORMATS, type Format } from './format.js';

/** `total` is undefined where it can't be known, as for a pipe. Both are in bytes. */
export type Progress = (done: number, total: number | undefined) => void;

interface CommonOptions {
  /** By default from the file's extension, or when reading from its contents. */
  readonly format?: Format | undefined;
  readonly onProgress?: Progress | undefined;
}

export interface ReadArrayOptions extends CommonOptions {
  /** The dtype of text or raw values. A file that states another one is ERR_DTYPE. */
  readonly dtype?: DType | undefined;
  /** For a file that states no dtype, when `dtype` isn't given. For text it is float64 by default. */
  readonly defaultDtype?: DType | undefined;
  /** It must hold as many elements as the file. */
  readonly shape?: ShapeLike | undefined;
  /** What errors call a stream. */
  readonly name?: string | undefined;
}

export type WriteArrayOptions = CommonOptions;

export const READ_OPTIONS = ['format', 'onProgress', 'dtype', 'defaultDtype', 'shape', 'name'];
export const WRITE_OPTIONS = ['format', 'onProgress'];

export function badOption(name: string, expected: string, got: unknown): WarpdockError {
  const described = typeof got === 'string' ? JSON.stringify(got) : String(got);
  return new WarpdockError('ERR_ARGUMENT', `${name}: expected ${expected}, got ${described}.`);
}

export function checkOptions(subject: string, options: CommonOptions, known: readonly string[]): void {
  if (typeof options !== 'object' || options === null)
    throw badOption(subject, 'an object of options', options);
  for (const key of Object.keys(options)) {
    if (!known.includes(key)) throw badOption(`${subject} option`, `one of ${known.join(', ')}`, key);
  }
  if (options.format !== undefined && !FORMATS.includes(options.format)) {
    throw badOption('format', `one of ${FORMATS.join(', ')}`, options.format);
  }
}
