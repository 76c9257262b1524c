import { JSON_LIMITS } from '@warpdock/kernels-decode';
import type { ByteSource } from '../bytes/source.js';

const READ_BYTES = 1024 * 1024;

/**
 * The part of a text that is being scanned. It reuses its memory, because V8 answers every few megabytes of new buffers with a full
 * collection, which takes longer than the scan.
 */
export class TextWindow {
  /** Whether the last bytes given were the text's last. */
  isAtEnd = false;
  #bytes: Buffer = Buffer.alloc(0);
  /** The memory that those bytes aren't in, and that which they are in. */
  #spare: Buffer = Buffer.alloc(0);
  #inUse: Buffer = Buffer.alloc(0);
  readonly #incoming: Buffer;
  #ahead: Promise<number> | undefined;

  constructor(private readonly source: ByteSource) {
    this.#incoming = Buffer.allocUnsafe(Math.min(READ_BYTES, (source.size ?? Infinity) + 1));
  }

  /** Drops `used` bytes, and gives the rest with more. They are good until the second call after this one. */
  async advance(used: number, isInLongToken: boolean): Promise<Buffer> {
    const rest = this.#bytes.subarray(used);
    this.#bytes = rest;
    if (this.isAtEnd || (!isInLongToken && rest.length > used)) return rest;
    // A long token is scanned again only when the text has doubled, which keeps the time linear.
    const least =
      rest.length + (isInLongToken ? Math.min(rest.length, JSON_LIMITS.tokenBytes - rest.length) : 0);
    const room = Math.max(least, rest.length) + this.#incoming.length;
    const memory = this.#spare.length < room ? Buffer.allocUnsafeSlow(Math.ceil(1.5 * room)) : this.#spare;
    let length = rest.copy(memory);
    do length += await this.#readInto(memory, length);
    while (length < least && !this.isAtEnd);
    [this.#spare, this.#inUse, this.#bytes] = [this.#inUse, memory, memory.subarray(0, length)];
    return this.#bytes;
  }

  async #readInto(memory: Buffer, offset: number): Promise<number> {
    const count = await (this.#ahead ?? this.source.fill(this.#incoming));
    this.#incoming.copy(memory, offset, 0, count);
    this.isAtEnd = count < this.#incoming.length;
    // A stream isn't read ahead, since a read that waits would keep it from being closed.
    this.#ahead = this.source.isFile && !this.isAtEnd ? this.source.fill(this.#incoming) : undefined;
    this.#ahead?.catch(() => {});
    return count;
  }
}
