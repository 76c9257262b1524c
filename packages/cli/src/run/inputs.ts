import { type Context, type DeviceBuffer, type DType, WarpdockError } from '@warpdock/core';
import type { InputDeclaration, KernelDeclaration, KernelDescriptor } from '@warpdock/core/extend';
import { type Column, readArray } from '@warpdock/io';
import { UsageError } from '../failure.js';
import type { InputKind } from '../files/formats.js';
import { checkFlagsApply, kindOf, type ReadFlags, readOptionsFor } from '../files/read-flags.js';
import { type Source, sourceOf } from '../files/source.js';
import { withProgress } from '../progress.js';
import { repeated } from '../repeat.js';
import { widestOf } from '../widest.js';
import { readKeys } from './keys.js';
import { gatherLists, spreadLists } from './lists.js';
import { refuseRoundedIntegers } from './literals.js';
import { scalarFrom } from './run-time.js';

type Request = Pick<InputDeclaration, 'name' | 'kind' | 'dtype' | 'dtypes'> & {
  readonly word: string;
  readonly source: Source;
  /** Whether it is a lone number that takes another input's dtype, and so is rounded as a kernel's numbers are. */
  readonly isRounded?: boolean;
};

/** Inputs that may state a dtype are read first, so that inputs of text can be given the same dtype. */
const READING_ORDER: readonly InputKind[] = [
  'array',
  'columns',
  'unknown',
  'json',
  'raw',
  'records',
  'delimited',
  'literal',
];

/** For text, when nothing else gives the call a dtype. */
export function fallbackDtype(dtypes: readonly DType[]): DType | undefined {
  return (['float64', 'float32'] as const).find((dtype) => dtypes.includes(dtype)) ?? dtypes[0];
}

/** The input whose dtype an output has. The output is taken to hold that input's values, and so gets its labels. */
export function originOf({ outputs }: KernelDeclaration, output: string): string | undefined {
  return Object(outputs?.[output]?.dtype).input;
}

/** The values of a kernel's inputs, those of the options that come from reading them, and each input as it was read. */
export async function readArguments(
  context: Context,
  { declaration, runTime }: KernelDescriptor,
  words: readonly string[],
  flags: ReadFlags & Record<string, unknown>,
): Promise<{ values: unknown[]; options: Record<string, unknown>; columns: ReadonlyMap<string, Column> }> {
  const { inputs: declared, options = {}, outputs = {}, dtypes } = declaration;
  const inputs = spreadLists(declared, words.length);
  const bufferOptions = Object.entries(options).flatMap(([name, option]) =>
    option.type === 'buffer' && flags[name] !== undefined ? [{ name, dtype: option.dtype }] : [],
  );
  const allWords = [...words, ...bufferOptions.map(({ name }) => String(flags[name]))];
  if (allWords.filter((word) => /^-($|:)/.test(word)).length > 1)
    throw new UsageError('Only one input can be -.');
  const requests: Request[] = await Promise.all(
    [...inputs, ...bufferOptions].map(async (input, index) => ({
      ...input,
      word: allWords[index] as string,
      source: await sourceOf(input.name, allWords[index] as string),
    })),
  );
  const isShapeTaken = requests.some((request) => takesShape(request, flags));
  const isShapeOfResult = runTime?.takesShape && !isShapeTaken;
  checkFlagsApply(
    requests.map(({ source }) => source),
    flags,
  );
  if (flags.shape && !isShapeTaken && !isShapeOfResult)
    throw new UsageError(
      '--shape is for raw files, or a number that is written to in place, and no input is either.',
    );
  const scalars = runTime ? scalarsAmong(requests, runTime.takesShape) : new Map<string, unknown>();

  const read = new Map<string, Column>();
  const rank = ({ source }: Request): number => READING_ORDER.indexOf(source.kind);
  let callDtype: DType | undefined;
  for (const request of requests.filter(({ name }) => !scalars.has(name)).sort((a, b) => rank(a) - rank(b))) {
    const isRounded = callDtype !== undefined && callDtype !== 'float64' && !request.word.includes('[');
    const column = request.dtypes
      ? await readWithOwnDtype(context, request, flags, request.dtypes)
      : {
          values: await readInput(
            context,
            { ...request, isRounded },
            flags,
            callDtype ?? fallbackDtype(dtypes),
          ),
        };
    if (
      column.labels &&
      !Object.keys(outputs).some((output) => originOf(declaration, output) === request.name)
    )
      throw new WarpdockError(
        'ERR_DTYPE',
        `${request.source.label}: the input ${request.name} takes numbers, and this column holds text.`,
      );
    // Where dtypes may be mixed, text beside an integer input may still have fractions.
    const { dtype } = column.values;
    if (!request.dtype && !request.dtypes && (!runTime || dtype.includes('float'))) callDtype ??= dtype;
    read.set(request.name, column);
  }

  const values = inputs.map(({ name, kind }) => {
    const buffer = read.get(name)?.values;
    if (!buffer || kind !== 'scalar') return buffer ?? scalars.get(name);
    if (buffer.length !== 1) throw new UsageError(`${name} must be one number, and got ${buffer.length}.`);
    return buffer.itemSync();
  });
  return {
    values: gatherLists(declared, new Map(inputs.map(({ name }, index) => [name, values[index]]))),
    options: {
      ...Object.fromEntries(bufferOptions.map(({ name }) => [name, read.get(name)?.values])),
      ...(runTime?.takesShape && { context, shape: isShapeOfResult ? flags.shape : undefined }),
    },
    columns: read,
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

function takesShape({ source, kind }: Request, flags: ReadFlags): boolean {
  return kindOf(source, flags) === 'raw' || (source.kind === 'literal' && kind === 'inout');
}

/**
 * Reads text in the widest of the input's dtypes. If those include both int64 and float64, the values decide between
 * them, so that large integer keys stay distinct.
 */
async function readWithOwnDtype(
  context: Context,
  request: Request,
  flags: ReadFlags,
  dtypes: readonly DType[],
): Promise<Column> {
  const { source, word } = request;
  const isOpen = dtypes.includes('int64') && dtypes.includes('float64');
  if (isOpen && !['array', 'raw', 'literal'].includes(kindOf(source, flags)))
    return withProgress('Reading', source.label, (onProgress) =>
      readKeys(context, source, { ...readOptionsFor(source, flags), onProgress }),
    );
  const hasFloats = isOpen && source.kind === 'literal' && /[.en]/i.test(word);
  return { values: await readInput(context, request, flags, hasFloats ? 'float64' : widestOf(dtypes)) };
}

async function readInput(
  context: Context,
  request: Request,
  flags: ReadFlags,
  defaultDtype: DType | undefined,
): Promise<DeviceBuffer> {
  const { source } = request;
  const { input, label } = source;
  const dtype = request.dtypes ? undefined : (request.dtype ?? flags.dtype);
  const shape = takesShape(request, flags) ? flags.shape : undefined;
  if (source.kind === 'literal') {
    const buffer = await readArray(context, input, { name: label, dtype, defaultDtype, format: 'json' });
    if (!dtype && !request.isRounded) refuseRoundedIntegers(request.name, request.word, buffer);
    if (!shape) return buffer;
    return buffer.length === 1 ? repeated(buffer, shape) : buffer.reshape(shape);
  }
  const options = { ...readOptionsFor(source, flags), dtype, defaultDtype, shape };
  return withProgress('Reading', label, (onProgress) =>
    readArray(context, input, { ...options, onProgress }),
  );
}
