import { findFiles } from './dataset/find.js';
import { asFileError } from './errors.js';
import type { Format } from './format.js';

/** The files that a reader would read for a path, a folder, a pattern or a list of those, in its order. */
export async function listFiles(
  source: string | readonly string[],
  { format }: { readonly format?: Format | undefined } = {},
): Promise<string[]> {
  try {
    return (await findFiles(source, format))?.map(({ path }) => path) ?? [source as string];
  } catch (error) {
    throw asFileError('read', String(source), error);
  }
}
