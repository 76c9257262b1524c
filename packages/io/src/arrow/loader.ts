// Gathers the parts of buffers that a batch needs into one buffer on the device.
import type { BufferOf } from '@warpdock/core';
import { BLOCK_CELLS, blockRow, CODECS } from '@warpdock/kernels-decode';
import type { Allocations } from '../device/allocations.js';
import { Arena } from '../device/fields.js';
import { loadRanges, type Range } from '../device/load.js';
import { type Codec, couldHold, needsHost, unpack } from '../device/unpack.js';
import type { Workspace } from '../device/workspace.js';
import { badFile } from '../errors.js';
import { MAX_BLOCK_BYTES } from '../limits.js';
import type { Stored } from './arrays.js';
import { damaged } from './fields.js';

/** A compressed buffer starts with its whole length, or with -1 if compressing didn't help. */
const PREFIX_BYTES = 8;

export const isCompressed = (stored: Stored): boolean =>
  !(stored instanceof Uint8Array) && stored.codec !== undefined;

/** The offset at `index`, of a buffer that isn't compressed. */
export function offsetAt(stored: Stored, index: number, width: number): number {
  if ((index + 1) * width > stored.length) damaged('a buffer is shorter than its column');
  if (!(stored instanceof Uint8Array))
    return stored.file.readInteger(stored.position + index * width, width as 4 | 8);
  const view = new DataView(stored.buffer, stored.byteOffset + index * width);
  return width === 4 ? view.getInt32(0, true) : Number(view.getBigInt64(0, true));
}

/** Its buffers are all in memory, all plain or all compressed. */
export class Loader {
  readonly #ranges: Range[] = [];
  readonly #inMemory: [at: number, bytes: Uint8Array][] = [];
  /** One for each range, if they are compressed. */
  readonly #blocks: number[][] = [];
  readonly #codecs = new Set<Codec>();
  readonly #unpacked = new Arena();
  #loaded = 0;

  /** Where the next part will be. */
  get size(): number {
    return this.#blocks.length > 0 ? this.#unpacked.size : this.#loaded;
  }

  /** Gives the place and the length of the bytes from `begin` to `end`, or to the end of the buffer. */
  add(stored: Stored | undefined, begin = 0, end?: number): { from: number; bytes: number } {
    if (!stored || !isCompressed(stored) || stored.length === 0)
      return this.#addPlain(stored, begin, end ?? stored?.length ?? 0);
    const { file, position, length, codec = 'stored' } = stored as Exclude<Stored, Uint8Array>;
    const [stated, storedBytes] = [file.readInteger(position, PREFIX_BYTES), length - PREFIX_BYTES];
    const [own, bytes] = stated === -1 ? ['stored' as const, storedBytes] : [codec, stated];
    if (bytes > MAX_BLOCK_BYTES)
      throw badFile(
        file.name,
        `a buffer has ${bytes} bytes, and the limit is ${MAX_BLOCK_BYTES}. Save it in smaller batches.`,
      );
    if (storedBytes < 0 || bytes < (end ?? begin) || !couldHold(own, storedBytes, bytes))
      damaged("a buffer doesn't have the length that it promises");
    if (bytes === 0) return { from: this.size, bytes };
    const to = this.#unpacked.take(bytes);
    this.#blocks.push(
      blockRow({ codec: CODECS[own], from: this.#loaded + PREFIX_BYTES, storedBytes, to, bytes }),
    );
    this.#codecs.add(own);
    this.#ranges.push({ file, position, length });
    this.#loaded += length;
    return { from: to + begin, bytes: (end ?? bytes) - begin };
  }

  async load(work: Workspace, memory: Allocations): Promise<BufferOf<'uint8'>> {
    if (this.#inMemory.length > 0) {
      const buffer = memory.empty('uint8', this.#loaded);
      for (const [at, bytes] of this.#inMemory)
        buffer.subarray(at, at + bytes.length).write(bytes, memory.on);
      return buffer;
    }
    const source = [...this.#codecs].some(needsHost) ? work.onHost(memory) : memory;
    const stored = await loadRanges(source, this.#ranges);
    if (this.#blocks.length === 0) return stored;
    const blocks = source.table(this.#blocks, BLOCK_CELLS);
    const { bytes, damaged: block } = await unpack(
      source,
      { stored, blocks, codecs: this.#codecs, size: this.#unpacked.size },
      memory,
    );
    if (block >= 0) damaged(`the buffer at byte ${this.#ranges[block]?.position} can't be decompressed`);
    return bytes;
  }

  #addPlain(stored: Stored | undefined, begin: number, end: number): { from: number; bytes: number } {
    if (!(begin >= 0 && begin <= end && end <= (stored?.length ?? 0)))
      damaged('a buffer is shorter than its column');
    const place = { from: this.size, bytes: end - begin };
    if (!stored || begin === end) return place;
    // Later parts stay aligned if this one takes along some of the bytes after it, as far as there are any.
    let length = 8 * Math.ceil(place.bytes / 8);
    if (stored instanceof Uint8Array) this.#inMemory.push([place.from, stored.subarray(begin, end)]);
    else {
      length = Math.min(length, stored.file.size - stored.position - begin);
      this.#ranges.push({ file: stored.file, position: stored.position + begin, length });
    }
    this.#loaded += length;
    return place;
  }
}
