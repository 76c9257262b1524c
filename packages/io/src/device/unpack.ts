// Decompresses a batch's blocks. Codecs that don't suit a card run on the host's threads, in their reference libraries.
import { promisify } from 'node:util';
import { brotliDecompress, gunzip } from 'node:zlib';
import type { BufferOf } from '@warpdock/core';
import { copyInBackground } from '@warpdock/core/extend';
import { BLOCK_CELLS, CODECS, decompress, decompressZstd } from '@warpdock/kernels-decode';
import { readAhead } from '../bytes/read-ahead.js';
import type { Allocations } from './allocations.js';

export type Codec = keyof typeof CODECS;

const BY_NODE = new Map<number, typeof gunzip.__promisify__>([
  [CODECS.gzip, promisify(gunzip)],
  [CODECS.brotli, promisify(brotliDecompress)],
]);

/** The most bytes that one byte can stand for. Zstandard and Brotli have no useful bound. */
const MOST_RATIOS: Partial<Record<Codec, number>> = {
  stored: 1,
  snappy: 22,
  lz4: 256,
  lz4Hadoop: 256,
  lz4Frame: 256,
  gzip: 1032,
};

export const needsHost = (codec: Codec): boolean =>
  codec === 'zstd' || codec === 'gzip' || codec === 'brotli';

export const couldHold = (codec: Codec, storedBytes: number, bytes: number): boolean =>
  bytes <= storedBytes * (MOST_RATIOS[codec] ?? bytes);

export interface Packed {
  readonly stored: BufferOf<'uint8'>;
  /** A row for each block, as `decompress` takes them. */
  readonly blocks: BufferOf<'float64'>;
  readonly codecs: ReadonlySet<Codec>;
  /** Of the result. */
  readonly size: number;
}

/**
 * `packed` lies in `source`, which must be on the host if any codec needs that, and which is freed of the stored bytes. The result
 * lies in `target`. `damaged` is the number of a block that can't be unpacked, or -1.
 */
export async function unpack(
  source: Allocations,
  { stored, blocks, codecs, size }: Packed,
  target: Allocations,
): Promise<{ bytes: BufferOf<'uint8'>; damaged: number }> {
  const bytes = source.empty('uint8', size);
  const kernels = codecs.has('zstd') ? [decompress, decompressZstd] : [decompress];
  const flags = await Promise.all(
    kernels.map((kernel) => source.hold(kernel(stored, blocks, bytes, source.on)).read(source.on)),
  );
  let damaged = Math.max(...flags.map((own) => own.indexOf(1)));
  if (damaged < 0 && (codecs.has('gzip') || codecs.has('brotli')))
    damaged = await unpackByNode(source, stored, blocks, bytes);
  source.free(stored);
  if (source.context === target.context) return { bytes, damaged };

  const copy = target.empty('uint8', size);
  await copyInBackground(copy, bytes);
  source.free(bytes);
  return { bytes: copy, damaged };
}

async function unpackByNode(
  memory: Allocations,
  stored: BufferOf<'uint8'>,
  blocks: BufferOf<'float64'>,
  target: BufferOf<'uint8'>,
): Promise<number> {
  const [input, cells] = await Promise.all([stored.read(memory.on), blocks.read(memory.on)]);
  const tasks = Array.from({ length: cells.length / BLOCK_CELLS }, (_, index) => async () => {
    const [codec = 0, from = 0, storedBytes = 0, to = 0, bytes = 0] = cells.subarray(index * BLOCK_CELLS);
    const library = BY_NODE.get(codec);
    if (!library) return -1;
    const options = { maxOutputLength: bytes, chunkSize: Math.min(Math.max(bytes + 1, 64), 2 ** 22) };
    const output = await library(input.subarray(from, from + storedBytes), options).catch(() => undefined);
    if (output?.length !== bytes) return index;
    target.subarray(to, to + bytes).write(new Uint8Array(output.buffer, output.byteOffset, bytes), memory.on);
    return -1;
  });
  for await (const index of readAhead(tasks, 32)) if (index >= 0) return index;
  return -1;
}
