import type { Context } from '@warpdock/core';
import type { KernelDeclaration, KernelDescriptor } from '@warpdock/core/extend';
import type { Column } from '@warpdock/io';
import { UsageError } from '../failure.js';
import { checkFlagsApply, kindOf, type ReadFlags } from '../files/read-flags.js';
import { sourceOf } from '../files/source.js';
import { windowAxisFor } from './conventions.js';
import { gatherLists, spreadLists } from './lists.js';
import { InputReader, type Request, takesShape } from './read-inputs.js';
import { scalarFrom } from './run-time.js';

/** The values of a kernel's inputs, those of the options that come from reading them, and each input as it was read. */
export async function readArguments(
  context: Context,
  descriptor: KernelDescriptor,
  words: readonly string[],
  flags: ReadFlags & Record<string, unknown>,
): Promise<{ values: unknown[]; options: Record<string, unknown>; columns: ReadonlyMap<string, Column> }> {
  const { declaration, runTime } = descriptor;
  const { inputs: declared, options = {} } = declaration;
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

  const read = await new InputReader(context, descriptor, flags).readAll(
    requests.filter(({ name }) => !scalars.has(name)),
  );

  const values = inputs.map(({ name, kind }) => {
    const buffer = read.get(name)?.values;
    if (!buffer || kind !== 'scalar') return buffer ?? scalars.get(name);
    if (buffer.length !== 1) throw new UsageError(`${name} must be one number, and got ${buffer.length}.`);
    return buffer.itemSync();
  });
  const shaped = requests.map(({ name, source }) => ({
    label: source.label,
    kind: kindOf(source, flags),
    shape: read.get(name)?.values.shape ?? [],
  }));
  const axis = flags.axis === undefined ? windowAxisFor(descriptor, shaped) : undefined;
  return {
    values: gatherLists(declared, new Map(inputs.map(({ name }, index) => [name, values[index]]))),
    options: {
      ...(axis !== undefined && { axis }),
      ...Object.fromEntries(bufferOptions.map(({ name }) => [name, read.get(name)?.values])),
      ...(inputs.some(({ name, dtypes }) => !dtypes && read.get(name)?.labels) &&
        nullsFor(declaration, flags)),
      ...(runTime?.takesShape && { context, shape: isShapeOfResult ? flags.shape : undefined }),
    },
    columns: read,
  };
}

/** Beside text, an option of the call's dtype would be taken for a code. So what `gather` fills in, for one, is a null. */
function nullsFor(
  { options = {} }: KernelDeclaration,
  flags: Record<string, unknown>,
): Record<string, number> {
  const names = Object.keys(options).filter((name) => options[name]?.type === 'scalar');
  const given = names.find((name) => flags[name] !== undefined);
  if (given)
    throw new UsageError(`--${given} is a number, and the input is text. Without it, you get nulls.`);
  return Object.fromEntries(names.map((name) => [name, -1]));
}

/** The inputs that are passed as numbers. A kernel that takes no context needs at least one to be a buffer. */
function scalarsAmong(requests: readonly Request[], takesContext: boolean): Map<string, unknown> {
  const entries = requests.flatMap(({ name, word, source }) => {
    const value = source.kind === 'literal' ? scalarFrom(word) : undefined;
    return value === undefined ? [] : [[name, value] as const];
  });
  return new Map(entries.slice(entries.length === requests.length && !takesContext ? 1 : 0));
}
