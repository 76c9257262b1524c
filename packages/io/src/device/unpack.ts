// Decompresses a batch's blocks. Codecs that don't suit a card run on the host's threads, in their reference libraries.
import { setImmediate } from 'node:timers/promises';
import { promisify } from 'node:util';
import { brotliDecompress, gunzip } from 'node:zlib';
import type { BufferOf } from '@warpdock/core';
import { blockRow, CODECS, decompress, decompressZstd } from '@warpdock/kernels-decode';
import { readAhead } from '../bytes/read-ahead.js';
import type { Allocations } from './allocations.js';
import { Rows } from './rows.js';

export type Codec = keyof typeof CODECS | keyof typeof BY_NODE;

const BY_NODE = { gzip: promisify(gunzip), brotli: promisify(brotliDecompress) };

/** The most bytes that one byte can stand for. Zstandard and Brotli have no useful bound. */
const MOST_RATIOS: Partial<Record<Codec, number>> = {
  stored: 1,
  snappy: 22,
  lz4: 256,
  lz4Hadoop: 256,
  lz4Frame: 256,
  gzip: 1032,
};

/** A copy from the host holds the event loop, for a few milliseconds at this size. */
const COPY_BYTES = 48 * 1024 * 1024;

export const needsHost = (codec: Codec): boolean =>
  codec === 'zstd' || codec === 'gzip' || codec === 'brotli';

export const couldHold = (codec: Codec, storedBytes: number, bytes: number): boolean =>
  bytes <= storedBytes * (MOST_RATIOS[codec] ?? bytes);

export interface Unpacked<Owner> {
  readonly bytes: BufferOf<'uint8'>;
  /** The owner of a block that is damaged, if one is. */
  readonly damaged: Owner | undefined;
}

/** `Owner` is whatever tells the caller which block is meant. */
export class Unpacker<Owner> {
  size = 0;
  readonly #blocks: Partial<
    Record<'kernel' | 'zstd' | keyof typeof BY_NODE, { blocks: Rows; owners: Owner[] }>
  > = {};

  /** Moves on to a place that is aligned for any value, and gives it. */
  align(): number {
    this.size = 16 * Math.ceil(this.size / 16);
    return this.size;
  }

  add(owner: Owner, codec: Codec, from: number, storedBytes: number, bytes: number): void {
    if (bytes === 0) return;
    const key = needsHost(codec) ? (codec as 'zstd') : 'kernel';
    this.#blocks[key] ??= { blocks: new Rows(5), owners: [] };
    const { blocks, owners } = this.#blocks[key];
    blocks.add(blockRow({ codec: CODECS[codec as 'zstd'] ?? -1, from, storedBytes, to: this.size, bytes }));
    owners.push(owner);
    this.size += bytes;
  }

  /** `stored` lies in `source`, which must be on the host if any codec needs that. The result lies in `target`. */
  async run(source: Allocations, stored: BufferOf<'uint8'>, target: Allocations): Promise<Unpacked<Owner>> {
    const bytes = source.empty('uint8', this.size);
    let damaged: Owner | undefined;
    for (const [key, { blocks, owners }] of Object.entries(this.#blocks)) {
      if (key === 'kernel' || key === 'zstd') {
        const table = blocks.upload(source);
        const flags = source.hold(
          (key === 'zstd' ? decompressZstd : decompress)(stored, table, bytes, source.on),
        );
        damaged ??= owners[(await flags.read(source.on)).indexOf(1)];
      } else {
        damaged ??=
          owners[await unpackByNode(BY_NODE[key as keyof typeof BY_NODE], source, stored, blocks, bytes)];
      }
    }
    source.free(stored);
    if (source.context === target.context) return { bytes, damaged };

    const copy = target.empty('uint8', this.size);
    for (let at = 0; at < this.size; at += COPY_BYTES) {
      if (at > 0) await setImmediate();
      copy.subarray(at, at + COPY_BYTES).copyFrom(bytes.subarray(at, at + COPY_BYTES), target.on);
    }
    source.free(bytes);
    return { bytes: copy, damaged };
  }
}

/** Gives the first block that is damaged, or -1. */
async function unpackByNode(
  unpack: (typeof BY_NODE)['gzip' | 'brotli'],
  memory: Allocations,
  stored: BufferOf<'uint8'>,
  blocks: Rows,
  target: BufferOf<'uint8'>,
): Promise<number> {
  const input = await stored.read(memory.on);
  const tasks = Array.from({ length: blocks.length }, (_, index) => async () => {
    const [, from = 0, storedBytes = 0, to = 0, bytes = 0] = blocks.at(index);
    const options = { maxOutputLength: bytes, chunkSize: Math.min(Math.max(bytes + 1, 64), 2 ** 22) };
    const output = await unpack(input.subarray(from, from + storedBytes), options).catch(() => undefined);
    if (output?.length !== bytes) return index;
    target.subarray(to, to + bytes).write(new Uint8Array(output.buffer, output.byteOffset, bytes), memory.on);
    return -1;
  });
  for await (const index of readAhead(tasks, 16)) if (index >= 0) return index;
  return -1;
}
