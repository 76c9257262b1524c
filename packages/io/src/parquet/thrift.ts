// Thrift's compact protocol, for the row groups of a footer. hyparquet makes objects and bigints for every field of every
// column, which for a large file takes longer than reading its values.

const [TRUE, FALSE, BYTE, INT16, INT64, DOUBLE, BINARY, LIST, SET, MAP, STRUCT] = [
  1, 2, 3, 4, 6, 7, 8, 9, 10, 11, 12,
];
const MAX_DEPTH = 32;

export class ThriftReader {
  /** Of the field that `nextField` found. */
  type = 0;

  constructor(
    readonly bytes: Buffer,
    public at = 0,
  ) {}

  /** Gives the id of the field after the one with `lastId`, or 0 at the end of the struct. */
  nextField(lastId: number): number {
    const header = this.#byte();
    this.type = header & 15;
    if (header === 0) return 0;
    return header >> 4 ? lastId + (header >> 4) : this.integer();
  }

  /** It is exact up to 2^52, which is beyond any count or offset. */
  integer(): number {
    const value = this.#varint();
    return value % 2 ? -(value + 1) / 2 : value / 2;
  }

  binary(): Buffer {
    const start = this.#advance(this.#varint());
    return this.bytes.subarray(start, this.at);
  }

  /** Gives the length of a list, and leaves the type of its items in `type`. */
  list(): number {
    const header = this.#byte();
    const length = header >> 4 === 15 ? this.#varint() : header >> 4;
    if (length > this.bytes.length - this.at) throw new Error('a list in its footer is too long');
    // In a list, a boolean takes a byte.
    this.type = (header & 15) <= FALSE ? BYTE : header & 15;
    return length;
  }

  skip(type = this.type, depth = 0): void {
    if (type >= INT16 && type <= INT64) while (this.#byte() >= 0x80);
    else if (type === BINARY) this.#advance(this.#varint());
    else if (type === BYTE || type === DOUBLE) this.#advance(type === BYTE ? 1 : 8);
    else if (type !== TRUE && type !== FALSE) this.#skipCollection(type, depth + 1);
  }

  #skipCollection(type: number, depth: number): void {
    if (depth > MAX_DEPTH || type === MAP || type === 0 || type > STRUCT)
      throw new Error('its footer has a field of an unknown kind');
    if (type === LIST || type === SET) {
      for (let left = this.list(), itemType = this.type; left > 0; left--) this.skip(itemType, depth);
    } else while (this.nextField(1) !== 0) this.skip(this.type, depth);
  }

  #byte(): number {
    if (this.at >= this.bytes.length) throw new Error('its footer ends early');
    return this.bytes[this.at++] as number;
  }

  #varint(): number {
    for (let value = 0, factor = 1; ; factor *= 128) {
      const byte = this.#byte();
      value += (byte & 0x7f) * factor;
      if (byte < 0x80) return value;
    }
  }

  /** Gives the place before the move. */
  #advance(count: number): number {
    if (!(count <= this.bytes.length - this.at)) throw new Error('its footer ends early');
    this.at += count;
    return this.at - count;
  }
}
