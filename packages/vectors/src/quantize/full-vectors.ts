// A quantized store's full vectors in host memory, by slot. Reading a candidate from the file takes twenty times as long
// as scoring it, so they are kept here for as many slots as the host has room for.
import { freemem, totalmem } from 'node:os';
import { bytesPerVector } from '../numbers/floats.js';
import { rowOf } from '../numbers/scores.js';
import type { Settings } from '../settings.js';

const BLOCK_BYTES = 2 ** 20;
/** Several processes may have the store open, each with its own copy. */
const MAX_SHARE_OF_MEMORY = 1 / 8;
const MIN_FREE_SHARE = 1 / 4;

function hasRoomFor(bytes: number): boolean {
  const total = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return bytes <= MAX_SHARE_OF_MEMORY * total && freemem() >= MIN_FREE_SHARE * total;
}

export class FullVectors {
  readonly #blocks: Uint8Array[] = [];
  readonly #rowBytes: number;
  readonly #blockRows: number;
  /** Once a vector has been passed over, a later block would have a gap in its place. */
  #isFull = false;

  constructor(settings: Settings) {
    this.#rowBytes = bytesPerVector(settings);
    this.#blockRows = Math.ceil(BLOCK_BYTES / this.#rowBytes);
  }

  /** `vectors` has a row for each slot, as the file holds it. */
  write(slots: Int32Array, vectors: Uint8Array): void {
    slots.forEach((slot, row) => {
      while (!this.#isFull && slot >= this.#blocks.length * this.#blockRows) this.#grow();
      this.at(slot)?.set(rowOf(vectors, row, this.#rowBytes));
    });
  }

  /** Undefined if only the file has it. */
  at(slot: number): Uint8Array | undefined {
    const block = this.#blocks[Math.floor(slot / this.#blockRows)];
    return block && rowOf(block, slot % this.#blockRows, this.#rowBytes);
  }

  /** A closed store may still be referred to. */
  clear(): void {
    this.#blocks.length = 0;
    this.#isFull = true;
  }

  #grow(): void {
    const bytes = this.#blockRows * this.#rowBytes;
    this.#isFull = !hasRoomFor((this.#blocks.length + 1) * bytes);
    if (!this.#isFull) this.#blocks.push(new Uint8Array(bytes));
  }
}
