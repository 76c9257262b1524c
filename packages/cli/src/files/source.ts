// What one word of the command line stands for.
import { createReadStream, existsSync, statSync } from 'node:fs';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { formatOfName, listFiles } from '@warpdock/io';
import { UsageError } from '../failure.js';
import { type InputKind, KIND_OF_FORMAT } from './formats.js';

export interface Source {
  readonly kind: InputKind;
  readonly input: string | readonly string[] | AsyncIterable<Uint8Array | string>;
  readonly label: string;
  /** From FILE:COLUMNS. */
  readonly columns?: string;
}

export const FILES_HELP = 'files, folders or patterns, one of them as FILE:COLUMNS, or - for standard input';

const PATTERN = /[*?[{]/;
const LITERAL =
  /^\s*(\[[\s\d.,+\-[\]]|\[.*\]\s*$|[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|nan|inf|infinity)$|true$|false$)/i;

/** JSON that starts with an object has columns, unless that object is one array with its dtype or its shape. */
const RECORDS =
  /^\s*(\[\s*\{|\{(?!\s*"(dtype"\s*:\s*"\w+"\s*,\s*"(shape|data)"|shape"\s*:\s*\[|data"\s*:[\s[]*[^\s[{])))/;
const START_BYTES = 4096;
const NPY_FIRST_BYTE = 0x93;
/** PNG, JPEG and WAV, as Latin-1. */
const MEDIA = /^(\x89PNG|\xff\xd8\xff|(RIFF|RF64).{4}WAVE)/s;

export async function sourceOf(name: string, word: string): Promise<Source> {
  const [path, columns] = splitColumns(word);
  if (path === '-') return { ...(await standardInput()), columns };
  if (!formatOfName(path) && columns === undefined && LITERAL.test(word))
    return { kind: 'literal', input: Readable.from([word]), label: `input ${name}` };
  return { kind: await kindOfFiles(path), input: path, label: path, columns };
}

/** For a command with one input, which may be several files, as when the shell has expanded a pattern. */
export async function sourceOfAll(name: string, words: readonly string[]): Promise<Source> {
  const [first = '', ...others] = words;
  if (others.length === 0) return sourceOf(name, first);
  if (words.includes('-')) throw new UsageError("- can't be one of several files.");
  const picked = words.find((word) => splitColumns(word).length > 1);
  if (picked)
    throw new UsageError(
      `${picked}: several files are read as one table, so pick their columns with --columns.`,
    );
  return { kind: await kindOfFiles(first), input: words, label: `${first} and ${others.length} more` };
}

/** A folder or a pattern is of the kind of its first file. One that has no files is reported when it is read. */
async function kindOfFiles(given: string): Promise<InputKind> {
  const [first = given] = await listFiles(given).catch(() => []);
  return kindOfFile(first);
}

async function kindOfFile(path: string): Promise<InputKind> {
  const format = formatOfName(path);
  if (format !== 'json' && format !== 'jsonl') return format ? KIND_OF_FORMAT[format] : 'unknown';
  // Either may hold records or one array. Compressed JSON isn't looked into, and is taken for records.
  return /\.gz$/i.test(path) ? 'records' : kindOfJson(await startOf(path));
}

const kindOfJson = (start: string): InputKind => (RECORDS.test(start) ? 'records' : 'json');

/**
 * Splits FILE:COLUMNS, unless a file has that very name. Of several colons, the last one that follows an existing file
 * is used.
 */
function splitColumns(word: string): [path: string, columns?: string] {
  if (existsSync(word)) return [word];
  const splits = [...word.matchAll(/:/g)].map(({ index }): [string, string] => [
    word.slice(0, index),
    word.slice(index + 1),
  ]);
  const looksLikeFile = ([path]: [string, string]): boolean => formatOfName(path) !== undefined;
  // The names of partitions may have colons, as times do.
  const looksLikePattern = ([path, rest]: [string, string]): boolean =>
    PATTERN.test(path) && !LITERAL.test(word) && !/[/*]/.test(rest) && !formatOfName(word);
  return (
    splits.findLast(([path]) => path === '-' || existsSync(path)) ??
    splits.find(looksLikeFile) ??
    splits.findLast(looksLikePattern) ?? [word]
  );
}

/** A pipe can be read only once, so it isn't looked into. A file that can't be read is reported later. */
async function startOf(path: string): Promise<string> {
  try {
    return statSync(path, { bigint: true }).isFile()
      ? await text(createReadStream(path, { end: START_BYTES }))
      : '';
  } catch {
    return '';
  }
}

/** Looks at the first bytes, so that flags which are meant for tables aren't applied to a piped array. */
async function standardInput(): Promise<Source> {
  const chunks = process.stdin[Symbol.asyncIterator]();
  const { done, value: first } = await chunks.next();
  async function* all(): AsyncGenerator<Uint8Array> {
    if (!done) yield first;
    yield* chunks;
  }
  return { kind: done ? 'delimited' : kindOfBytes(first), input: all(), label: 'standard input' };
}

function kindOfBytes(start: Buffer): InputKind {
  if (start[0] === NPY_FIRST_BYTE) return 'array';
  if (MEDIA.test(start.toString('latin1', 0, START_BYTES))) return 'media';
  const characters = start.toString('utf8', 0, START_BYTES);
  return characters.startsWith('{') ? kindOfJson(characters) : 'unknown';
}
