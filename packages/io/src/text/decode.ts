import { TextDecoder } from 'node:util';
import type { WarpdockError } from '@warpdock/core';
import type { ByteSource } from '../bytes/source.js';
import { badFile } from '../errors.js';
import { badOption } from '../options.js';

const START_BYTES = 8 * 1024;
/** V8 gives a larger string pages of its own, which takes longer than decoding it. */
const PIECE_BYTES = 32 * 1024;

const MARKS = [
  ['efbbbf', 'utf-8'],
  ['fffe', 'utf-16le'],
  ['feff', 'utf-16be'],
] as const;

const OTHER_FILES = [
  ['504b0304', 'a zip archive, such as an Excel workbook. Save it as CSV'],
  ['d0cf11e0', 'an Excel workbook. Save it as CSV'],
  ['28b52ffd', 'compressed with zstd. Pipe it through `unzstd`'],
  ['fd377a58', 'compressed with xz. Pipe it through `unxz`'],
  ['fffe0000', 'UTF-32. Save it as UTF-8'],
  ['0000feff', 'UTF-32. Save it as UTF-8'],
] as const;

export interface Text {
  /** Its first few thousand characters. */
  readonly start: string;
  /** Its bytes in UTF-8, without a byte order mark. If it claims to be UTF-8 already, they are the file's own, unchecked. */
  utf8(): Promise<ByteSource>;
}

/** Where labels are kept, a byte that isn't in the encoding is an error, since it could make two labels one. */
export async function openText(
  source: ByteSource,
  encoding: string | undefined,
  keepsLabels: boolean,
): Promise<Text> {
  const sample = await source.peek(START_BYTES);
  const signature = sample.toString('hex', 0, 4);
  const [, otherFile] = OTHER_FILES.find(([mark]) => signature.startsWith(mark)) ?? [];
  if (otherFile) throw badFile(source.name, `it is ${otherFile}.`);

  const [mark = '', label = encoding ?? 'utf-8'] = MARKS.find(([mark]) => signature.startsWith(mark)) ?? [];
  const decoder = decoderFor(label);
  const start = decoder.decode(sample);
  if (start.includes('\0')) {
    throw badFile(
      source.name,
      'it has null bytes, so it is not text, and it is of no known format. For raw binary, pass --format raw and --dtype. ' +
        'For UTF-16 without a byte order mark, pass --encoding utf-16le or utf-16be.',
    );
  }
  async function utf8(): Promise<ByteSource> {
    if (decoder.encoding !== 'utf-8') return source.derive(decode(source, label, keepsLabels));
    if (mark) await source.fill(new Uint8Array(mark.length / 2));
    return source;
  }
  return { start, utf8 };
}

/** `subject` is the part of the file that has bytes which aren't in the encoding. */
export function notInEncoding(file: string, subject: string, encoding = 'utf-8'): WarpdockError {
  return badFile(
    file,
    `${subject} is not valid ${encoding}. Name its encoding, as in --encoding windows-1252.`,
  );
}

function decoderFor(label: string, fatal = false): TextDecoder {
  try {
    return new TextDecoder(label, { fatal });
  } catch {
    throw badOption('encoding', 'one such as utf-8, utf-16le or windows-1251', label);
  }
}

async function* decode(source: ByteSource, label: string, fatal: boolean): AsyncGenerator<string> {
  const decoder = decoderFor(label, fatal);
  try {
    for await (const chunk of source.chunks()) {
      for (let start = 0; start < chunk.length; start += PIECE_BYTES)
        yield decoder.decode(chunk.subarray(start, start + PIECE_BYTES), { stream: true });
    }
    yield decoder.decode();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error;
    throw notInEncoding(source.name, 'it', decoder.encoding);
  }
}
