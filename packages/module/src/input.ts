import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { WarpdockError } from '@warpdock/core';
import { describeValue, mismatch } from '@warpdock/core/extend';
import type { Input } from './compile/request.js';

export type Given = string | URL | { readonly source: string };

/** A path becomes absolute, and must name a file. */
export async function checkInput(subject: string, given: unknown): Promise<Input> {
  const source = (given as { source?: unknown } | null | undefined)?.source;
  if (typeof source === 'string') return { source };
  const isPath = typeof given === 'string' && !/\n|__global__ /.test(given);
  if (!isPath && !(given instanceof URL && given.protocol === 'file:'))
    throw mismatch('ERR_ARGUMENT', subject, 'a path, a file URL, or { source }', describeValue(given));
  const path = isPath ? resolve(given) : fileURLToPath(given as URL);
  const stats = await stat(path).catch((cause: NodeJS.ErrnoException) => {
    throw new WarpdockError('ERR_FILE', `${subject}: ${path} can't be read (${cause.code}).`, { cause });
  });
  if (!stats.isFile()) throw new WarpdockError('ERR_FILE', `${subject}: ${path} is not a file.`);
  return { path };
}
