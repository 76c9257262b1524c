// What one word of the command line stands for.
import { Readable } from 'node:stream';

export interface Source {
  /** `unknown` is a file whose name doesn't say. */
  readonly kind: 'npy' | 'json' | 'unknown' | 'raw' | 'table' | 'literal';
  readonly input: string | AsyncIterable<Uint8Array | string>;
  readonly label: string;
}

const LITERAL =
  /^\s*(\[[\s\d.,+\-[\]]|\[.*\]\s*$|[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|nan|inf|infinity)$|true$|false$)/i;

const EXTENSIONS = [
  [/\.npy$/i, 'npy'],
  [/\.json$/i, 'json'],
  [/\.(bin|raw)$/i, 'raw'],
  [/\.(csv|tsv|txt)$/i, 'table'],
] as const;

export async function sourceOf(name: string, word: string): Promise<Source> {
  if (word === '-') return standardInput();
  const [, kind] = EXTENSIONS.find(([pattern]) => pattern.test(word)) ?? [];
  if (!kind && LITERAL.test(word))
    return { kind: 'literal', input: Readable.from([word]), label: `input ${name}` };
  return { kind: kind ?? 'unknown', input: word, label: word };
}

/** Looks at the first byte, so that flags meant for tables pass over a piped array. */
async function standardInput(): Promise<Source> {
  const chunks = process.stdin[Symbol.asyncIterator]();
  const { done, value: first } = await chunks.next();
  const kind = done ? 'table' : first[0] === 0x93 ? 'npy' : first[0] === 0x7b ? 'json' : 'unknown';
  async function* all(): AsyncGenerator<Uint8Array> {
    if (!done) yield first;
    yield* chunks;
  }
  return { kind, input: all(), label: 'standard input' };
}
