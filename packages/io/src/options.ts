import type { DType, ShapeLike, WarpdockError } from '@warpdock/core';
import { describeValue, mismatch } from '@warpdock/core/extend';
import { FORMATS, type Format } from './format.js';

/** `total` is undefined where it can't be known, as for a pipe. Both are in bytes. */
export type Progress = (done: number, total: number | undefined) => void;

interface CommonOptions {
  /** By default from the file's extension, or when reading from its contents. */
  readonly format?: Format | undefined;
  readonly onProgress?: Progress | undefined;
}

/** For delimited text only. Each is worked out from the file where it can be. */
interface TableOptions {
  /** Names, numbers from 1, and ranges such as '2-5' or '3-'. One string may list them with commas. */
  readonly columns?: string | readonly (string | number)[] | undefined;
  /** One character, 'tab', 'space' for any run of blanks, or 'none' for a single column. */
  readonly delimiter?: string | undefined;
  readonly decimal?: '.' | ',' | undefined;
  /** Whether the first row, after those skipped, names the columns. */
  readonly header?: boolean | undefined;
  /** Lines to ignore at the top. */
  readonly skip?: number | undefined;
  /** Rows to ignore at the end. Without it, a last row that is labelled as a total is an error. */
  readonly footer?: number | undefined;
  /** The value of empty cells, and of those that say NA, N/A, null or None. */
  readonly missing?: number | bigint | string | undefined;
}

export interface ReadArrayOptions extends CommonOptions, TableOptions {
  /** Of text, such as 'windows-1251'. */
  readonly encoding?: string | undefined;
  /** The dtype of text or raw values. A file that states another one is ERR_DTYPE. */
  readonly dtype?: DType | undefined;
  /** For text that states no dtype, when `dtype` isn't given; float64 by default. Raw files need `dtype`. */
  readonly defaultDtype?: DType | undefined;
  /** It must hold as many elements as the file. */
  readonly shape?: ShapeLike | undefined;
  /** What errors call a stream. */
  readonly name?: string | undefined;
}

export type WriteArrayOptions = CommonOptions;

export const TABLE_OPTIONS = [
  'columns',
  'delimiter',
  'decimal',
  'header',
  'skip',
  'footer',
  'missing',
] as const;
export const READ_OPTIONS = [
  'format',
  'onProgress',
  'dtype',
  'defaultDtype',
  'shape',
  'name',
  'encoding',
  ...TABLE_OPTIONS,
];
export const WRITE_OPTIONS = ['format', 'onProgress'];

export function badOption(name: string, expected: string, got: unknown): WarpdockError {
  return mismatch('ERR_ARGUMENT', name, expected, describeValue(got));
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
