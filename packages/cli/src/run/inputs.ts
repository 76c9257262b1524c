import { Readable } from 'node:stream';
import type { Context, DeviceBuffer, DType } from '@warpdock/core';
import type { KernelDeclaration } from '@warpdock/core/extend';
import { readArray } from '@warpdock/io';
import { UsageError } from '../failure.js';

export interface InputFlags {
  readonly dtype?: DType;
}

interface Request {
  readonly name: string;
  readonly word: string;
  /** Where the declaration fixes it. */
  readonly dtype: DType | undefined;
}

const LITERAL =
  /^\s*(\[[\s\d.,+\-[\]]|\[\s*("|nan|inf|true|false)|[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|nan|inf|infinity)$|true$|false$)/i;

/** The values of a kernel's inputs, and of those options that are buffers. */
export async function readArguments(
  context: Context,
  { inputs, options = {}, dtypes }: KernelDeclaration,
  words: readonly string[],
  flags: InputFlags & Record<string, unknown>,
): Promise<{ values: unknown[]; buffers: Record<string, DeviceBuffer | undefined> }> {
  const optionRequests = Object.entries(options).flatMap(([name, option]) =>
    option.type === 'buffer' && flags[name] !== undefined
      ? [{ name, word: String(flags[name]), dtype: option.dtype }]
      : [],
  );
  const requests: Request[] = [
    ...inputs.map(({ name, dtype }, index) => ({ name, word: words[index] as string, dtype })),
    ...optionRequests,
  ];
  if (requests.filter(({ word }) => word === '-').length > 1)
    throw new UsageError('Only one input can be -.');

  const read = new Map<string, DeviceBuffer>();
  let callDtype = flags.dtype;
  const fallback = (['float64', 'float32'] as const).find((dtype) => dtypes.includes(dtype)) ?? dtypes[0];
  for (const request of requests.toSorted((a, b) => orderOf(a.word) - orderOf(b.word))) {
    const buffer = await readInput(context, request, request.dtype ?? flags.dtype, callDtype ?? fallback);
    if (!request.dtype) callDtype ??= buffer.dtype;
    read.set(request.name, buffer);
  }

  const values = inputs.map(({ name, kind }) => {
    const buffer = read.get(name) as DeviceBuffer;
    if (kind !== 'scalar') return buffer;
    if (buffer.length !== 1) throw new UsageError(`${name} must be one number, and got ${buffer.length}.`);
    return buffer.itemSync();
  });
  return { values, buffers: Object.fromEntries(optionRequests.map(({ name }) => [name, read.get(name)])) };
}

/** Inputs that may state a dtype are read first, so that text can take theirs. */
function orderOf(word: string): number {
  if (LITERAL.test(word)) return 4;
  if (/\.npy$/i.test(word)) return 0;
  if (/\.(csv|tsv|txt|bin|raw)$/i.test(word)) return 3;
  return word === '-' ? 1 : 2;
}

function readInput(
  context: Context,
  { name, word }: Request,
  dtype: DType | undefined,
  defaultDtype: DType | undefined,
): Promise<DeviceBuffer> {
  if (LITERAL.test(word)) {
    return readArray(context, Readable.from([word]), {
      name: `input ${name}`,
      format: 'json',
      dtype,
      defaultDtype,
    });
  }
  return readArray(context, word === '-' ? process.stdin : word, {
    name: 'standard input',
    dtype,
    defaultDtype,
  });
}
