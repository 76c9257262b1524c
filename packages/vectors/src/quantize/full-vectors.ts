// A quantized store's full vectors in host memory, by slot. Reading a candidate from the file takes twenty times as long
// as scoring it, so they are kept here for as many slots as the host has room for.
import { freemem, totalmem } from 'node:os';
import { type BufferOf, createContext, type WarpdockError } from '@warpdock/core';
import type { StoreDType } from '../api.js';
import { Memory, writeRows } from '../device/memory.js';
import { bytesPerVector } from '../numbers/floats.js';
import type { Settings } from '../settings.js';

/** Several processes may have the store open, each with its own copy. */
const MAX_SHARE_OF_MEMORY = 1 / 8;
const MIN_FREE_SHARE = 1 / 4;

function roomOnHost(): number {
  const total = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.min(MAX_SHARE_OF_MEMORY * total, freemem() - MIN_FREE_SHARE * total);
}

export class FullVectors implements Disposable {
  /** It is apart from the store's context, whose limit and whose count of memory are for the device. */
  readonly host = createContext({ device: 'cpu' });
  readonly #memory = new Memory(this.host);
  /** Only the file has the slots after these. */
  rows: BufferOf<StoreDType>;
  /** Once a vector may have been passed over, growing would leave a gap in its place. */
  #isFull = false;

  constructor(readonly settings: Settings) {
    this.rows = this.#memory.empty(settings.dtype, [0, settings.dimension]);
  }

  /** Makes room for the slots below `end`, or for as many of them as fit. */
  reserve(end: number): void {
    const length = this.rows.shape[0] as number;
    if (this.#isFull || end <= length) return;
    // Spare rows take no memory until they are written.
    const rows = Math.min(
      Math.max(end, 2 * length),
      Math.floor(roomOnHost() / bytesPerVector(this.settings)),
    );
    try {
      if (rows > length) this.rows = this.#memory.grown(this.rows, rows);
      this.host.trim();
    } catch (error) {
      if ((error as WarpdockError).code !== 'ERR_OUT_OF_MEMORY') throw error;
    }
    this.#isFull = (this.rows.shape[0] as number) < end;
  }

  /** `vectors` has a row for each slot, as the file holds it. */
  write(slots: Int32Array, vectors: Uint8Array): void {
    this.writeTo(this.rows, slots, vectors);
  }

  /** The same for other rows in host memory. */
  writeTo(target: BufferOf<StoreDType>, places: Int32Array, vectors: Uint8Array): void {
    using rows = this.host.fromBytes(vectors, this.settings.dtype, [places.length, this.settings.dimension]);
    writeRows(target, 0, places, rows);
  }

  [Symbol.dispose](): void {
    this.host.dispose();
  }
}
