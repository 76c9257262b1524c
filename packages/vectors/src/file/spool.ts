// Pieces that wait in a temporary file. It has no name, so it is gone once it is closed, or its process ends.
import { randomUUID } from 'node:crypto';
import { type FileHandle, open, rm } from 'node:fs/promises';
import { deserialize, serialize } from 'node:v8';
import type { Piece } from './piece.js';

export class Spool {
  readonly #lengths: number[] = [];
  #position = 0;

  private constructor(readonly handle: FileHandle) {}

  /** It goes beside the store, because the system's temporary folder may be in memory. */
  static async beside(path: string): Promise<Spool> {
    const name = `${path}-${randomUUID()}`;
    const spool = new Spool(await open(name, 'wx+', 0o600));
    await rm(name);
    return spool;
  }

  async add(piece: Piece): Promise<void> {
    const bytes = serialize(piece);
    await this.handle.appendFile(bytes);
    this.#lengths.push(bytes.length);
  }

  /** The oldest piece, or undefined at the end. */
  async take(): Promise<Piece | undefined> {
    const length = this.#lengths.shift();
    if (length === undefined) return undefined;
    const { buffer, bytesRead } = await this.handle.read(Buffer.alloc(length), 0, length, this.#position);
    this.#position += length;
    return deserialize(buffer.subarray(0, bytesRead));
  }

  close(): void {
    this.handle.close().catch(() => {});
  }
}
