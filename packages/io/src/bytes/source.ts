import { type FileHandle, open } from 'node:fs/promises';
import { badFile } from '../errors.js';
import type { Progress } from '../options.js';

interface Feed {
  /** Fills part of `into`, and gives 0 at the end. */
  read(into: Uint8Array): Promise<number>;
  close(): Promise<unknown>;
}

const CHUNK_BYTES = 256 * 1024;

/** The bytes of a file or a stream, in order, with look-ahead. */
export class ByteSource {
  /** The bytes consumed so far. */
  position = 0;
  readonly #feed: Feed;
  readonly #onProgress: Progress | undefined;
  #ahead: Uint8Array = new Uint8Array(0);

  private constructor(
    readonly name: string,
    feed: Feed,
    onProgress: Progress | undefined,
    /** Only for a regular file, which can also be read at any position. */
    readonly file?: { readonly handle: FileHandle; readonly size: number },
  ) {
    this.#feed = feed;
    this.#onProgress = onProgress;
  }

  static async ofFile(path: string, onProgress: Progress | undefined): Promise<ByteSource> {
    const handle = await open(path, 'r');
    const status = await handle.stat();
    if (status.isDirectory()) {
      await handle.close();
      throw badFile(path, 'it is a directory, not a file.');
    }
    const feed: Feed = {
      read: async (into) => (await handle.read(into, 0, into.length, null)).bytesRead,
      close: () => handle.close(),
    };
    return new ByteSource(
      path,
      feed,
      onProgress,
      status.isFile() ? { handle, size: status.size } : undefined,
    );
  }

  static ofStream(
    name: string,
    stream: AsyncIterable<Uint8Array | string>,
    onProgress?: Progress,
  ): ByteSource {
    const chunks = stream[Symbol.asyncIterator]();
    let rest: Uint8Array = new Uint8Array(0);
    const read = async (into: Uint8Array): Promise<number> => {
      while (rest.length === 0) {
        const { done, value } = await chunks.next();
        if (done) return 0;
        rest = typeof value === 'string' ? Buffer.from(value) : value;
      }
      const count = Math.min(rest.length, into.length);
      into.set(rest.subarray(0, count));
      rest = rest.subarray(count);
      return count;
    };
    return new ByteSource(name, { read, close: async () => chunks.return?.() }, onProgress);
  }

  /** The next `count` bytes, or fewer at the end, without consuming them. */
  async peek(count: number): Promise<Buffer> {
    if (this.#ahead.length < count) {
      const grown = new Uint8Array(count);
      grown.set(this.#ahead);
      this.#ahead = grown.subarray(0, await this.#fillFromFeed(grown, this.#ahead.length));
    }
    return Buffer.from(this.#ahead.buffer, this.#ahead.byteOffset, Math.min(count, this.#ahead.length));
  }

  /** Fills all of `into` unless the end comes first, and returns the count. */
  async fill(into: Uint8Array): Promise<number> {
    const known = this.#ahead.subarray(0, into.length);
    into.set(known);
    this.#ahead = this.#ahead.subarray(known.length);
    const count = await this.#fillFromFeed(into, known.length);
    this.advance(count);
    return count;
  }

  advance(count: number): void {
    this.position += count;
    this.#onProgress?.(this.position, this.file?.size);
  }

  async *chunks(): AsyncGenerator<Buffer> {
    for (;;) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const count = await this.fill(chunk);
      if (count > 0) yield chunk.subarray(0, count);
      if (count < CHUNK_BYTES) return;
    }
  }

  async close(): Promise<void> {
    await this.#feed.close();
  }

  async #fillFromFeed(into: Uint8Array, start: number): Promise<number> {
    let filled = start;
    while (filled < into.length) {
      const count = await this.#feed.read(into.subarray(filled));
      if (count === 0) break;
      filled += count;
    }
    return filled;
  }
}
