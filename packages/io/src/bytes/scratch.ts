/** Memory that is used again and again. Fresh memory costs more in page faults and collections than it takes to fill it. */
export class Scratch {
  #memory = new ArrayBuffer(0);

  /** If `isReused` is false, each result is new, and may be kept. */
  constructor(private readonly isReused = true) {}

  /** The result is aligned for any type, and is good until the next call. */
  bytes(length: number): Uint8Array {
    if (!this.isReused) return new Uint8Array(length);
    // The margin saves growing again for each request that is a little longer.
    if (length > this.#memory.byteLength) this.#memory = new ArrayBuffer(length + (length >>> 3));
    return new Uint8Array(this.#memory, 0, length);
  }

  integers(length: number): Int32Array {
    return new Int32Array(this.bytes(4 * length).buffer, 0, length);
  }
}
