import type { BufferOf, DType, ShapeLike, WarpdockError } from '@warpdock/core';
import { DTYPES, describeValue, mismatch } from '@warpdock/core/extend';
import type { PartStatistics } from './columns/statistics.js';
import type { ColumnDType, RawType } from './columns/type.js';
import { FORMATS, type Format } from './format.js';
import type { CellRoles } from './records/types.js';

/** `total` is undefined where it can't be known, as for a pipe. Both are in bytes. */
export type Progress = (done: number, total: number | undefined) => void;

/** The path of a file or a folder, a pattern such as 'days/*.csv', a list of those, or a stream. */
export type Source = string | URL | readonly (string | URL)[] | AsyncIterable<Uint8Array | string>;

interface CommonOptions {
  /** By default from the file's extension, or when reading from its contents. */
  readonly format?: Format | undefined;
  readonly onProgress?: Progress | undefined;
}

/** For delimited text only. Each is worked out from the file where it can be. */
interface DelimitedOptions {
  /** One character, 'tab', 'space' for any run of blanks, or 'none' for a single column. */
  readonly delimiter?: string | undefined;
  readonly decimal?: '.' | ',' | undefined;
  /** Whether the first row, after those skipped, names the columns. */
  readonly header?: boolean | undefined;
  /** Lines to ignore at the top. */
  readonly skip?: number | undefined;
  /** Rows to ignore at the end. Without it, a last row that is labelled as a total is an error. */
  readonly footer?: number | undefined;
  /** Whether every line that starts with #, // or % is a comment, or none is. */
  readonly comments?: boolean | undefined;
  /** Whether a row with nothing in it is a row of missing values, or only spacing. */
  readonly emptyRows?: 'keep' | 'skip' | undefined;
}

interface ColumnOptions {
  /** Names, numbers from 1, and ranges such as '2-5' or '3-'. One string may list them with commas. */
  readonly columns?: string | readonly (string | number)[] | undefined;
  /** The value of nulls, of empty cells, and of cells that say NA, N/A, null or None. */
  readonly missing?: number | bigint | string | undefined;
  /** Called with a message about anything that is left out unasked. By default it is `process.emitWarning`. */
  readonly onWarning?: ((message: string) => void) | undefined;
}

export interface DescribeFileOptions extends CommonOptions, DelimitedOptions, ColumnOptions {
  /** Of text, such as 'windows-1251'. */
  readonly encoding?: string | undefined;
  /** The dtype of raw values, and of every column of numbers in a table. */
  readonly dtype?: DType | undefined;
  /** Of a raw file. */
  readonly shape?: ShapeLike | undefined;
  /** What errors call a stream. */
  readonly name?: string | undefined;
  /** Is asked about each of several files, and about each row group of Parquet. If it gives false, those rows aren't read. */
  readonly mayMatch?: ((part: PartStatistics) => boolean) | undefined;
}

export interface ReadArrayOptions extends DescribeFileOptions {
  /** The dtype of text or raw values. A file that states another one is ERR_DTYPE, unless `cast` is set. */
  readonly dtype?: DType | undefined;
  /** Converts the file's values to `dtype`. One that doesn't fit is an error. */
  readonly cast?: boolean | undefined;
  /** For text that states no dtype, when `dtype` isn't given; float64 by default. Raw files need `dtype`. */
  readonly defaultDtype?: DType | undefined;
  /** It must hold as many elements as the file. */
  readonly shape?: ShapeLike | undefined;
  /** A buffer with as many elements as the file, to fill and return. It stands for `dtype` and `shape`. */
  readonly into?: BufferOf<DType> | undefined;
}

export interface FromArrowOptions extends ColumnOptions {
  /** What every column of numbers is converted to. By default each keeps its own dtype. */
  readonly dtype?: DType | undefined;
  /** The same for single columns, by name. Columns of a text file may also be read as 'text' or 'time'. */
  readonly dtypes?: Readonly<Record<string, ColumnDType>> | undefined;
}

export interface ReadTableOptions extends DescribeFileOptions, FromArrowOptions {}

export type WithPicker<Options> = Omit<Options, 'columns'> & {
  /** A function is asked about each name. If it picks none, the table has the first column, so that its rows are known. */
  readonly columns?: ColumnOptions['columns'] | Picker;
};

export type Picker = (name: string) => boolean;

/** The columns that the chunks of a source turned out to need. Only io looks inside. */
export type ChunkTypes = ReadonlyMap<string, RawType>;

export interface ReadChunksOptions extends ReadTableOptions {
  /** The rows of each chunk but the last. By default as many as make about 64 MiB. */
  readonly rows?: number | undefined;
  /** In place of `rows`: about how large a chunk is. */
  readonly bytes?: number | undefined;
  /** From the property `types` of the error that an earlier read of the source threw when its columns changed. */
  readonly types?: ChunkTypes | undefined;
}

export interface ReadRecordsOptions extends Omit<ReadTableOptions, 'missing'> {
  /** Is asked about the first rows of each file of delimited text. */
  readonly cellRoles?: CellRoles | undefined;
}

export interface ConvertFileOptions
  extends ReadTableOptions,
    Pick<WriteTableOptions, 'escapeFormulas' | 'allowAmbiguous'> {
  /** The target's format, which by default comes from its extension. `format` is the source's. */
  readonly to?: Format | undefined;
  /** Whether to read the source as `readArray` does, even if the target could hold a table. */
  readonly asArray?: boolean | undefined;
}

/** `keepsIndex` is for a conversion, which keeps the numbers that pandas stores as an index without a name. */
export type ReadOptions = ReadArrayOptions &
  ReadChunksOptions &
  ReadRecordsOptions & {
    readonly keepsIndex?: boolean;
    readonly asRecords?: boolean;
    readonly picker?: Picker;
  };

/** A function narrows the columns that would be read anyway, which is another job than finding those that were named. */
export function withPicker({ columns, ...rest }: WithPicker<ReadChunksOptions>): ReadOptions {
  return typeof columns === 'function' ? { ...rest, picker: columns } : { ...rest, columns };
}

export interface WriteArrayOptions extends CommonOptions {
  /** For a PNG: the bits of each value, so that white is 255 or 65535. By default 16 for uint16, and otherwise 8. */
  readonly bitDepth?: 8 | 16 | undefined;
  /** Called with a message if an image's floats are all too small to be seen. By default it is `process.emitWarning`. */
  readonly onWarning?: ((message: string) => void) | undefined;
}

export interface WriteTableOptions extends CommonOptions {
  /** Whether delimited text starts with the columns' names, as it does by default. */
  readonly header?: boolean | undefined;
  /** Whether text that a spreadsheet would run as a formula gets an apostrophe in delimited text, as it does by default. */
  readonly escapeFormulas?: boolean | undefined;
  /** Whether to write delimited text even if a column of text would be read back as something else. */
  readonly allowAmbiguous?: boolean | undefined;
  /** Called with a message if any text gets an apostrophe. By default it is `process.emitWarning`. */
  readonly onWarning?: ((message: string) => void) | undefined;
}

export const DELIMITED_OPTIONS = [
  'delimiter',
  'decimal',
  'header',
  'skip',
  'footer',
  'comments',
  'emptyRows',
] as const;

const COMMON = ['format', 'onProgress'];
const COLUMNS = ['columns', 'missing', 'onWarning', 'dtype'];
const FILE = [...COMMON, ...COLUMNS, 'name', 'mayMatch', 'encoding', 'shape', ...DELIMITED_OPTIONS];

const KNOWN_OPTIONS = {
  describeFile: FILE,
  readArray: [...FILE, 'defaultDtype', 'cast', 'into'],
  readTable: [...FILE, 'dtypes'],
  readChunks: [...FILE, 'dtypes', 'rows', 'bytes', 'types'],
  readRecords: [...FILE.filter((name) => name !== 'missing'), 'dtypes', 'cellRoles'],
  fromArrow: [...COLUMNS, 'dtypes'],
  convertFile: [...FILE, 'dtypes', 'to', 'asArray', 'escapeFormulas', 'allowAmbiguous'],
  writeArray: [...COMMON, 'bitDepth', 'onWarning'],
  writeTable: [...COMMON, 'header', 'escapeFormulas', 'allowAmbiguous', 'onWarning'],
};

export function badOption(name: string, expected: string, got: unknown): WarpdockError {
  return mismatch('ERR_ARGUMENT', name, expected, describeValue(got));
}

export function checkOptions(
  subject: keyof typeof KNOWN_OPTIONS,
  options: Omit<ReadOptions, 'columns'> & WriteTableOptions & WriteArrayOptions,
): void {
  if (typeof options !== 'object' || options === null)
    throw badOption(subject, 'an object of options', options);
  for (const key of Object.keys(options)) checkAmong(`${subject} option`, key, KNOWN_OPTIONS[subject]);
  const { format, dtype, dtypes = {}, emptyRows } = options;
  checkAmong('format', format, FORMATS);
  checkAmong('emptyRows', emptyRows, ['keep', 'skip']);
  if (dtype !== undefined && !DTYPES.includes(dtype))
    throw mismatch('ERR_DTYPE', 'dtype', `one of ${DTYPES.join(', ')}`, describeValue(dtype));
  if (typeof dtypes !== 'object' || dtypes === null)
    throw badOption('dtypes', 'an object of dtypes by name', dtypes);
  for (const [name, wanted] of Object.entries(dtypes))
    checkAmong(`dtypes.${name}`, wanted, [...DTYPES, 'text', 'time']);
  for (const name of ['rows', 'bytes'] as const) {
    const { [name]: size = 1 } = options;
    if (!Number.isSafeInteger(size) || size < 1) throw badOption(name, 'a whole number, 1 or more', size);
  }
  if (![undefined, 8, 16].includes(options.bitDepth))
    throw badOption('bitDepth', '8 or 16', options.bitDepth);
  if (options.types !== undefined && !(options.types instanceof Map))
    throw badOption('types', 'the `types` of an error', options.types);
  if (options.mayMatch !== undefined && typeof options.mayMatch !== 'function')
    throw badOption('mayMatch', 'a function', options.mayMatch);
  for (const name of ['header', 'comments', 'cast', 'escapeFormulas', 'allowAmbiguous'] as const) {
    if (![undefined, true, false].includes(options[name]))
      throw badOption(name, 'true or false', options[name]);
  }
}

function checkAmong(name: string, value: string | undefined, allowed: readonly string[]): void {
  if (value !== undefined && !allowed.includes(value))
    throw badOption(name, `one of ${allowed.join(', ')}`, value);
}

export function warn({ onWarning }: ReadOptions, message: string): void {
  if (onWarning) onWarning(message);
  else process.emitWarning(message, 'WarpdockWarning');
}

export function requestedKind({ dtypes }: ReadOptions, name: string): ColumnDType | undefined {
  return dtypes && Object.hasOwn(dtypes, name) ? dtypes[name] : undefined;
}

export function checkStatedDtype(name: string, stated: DType, { dtype, cast }: ReadOptions): void {
  if (dtype === undefined || dtype === stated || cast) return;
  const remedy = 'Nothing is cast implicitly: use `warpdock convert` with --dtype, or { cast: true }.';
  throw mismatch('ERR_DTYPE', name, dtype, `a file of ${stated}`, remedy);
}
