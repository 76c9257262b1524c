// Finds a WAV file's samples. The library that parses their format reads only whole files, so the chunks are walked here.
import { SampleFormat, WaveFormatHeader } from '@echogarden/wave-codec/dist/WaveFormatHeader.js';
import type { RandomAccessFile } from '../bytes/random-access.js';
import { badFile, cutShort } from '../errors.js';
import { formatOfSignature, SIGNATURE_BYTES } from '../format.js';
import { type ReadOptions, warn } from '../options.js';

export interface Sound {
  readonly sampleRate: number;
  readonly channels: number;
  readonly isFloat: boolean;
  readonly sampleBytes: number;
  /** Where the samples start. */
  readonly start: number;
  /** The samples of each channel. */
  readonly frames: number;
}

interface Chunk {
  readonly id: string;
  readonly start: number;
  readonly size: number;
}

const RIFF_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;
const FORMAT_BYTES = { least: 16, most: 40 };
const CONVERT = 'Convert it to PCM, as with `ffmpeg -i IN OUT.wav`.';

export async function readSound(file: RandomAccessFile, options: ReadOptions): Promise<Sound> {
  const { name } = file;
  const riff = await file.read(0, Math.min(SIGNATURE_BYTES, file.size));
  if (formatOfSignature(riff) !== 'wav')
    throw badFile(name, `it is not a WAV file that starts with RIFF or RF64, and then WAVE. ${CONVERT}`);
  const chunks = new Map<string, Chunk>();
  for await (const chunk of chunksOf(file, RIFF_BYTES)) {
    if (['fmt ', 'ds64', 'data'].includes(chunk.id)) chunks.set(chunk.id, chunk);
    if (chunks.has('fmt ') && chunks.has('data')) break;
  }
  const [fmt, data, ds64] = ['fmt ', 'data', 'ds64'].map((id) => chunks.get(id));
  if (!fmt || !data) throw cutShort(name, `it has no "${fmt ? 'data' : 'fmt '}" chunk`);
  const format = await readFormat(file, fmt);
  const frameBytes = format.channels * format.sampleBytes;

  // RF64 is for files of over 4 GiB, and has its sizes in a chunk of their own.
  const riffSize = ds64 ? file.readInteger(ds64.start, 8) : riff.readUInt32LE(4);
  const stated = ds64 ? file.readInteger(ds64.start + 8, 8) : data.size;
  const left = file.size - data.start;
  const isStreamed =
    isPlaceholder(stated, frameBytes) && !(stated <= left && (await isTail(file, data.start + stated)));
  // A chunk of an odd size is followed by a byte of padding.
  const size = isStreamed ? left - (left % 2 === 0 && left % frameBytes === 1 ? 1 : 0) : stated;
  file.checkRange(data.start, size);
  if (size % frameBytes !== 0)
    throw cutShort(name, `its ${size} bytes of samples aren't whole frames of ${frameBytes} bytes`);

  const end = Math.max(data.start + size + (size % 2), isPlaceholder(riffSize, 0) ? file.size : riffSize + 8);
  if (end < file.size && !/^(ID3|TAG)/.test((await file.read(end, Math.min(3, file.size - end))).toString()))
    warn(
      options,
      `${name}: its header doesn't count its last ${file.size - end} bytes, so they are left out.`,
    );
  return { ...format, start: data.start, frames: size / frameBytes };
}

async function* chunksOf(file: RandomAccessFile, from: number): AsyncGenerator<Chunk> {
  for (let at = from; at + CHUNK_HEADER_BYTES <= file.size; ) {
    const header = await file.read(at, CHUNK_HEADER_BYTES);
    const [id, start, size] = [
      header.toString('latin1', 0, 4),
      at + CHUNK_HEADER_BYTES,
      header.readUInt32LE(4),
    ];
    if (!/^[ -~]{4}$/.test(id)) return;
    yield { id, start, size };
    at = start + size + (size % 2);
  }
}

/** A program that writes to a pipe can't go back to fill in a size. It leaves 0, or 4 GiB, or as sox does, nearly 2 GiB. */
function isPlaceholder(size: number, frameBytes: number): boolean {
  return size === 0 || size === 0xffffffff || (size >= 0x7ffff000 - frameBytes && size <= 0x80000000);
}

/** Whether nothing but whole chunks follows, which shows that a size is true although it looks like a placeholder. */
async function isTail(file: RandomAccessFile, from: number): Promise<boolean> {
  let end = from;
  for await (const { start, size } of chunksOf(file, from + (from % 2))) end = start + size;
  return end === file.size || end + (end % 2) === file.size;
}

async function readFormat(
  file: RandomAccessFile,
  { start, size }: Chunk,
): Promise<Omit<Sound, 'start' | 'frames'>> {
  const { name } = file;
  if (size < FORMAT_BYTES.least) throw badFile(name, `it is damaged: its format has only ${size} bytes.`);
  const bytes = await file.read(start, Math.min(size, FORMAT_BYTES.most));
  const refusal = (got: string): Error =>
    badFile(
      name,
      `expected uncompressed samples, as integers of 8, 16, 24 or 32 bits or as floats. ${got}. ${CONVERT}`,
    );
  let format: WaveFormatHeader;
  try {
    format = WaveFormatHeader.deserializeFrom(bytes);
  } catch (error) {
    throw refusal((error as Error).message);
  }
  const {
    sampleFormat,
    channelCount: channels,
    sampleRate,
    bytesPerSample: sampleBytes,
    blockAlign,
  } = format;
  if (sampleFormat !== SampleFormat.PCM && sampleFormat !== SampleFormat.Float)
    throw refusal(`These are compressed with ${sampleFormat === SampleFormat.Alaw ? 'A-law' : 'mu-law'}`);
  const frameBytes = bytes.readUInt16LE(12);
  if (channels === 0 || frameBytes !== blockAlign)
    throw badFile(
      name,
      `it is damaged: ${channels} channels of ${format.bitDepth} bits don't make its frames of ${frameBytes} bytes.`,
    );
  return { sampleRate, channels, isFloat: sampleFormat === SampleFormat.Float, sampleBytes };
}
