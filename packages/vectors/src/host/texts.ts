// Each slot's key, id and metadata. They lie outside V8's heap, where millions of strings would lengthen its pauses.

const SLOTS_PER_PAGE = 64;
/** A record starts with its key as a float64, and the lengths of its id and of both texts as uint32. */
const HEADER_BYTES = 16;
const EMPTY = -1;

/** A changed record goes at the end of its page. A page that is full is packed into new memory. */
class Page {
  bytes = Buffer.alloc(0);
  used = 0;
  readonly starts = new Int32Array(SLOTS_PER_PAGE).fill(EMPTY);

  endOf(start: number): number {
    return start + HEADER_BYTES + this.bytes.readUInt32LE(start + 12);
  }

  /** Makes room for `length` more bytes at the end. */
  reserve(length: number): void {
    if (this.used + length <= this.bytes.length) return;
    let [needed, records] = [length, 1];
    for (const start of this.starts) {
      if (start === EMPTY) continue;
      needed += this.endOf(start) - start;
      records++;
    }
    // A page that is filling up for the first time is likely to get more records like these.
    const expected = Math.min((needed / records) * SLOTS_PER_PAGE, needed + 2 ** 14);
    const packed = Buffer.allocUnsafeSlow(Math.ceil(1.125 * Math.max(needed, expected)));
    this.used = 0;
    this.starts.forEach((start, place) => {
      if (start === EMPTY) return;
      this.starts[place] = this.used;
      this.used += this.bytes.copy(packed, this.used, start, this.endOf(start));
    });
    this.bytes = packed;
  }
}

export class Texts {
  readonly #pages: Page[] = [];

  /** `texts` is the id and then the metadata. */
  set(slot: number, key: number, texts: Uint8Array, idLength: number): void {
    while (this.#pages.length * SLOTS_PER_PAGE <= slot) this.#pages.push(new Page());
    this.clear(slot);
    const page = this.#pageOf(slot);
    page.reserve(HEADER_BYTES + texts.length);
    const { bytes, used: start } = page;
    bytes.writeDoubleLE(key, start);
    bytes.writeUInt32LE(idLength, start + 8);
    bytes.writeUInt32LE(texts.length, start + 12);
    bytes.set(texts, start + HEADER_BYTES);
    page.starts[slot % SLOTS_PER_PAGE] = start;
    page.used += HEADER_BYTES + texts.length;
  }

  clear(slot: number): void {
    this.#pageOf(slot).starts[slot % SLOTS_PER_PAGE] = EMPTY;
  }

  keyAt(slot: number): number {
    return this.#pageOf(slot).bytes.readDoubleLE(this.#startOf(slot));
  }

  idAt(slot: number): string {
    const [{ bytes }, start] = [this.#pageOf(slot), this.#startOf(slot)];
    return bytes.toString('utf8', start + HEADER_BYTES, start + HEADER_BYTES + bytes.readUInt32LE(start + 8));
  }

  /** A new object each time, which the caller may change. */
  metadataAt(slot: number): Record<string, unknown> {
    const [page, start] = [this.#pageOf(slot), this.#startOf(slot)];
    const begin = start + HEADER_BYTES + page.bytes.readUInt32LE(start + 8);
    return JSON.parse(page.bytes.toString('utf8', begin, page.endOf(start)));
  }

  #pageOf(slot: number): Page {
    return this.#pages[Math.floor(slot / SLOTS_PER_PAGE)] as Page;
  }

  #startOf(slot: number): number {
    return this.#pageOf(slot).starts[slot % SLOTS_PER_PAGE] as number;
  }
}
