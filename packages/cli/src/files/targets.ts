// What the name of an output file says about its format.
import { UsageError } from '../failure.js';

const ARRAYS_ONLY = ['.npy', '.bin', '.raw'];
const TABLES = [
  '.csv',
  '.tsv',
  '.txt',
  '.json',
  '.jsonl',
  '.ndjson',
  '.parquet',
  '.pq',
  '.arrow',
  '.feather',
  '.ipc',
  '.arrows',
  '.npz',
  '.safetensors',
];

const hasExtension = (file: string, extensions: readonly string[]): boolean =>
  extensions.some((extension) => file.toLowerCase().replace(/\.gz$/, '').endsWith(extension));

export const holdsTables = (file: string): boolean => hasExtension(file, TABLES);

export function checkExtension(subject: string, file: string): void {
  const all = [...ARRAYS_ONLY, ...TABLES];
  if (!hasExtension(file, all))
    throw new UsageError(`${subject}: its extension names no format. Use one of ${all.join(', ')}.`);
}
