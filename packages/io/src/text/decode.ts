import { isUtf8 } from 'node:buffer';
import { TextDecoder } from 'node:util';
import type { ByteSource } from '../bytes/source.js';
import { badFile } from '../errors.js';
import { badOption } from '../options.js';

const SAMPLE_BYTES = 64 * 1024;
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
  readonly chunks: AsyncIterable<string>;
}

/** Where labels are kept, a byte that isn't in the encoding is an error, since it could make two labels one. */
export async function openText(
  source: ByteSource,
  encoding: string | undefined,
  keepsLabels: boolean,
): Promise<Text> {
  const sample = await source.peek(SAMPLE_BYTES);
  const signature = sample.toString('hex', 0, 4);
  const [, otherFile] = OTHER_FILES.find(([mark]) => signature.startsWith(mark)) ?? [];
  if (otherFile) throw badFile(source.name, `it is ${otherFile}.`);

  const label = encoding ?? MARKS.find(([mark]) => signature.startsWith(mark))?.[1] ?? guessEncoding(sample);
  const start = decoderFor(label).decode(sample);
  if (start.includes('\0')) {
    throw badFile(
      source.name,
      'it is neither text nor a known format. For raw binary, pass --format raw and --dtype.',
    );
  }
  return { start, chunks: decode(source, decoderFor(label, keepsLabels)) };
}

/**
 * Digits are the same in every Windows code page, so the choice among those only affects names and labels. A library such as
 * chardet can't take this over: it finds UTF-16 only by a BOM, and takes some short tables for Japanese.
 */
function guessEncoding(sample: Buffer): string {
  const isMostlyZero = (parity: number): boolean =>
    sample.filter((byte, index) => byte === 0 && index % 2 === parity).length > sample.length / 4;
  const [hasZeroEvens, hasZeroOdds] = [isMostlyZero(0), isMostlyZero(1)];
  if (hasZeroEvens !== hasZeroOdds) return hasZeroOdds ? 'utf-16le' : 'utf-16be';
  // The sample may end inside a character.
  const end = sample.length < SAMPLE_BYTES ? sample.length : sample.findLastIndex((byte) => byte < 0x80) + 1;
  return isUtf8(sample.subarray(0, end)) ? 'utf-8' : 'windows-1252';
}

function decoderFor(label: string, fatal = false): TextDecoder {
  try {
    return new TextDecoder(label, { fatal });
  } catch {
    throw badOption('encoding', 'one such as utf-8, utf-16le or windows-1251', label);
  }
}

async function* decode(source: ByteSource, decoder: TextDecoder): AsyncGenerator<string> {
  try {
    for await (const chunk of source.chunks()) {
      for (let start = 0; start < chunk.length; start += PIECE_BYTES)
        yield decoder.decode(chunk.subarray(start, start + PIECE_BYTES), { stream: true });
    }
    yield decoder.decode();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error;
    throw badFile(
      source.name,
      `it is not valid ${decoder.encoding}. Name its encoding, as in --encoding windows-1252.`,
    );
  }
}
