import { readSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { badFile, cutShort } from '../errors.js';

/** After so many small reads in a row, one goes to another thread anyway, which gives the event loop a turn. */
const SMALL_READ = { bytes: 64 * 1024, inARow: 64 };

/** The bytes of an open file from `start` on, to be read in any order. */
export class RandomAccessFile {
  #smallReads = 0;

  constructor(
    readonly name: string,
    private readonly handle: FileHandle,
    private readonly start: number,
    readonly size: number,
    private readonly onRead: (count: number) => void,
  ) {}

  /** Offsets and lengths come from the file itself, so they are checked before anything is allocated. */
  checkRange(offset: number, length: number): void {
    if (!Number.isSafeInteger(offset) || !Number.isSafeInteger(length) || offset < 0 || length < 0)
      throw badFile(this.name, `it is damaged: it refers to ${length} bytes at ${offset}.`);
    if (offset + length > this.size)
      throw cutShort(this.name, `it should have at least ${offset + length} bytes, and has ${this.size}`);
  }

  async read(offset: number, length: number): Promise<Buffer> {
    this.checkRange(offset, length);
    const bytes = Buffer.allocUnsafeSlow(length);
    await this.fill(bytes, offset);
    return bytes;
  }

  async fill(into: Uint8Array, offset: number): Promise<void> {
    for (let done = 0; done < into.length; ) {
      const { bytesRead } = await this.handle.read(
        into,
        done,
        into.length - done,
        this.start + offset + done,
      );
      done += this.#counted(bytesRead);
    }
  }

  /** As `read`, for a reader that makes many small reads. */
  async readSoon(offset: number, length: number): Promise<Buffer> {
    this.checkRange(offset, length);
    const bytes = Buffer.allocUnsafeSlow(length);
    await this.fillSoon(bytes, offset);
    return bytes;
  }

  /** As `fill`, but most small reads are made on this thread, where they take less time than handing them to another. */
  async fillSoon(into: Uint8Array, offset: number): Promise<void> {
    if (into.length > SMALL_READ.bytes || ++this.#smallReads % SMALL_READ.inARow === 0)
      return this.fill(into, offset);
    for (let done = 0; done < into.length; )
      done += this.#counted(
        readSync(this.handle.fd, into, done, into.length - done, this.start + offset + done),
      );
  }

  #counted(count: number): number {
    if (count === 0) throw badFile(this.name, 'it shrank while it was being read.');
    this.onRead(count);
    return count;
  }
}
