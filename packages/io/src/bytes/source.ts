import { closeSync, fstatSync, openSync, statSync } from 'node:fs';
import { mkdtemp, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { badFile } from '../errors.js';
import type { Progress } from '../options.js';
import { openFifoToRead } from './fifo.js';
import { RandomAccessFile, readAt } from './random-access.js';

interface Feed {
  /** Fills part of `into`, and gives 0 at the end. */
  read(into: Uint8Array, position: number): Promise<number>;
  close(): Promise<unknown>;
  /** Only for bytes that lie in a regular file, and so can also be read at any position. */
  readonly file?: { readonly fd: number; readonly start: number } | undefined;
}

const CHUNK_BYTES = 256 * 1024;

/** The bytes of a file or a stream, in order, with look-ahead. */
export class ByteSource {
  /** The bytes consumed so far. */
  position = 0;
  readonly #feed: Feed;
  readonly #onProgress: Progress | undefined;
  #ahead: Uint8Array = new Uint8Array(0);
  /** Where the next read of the feed starts. */
  #fed = 0;
  #origin: ByteSource | undefined;
  readonly #dependents: { close(): Promise<void> }[] = [];

  private constructor(
    readonly name: string,
    feed: Feed,
    onProgress: Progress | undefined,
    /** All its bytes, where that is known. */
    readonly size?: number,
  ) {
    this.#feed = feed;
    this.#onProgress = onProgress;
  }

  /** Opening on this thread takes a tenth of the time, which counts for a small file and for many files. */
  static async ofFile(path: string, onProgress: Progress | undefined): Promise<ByteSource> {
    // After a plain stat of a pipe, Node resolves the next import without following links.
    const status = statSync(path, { bigint: true });
    if (status.isDirectory()) throw badFile(path, 'it is a directory, not a file.');
    if (status.isFIFO()) return ByteSource.ofStream(path, await openFifoToRead(path), onProgress);
    if (!status.isFile()) return ByteSource.ofStream(path, (await open(path)).createReadStream(), onProgress);
    return ByteSource.ofRegularFile(path, onProgress);
  }

  static ofRegularFile(path: string, onProgress: Progress | undefined): ByteSource {
    const fd = openSync(path, 'r');
    const reads = new Set<Promise<number>>();
    let isOpen = true;
    const feed: Feed = {
      read(into, position) {
        const read = readAt(fd, into, position).finally(() => reads.delete(read));
        reads.add(read);
        return read;
      },
      // The descriptor's number may be given to another file as soon as it is closed.
      async close() {
        while (reads.size > 0) await Promise.allSettled(reads);
        if (isOpen) closeSync(fd);
        isOpen = false;
      },
      file: { fd, start: 0 },
    };
    return new ByteSource(path, feed, onProgress, fstatSync(fd).size);
  }

  /** One stretch of a file that is open already. */
  static ofRange(name: string, file: RandomAccessFile, offset: number, length: number): ByteSource {
    file.checkRange(offset, length);
    const start = file.start + offset;
    const read = (into: Uint8Array, position: number): Promise<number> =>
      readAt(file.fd, into.subarray(0, Math.max(0, length - position)), start + position);
    let reported = 0;
    const onProgress = (done: number): void => {
      file.onRead(done - reported);
      reported = done;
    };
    return new ByteSource(
      name,
      { read, close: async () => {}, file: { fd: file.fd, start } },
      onProgress,
      length,
    );
  }

  static ofStream(
    name: string,
    stream: AsyncIterable<Uint8Array | string>,
    onProgress?: Progress,
    size?: number,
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
    return new ByteSource(name, { read, close: async () => chunks.return?.() }, onProgress, size);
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
    this.#advance(count);
    return count;
  }

  /** Whether `rest` can give the bytes without copying them. */
  get isFile(): boolean {
    return this.#feed.file !== undefined;
  }

  /** The bytes that are left, to be read in any order. Those of a stream go through a temporary file, which has no name. */
  async rest(): Promise<RandomAccessFile> {
    const { name, position, size = 0 } = this;
    const { file } = this.#feed;
    if (file)
      return new RandomAccessFile(name, file.fd, file.start + position, size - position, (count) =>
        this.#advance(count),
      );
    const folder = await mkdtemp(join(tmpdir(), 'warpdock-'));
    const spool = this.alsoClose(
      await open(join(folder, 'spool'), 'w+').finally(() => rm(folder, { recursive: true })),
    );
    for await (const chunk of this.chunks()) await spool.appendFile(chunk);
    return new RandomAccessFile(name, spool.fd, 0, this.position - position, () => {});
  }

  async *chunks(): AsyncGenerator<Buffer> {
    const next = async (): Promise<Buffer> => {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      return chunk.subarray(0, await this.fill(chunk));
    };
    for (let chunk = await next(); chunk.length > 0; ) {
      const isLast = chunk.length < CHUNK_BYTES;
      // A file is read one chunk ahead. A stream isn't, since a read that waits would keep it from being closed.
      const ahead = this.#feed.file && !isLast ? next() : undefined;
      ahead?.catch(() => {});
      yield chunk;
      if (isLast) return;
      chunk = await (ahead ?? next());
    }
  }

  /** Bytes that are made from this source's, as by unzipping. They are closed with it. */
  derive(stream: AsyncIterable<Uint8Array | string>): ByteSource {
    const derived = this.alsoClose(ByteSource.ofStream(this.name, stream));
    derived.#origin = this;
    return derived;
  }

  /** Whether a read may wait for ever, as one from a pipe may. */
  get mayStall(): boolean {
    return this.#origin?.mayStall ?? !this.isFile;
  }

  /** Has `close` close something that was opened on top of this source. */
  alsoClose<T extends { close(): Promise<void> }>(dependent: T): T {
    this.#dependents.push(dependent);
    return dependent;
  }

  async close(): Promise<void> {
    for (const dependent of this.#dependents.splice(0)) await dependent.close();
    await this.#feed.close();
  }

  #advance(count: number): void {
    this.position += count;
    // Reading out of order may read some bytes twice.
    this.#onProgress?.(Math.min(this.position, this.size ?? Infinity), this.size);
  }

  async #fillFromFeed(into: Uint8Array, start: number): Promise<number> {
    // The range is claimed before the first wait, so a call that overlaps this one reads the bytes after it.
    const origin = this.#fed - start;
    this.#fed = origin + into.length;
    let filled = start;
    while (filled < into.length) {
      const count = await this.#feed.read(into.subarray(filled), origin + filled);
      if (count === 0) {
        this.#fed = Math.min(this.#fed, origin + filled);
        break;
      }
      filled += count;
    }
    return filled;
  }
}
