// What the name of an output file says about its format.
import { type Format, formatOfName, type WriteTableOptions } from '@warpdock/io';
import { Option } from 'commander';
import { UsageError, warn } from '../failure.js';
import { isBinaryArray, KIND_OF_FORMAT } from './formats.js';

/** io reads WAV, and .fvecs and its relatives, but doesn't write them. */
const WRITTEN = (Object.keys(KIND_OF_FORMAT) as Format[]).filter(
  (format) => !format.endsWith('vecs') && format !== 'wav',
);

export function holdsTables(file: string): boolean {
  const format = formatOfName(file);
  return format !== undefined && !isBinaryArray(KIND_OF_FORMAT[format]);
}

/** Refuses, before any work is done, a name that io would refuse at the end. */
export function checkExtension(subject: string, file: string): void {
  const format = formatOfName(file);
  if (format && WRITTEN.includes(format)) return;
  const extensions = WRITTEN.map((name) => (name === 'raw' ? '.bin' : `.${name}`));
  const problem = format ? `.${format} files can be read, but not written` : 'its extension names no format';
  throw new UsageError(`${subject}: ${problem}. Use one of ${extensions.join(', ')}.`);
}

/** For every command that can write text as CSV. */
export const formulasOption = (): Option =>
  new Option('--no-escape-formulas', 'write text unchanged in CSV, even if a spreadsheet would run it');

export const ambiguousOption = (): Option =>
  new Option('--allow-ambiguous', 'write CSV even if a text would be read back as something else');

export interface TextFlags {
  readonly allowAmbiguous?: boolean;
  readonly escapeFormulas?: boolean;
}

export const textOptions = ({ escapeFormulas, allowAmbiguous }: TextFlags): WriteTableOptions => ({
  escapeFormulas,
  allowAmbiguous,
  onWarning: warn,
});
