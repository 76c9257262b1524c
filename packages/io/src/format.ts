import { extname } from 'node:path';

export const FORMATS = ['npy', 'raw', 'json', 'csv', 'tsv', 'txt'] as const;

export type Format = (typeof FORMATS)[number];

/** Undefined where the extension says nothing. */
export function formatOfName(name: string): Format | undefined {
  const extension = extname(name).slice(1).toLowerCase();
  return extension === 'bin' ? 'raw' : FORMATS.find((format) => format === extension);
}
