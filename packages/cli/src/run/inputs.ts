import type { Context, DeviceBuffer, DType, WarpdockError } from '@warpdock/core';
import type { InputDeclaration, KernelDescriptor } from '@warpdock/core/extend';
import { type ReadArrayOptions, readArray } from '@warpdock/io';
import { UsageError } from '../failure.js';
import { withProgress } from '../progress.js';
import { repeated } from '../repeat.js';
import { widestOf } from '../widest.js';
import { gatherLists, spreadLists } from './lists.js';
import { type ReadFlags, TABLE_FLAGS } from './read-flags.js';
import { scalarFrom } from './run-time.js';
import { type Source, sourceOf } from './source.js';

type Request = Pick<InputDeclaration, 'name' | 'kind' | 'dtype' | 'dtypes'> & {
  readonly word: string;
  readonly source: Source;
};

/** Those that may state a dtype come first, so that text can take theirs. */
const READING_ORDER = ['npy', 'unknown', 'json', 'raw', 'table', 'literal'];

/** For text, when nothing else gives the call a dtype. */
export function fallbackDtype(dtypes: readonly DType[]): DType | undefined {
  return (['float64', 'float32'] as const).find((dtype) => dtypes.includes(dtype)) ?? dtypes[0];
}

/** The values of a kernel's inputs, and of the options that come from reading them. */
export async function readArguments(
  context: Context,
  { declaration: { inputs: declared, options = {}, dtypes }, runTime }: KernelDescriptor,
  words: readonly string[],
  flags: ReadFlags & Record<string, unknown>,
): Promise<{ values: unknown[]; options: Record<string, unknown> }> {
  const inputs = spreadLists(declared, words.length);
  const bufferOptions = Object.entries(options).flatMap(([name, option]) =>
    option.type === 'buffer' && flags[name] !== undefined ? [{ name, dtype: option.dtype }] : [],
  );
  const allWords = [...words, ...bufferOptions.map(({ name }) => String(flags[name]))];
  if (allWords.filter((word) => word === '-').length > 1) throw new UsageError('Only one input can be -.');
  const requests: Request[] = await Promise.all(
    [...inputs, ...bufferOptions].map(async (input, index) => ({
      ...input,
      word: allWords[index] as string,
      source: await sourceOf(input.name, allWords[index] as string),
    })),
  );
  const isShapeOfResult = runTime?.takesShape && !requests.some((request) => takesShape(request, flags));
  checkFlagsApply(requests, isShapeOfResult ? { ...flags, shape: undefined } : flags);
  const scalars = runTime ? scalarsAmong(requests, runTime.takesShape) : new Map<string, unknown>();

  const read = new Map<string, DeviceBuffer>();
  const rank = ({ source }: Request): number => READING_ORDER.indexOf(source.kind);
  let callDtype: DType | undefined;
  for (const request of requests.filter(({ name }) => !scalars.has(name)).sort((a, b) => rank(a) - rank(b))) {
    const buffer = await (request.dtypes
      ? readWithOwnDtype(context, request, flags, request.dtypes)
      : readInput(context, request, flags, callDtype ?? fallbackDtype(dtypes)));
    // Where dtypes may be mixed, text beside an integer input may still have fractions.
    if (!request.dtype && !request.dtypes && (!runTime || buffer.dtype.includes('float')))
      callDtype ??= buffer.dtype;
    read.set(request.name, buffer);
  }

  const values = inputs.map(({ name, kind }) => {
    const buffer = read.get(name);
    if (!buffer || kind !== 'scalar') return buffer ?? scalars.get(name);
    if (buffer.length !== 1) throw new UsageError(`${name} must be one number, and got ${buffer.length}.`);
    return buffer.itemSync();
  });
  return {
    values: gatherLists(declared, new Map(inputs.map(({ name }, index) => [name, values[index]]))),
    options: {
      ...Object.fromEntries(bufferOptions.map(({ name }) => [name, read.get(name)])),
      ...(runTime?.takesShape && { context, shape: isShapeOfResult ? flags.shape : undefined }),
    },
  };
}

/** The inputs that are passed as numbers. A kernel that takes no context needs at least one to be a buffer. */
function scalarsAmong(requests: readonly Request[], takesContext: boolean): Map<string, unknown> {
  const entries = requests.flatMap(({ name, word, source }) => {
    const value = source.kind === 'literal' ? scalarFrom(word) : undefined;
    return value === undefined ? [] : [[name, value] as const];
  });
  return new Map(entries.slice(entries.length === requests.length && !takesContext ? 1 : 0));
}

function formatOf({ source }: Request, flags: ReadFlags): string {
  const isOpen = source.kind === 'unknown' || (source.label === 'standard input' && flags.format === 'raw');
  const format = isOpen ? (flags.format ?? 'csv') : source.kind;
  return format === 'csv' ? 'table' : format;
}

function takesShape(request: Request, flags: ReadFlags): boolean {
  return (
    formatOf(request, flags) === 'raw' || (request.source.kind === 'literal' && request.kind === 'inout')
  );
}

function checkFlagsApply(requests: readonly Request[], flags: ReadFlags): void {
  const tableFlag = TABLE_FLAGS.find((flag) => flags[flag] !== undefined);
  if (tableFlag && !requests.some((request) => formatOf(request, flags) === 'table')) {
    throw new UsageError(`--${tableFlag} is for delimited text, and no input is.`);
  }
  if (flags.shape && !requests.some((request) => takesShape(request, flags))) {
    throw new UsageError(
      '--shape is for raw files, or a number that is written to in place, and no input is either.',
    );
  }
}

/** Text takes the widest of the input's dtypes. Integers come first, since keys beyond 2^53 must stay distinct. */
async function readWithOwnDtype(
  context: Context,
  request: Request,
  flags: ReadFlags,
  dtypes: readonly DType[],
): Promise<DeviceBuffer> {
  const widest = widestOf(dtypes);
  try {
    return await readInput(context, request, flags, widest);
  } catch (error) {
    const canTryFloats = widest !== 'float64' && dtypes.includes('float64') && request.word !== '-';
    if (!canTryFloats || (error as WarpdockError).code !== 'ERR_FILE') throw error;
    return readInput(
      context,
      { ...request, source: await sourceOf(request.name, request.word) },
      flags,
      'float64',
    );
  }
}

async function readInput(
  context: Context,
  request: Request,
  flags: ReadFlags,
  defaultDtype: DType | undefined,
): Promise<DeviceBuffer> {
  const { input, label, kind } = request.source;
  const dtype = request.dtypes ? undefined : (request.dtype ?? flags.dtype);
  const common: ReadArrayOptions = { name: label, dtype, defaultDtype };
  const shape = takesShape(request, flags) ? flags.shape : undefined;
  if (kind === 'literal') {
    const buffer = await readArray(context, input, { ...common, format: 'json' });
    if (!shape) return buffer;
    return buffer.length === 1 ? repeated(buffer, shape) : buffer.reshape(shape);
  }
  const format = formatOf(request, flags);
  const options: ReadArrayOptions = {
    ...common,
    ...(format === 'table' && Object.fromEntries(TABLE_FLAGS.map((flag) => [flag, flags[flag]]))),
    format: kind === 'unknown' || format === 'raw' ? flags.format : undefined,
    encoding: flags.encoding,
    shape,
  };
  return withProgress('Reading', label, (onProgress) =>
    readArray(context, input, { ...options, onProgress }),
  );
}
