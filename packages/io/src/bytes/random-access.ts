import { read, readSync } from 'node:fs';
import { promisify } from 'node:util';
import { badFile, cutShort } from '../errors.js';
import { pace } from './pace.js';

/** A read of up to this size takes less time on this thread than it takes to hand it to another. */
export const SMALL_READ_BYTES = 128 * 1024;

/** Reads part of `into` from a regular file, and gives the count. */
export async function readAt(fd: number, into: Uint8Array, position: number): Promise<number> {
  if (into.length > SMALL_READ_BYTES)
    return (await promisify(read)(fd, into, 0, into.length, position)).bytesRead;
  if (pace.isDue) await pace.pause();
  return readSync(fd, into, 0, into.length, position);
}

/** The bytes of an open file from `start` on, to be read in any order. */
export class RandomAccessFile {
  constructor(
    readonly name: string,
    readonly fd: number,
    readonly start: number,
    readonly size: number,
    readonly onRead: (count: number) => void,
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
    for (let done = 0; done < into.length; )
      done += this.#counted(await readAt(this.fd, into.subarray(done), this.start + offset + done));
  }

  /** For a length or an offset that a reader needs before it can go on. */
  readInteger(offset: number, bytes: 4 | 8): number {
    this.checkRange(offset, bytes);
    if (readSync(this.fd, INTEGER, 0, bytes, this.start + offset) < bytes) this.#counted(0);
    return bytes === 4 ? INTEGER.readInt32LE() : INTEGER.readUInt32LE() + 2 ** 32 * INTEGER.readInt32LE(4);
  }

  #counted(count: number): number {
    if (count === 0) throw badFile(this.name, 'it was cut short while it was being read.');
    this.onRead(count);
    return count;
  }
}

const INTEGER = Buffer.alloc(8);
