// What one word of the command line stands for.
import { createReadStream, existsSync, statSync } from 'node:fs';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';

export interface Source {
  /**
   * `array` and `columns` state their dtypes. `json` holds one array, and `records` has columns. `table` is delimited text, and
   * `unknown` is a file whose name doesn't say.
   */
  readonly kind: 'array' | 'columns' | 'json' | 'records' | 'unknown' | 'raw' | 'table' | 'literal';
  readonly input: string | AsyncIterable<Uint8Array | string>;
  readonly label: string;
  /** From FILE:COLUMNS. */
  readonly columns?: string;
}

const LITERAL =
  /^\s*(\[[\s\d.,+\-[\]]|\[.*\]\s*$|[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|nan|inf|infinity)$|true$|false$)/i;

const EXTENSIONS = [
  [/\.(npy|[fib]vecs)(\.gz)?$/i, 'array'],
  [/\.(parquet|pq|arrows?|feather|ipc|npz|safetensors)$/i, 'columns'],
  [/\.(jsonl?|ndjson)$/i, 'json'],
  [/\.(jsonl?|ndjson)\.gz$/i, 'records'],
  [/\.(bin|raw)(\.gz)?$/i, 'raw'],
  [/\.(csv|tsv|txt)(\.gz)?$/i, 'table'],
] as const;

/** JSON that starts with an object has columns, unless that object is one array with its dtype or its shape. */
const RECORDS =
  /^\s*(\[\s*\{|\{(?!\s*"(dtype"\s*:\s*"\w+"\s*,\s*"(shape|data)"|shape"\s*:\s*\[|data"\s*:[\s[]*[^\s[{])))/;
const START_BYTES = 4096;

export async function sourceOf(name: string, word: string): Promise<Source> {
  const [path, columns] = splitColumns(word);
  if (path === '-') return { ...(await standardInput()), columns };
  const [, kind] = EXTENSIONS.find(([pattern]) => pattern.test(path)) ?? [];
  if (!kind && columns === undefined && LITERAL.test(word))
    return { kind: 'literal', input: Readable.from([word]), label: `input ${name}` };
  const hasRecords = kind === 'json' && RECORDS.test(await startOf(path));
  return { kind: hasRecords ? 'records' : (kind ?? 'unknown'), input: path, label: path, columns };
}

/** A file with that very name wins. Otherwise the file is the longest start of the word that exists. */
function splitColumns(word: string): [path: string, columns?: string] {
  if (existsSync(word)) return [word];
  const splits = [...word.matchAll(/:/g)].map(({ index }): [string, string] => [
    word.slice(0, index),
    word.slice(index + 1),
  ]);
  const looksLikeFile = ([path]: [string, string]): boolean =>
    EXTENSIONS.some(([pattern]) => pattern.test(path));
  return (
    splits.findLast(([path]) => path === '-' || existsSync(path)) ?? splits.find(looksLikeFile) ?? [word]
  );
}

/** A pipe can be read only once, so it isn't looked into. A file that can't be read is reported later. */
async function startOf(path: string): Promise<string> {
  try {
    return statSync(path).isFile() ? await text(createReadStream(path, { end: START_BYTES })) : '';
  } catch {
    return '';
  }
}

/** Looks at the first bytes, so that flags meant for tables pass over a piped array. */
async function standardInput(): Promise<Source> {
  const chunks = process.stdin[Symbol.asyncIterator]();
  const { done, value: first } = await chunks.next();
  const json = () => (RECORDS.test(first.toString('utf8', 0, START_BYTES)) ? 'records' : 'json');
  const kind = done ? 'table' : first[0] === 0x93 ? 'array' : first[0] === 0x7b ? json() : 'unknown';
  async function* all(): AsyncGenerator<Uint8Array> {
    if (!done) yield first;
    yield* chunks;
  }
  return { kind, input: all(), label: 'standard input' };
}
