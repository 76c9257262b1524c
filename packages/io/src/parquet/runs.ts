// Parquet stores levels, dictionary indices and booleans as runs: either one value repeated, or values packed into a few bits each.

/** Writers pad the last run of packed values, some of them to a whole block. */
const PADDING = 4096;
/** A value of this many bits lies within four bytes, whichever bit it starts at. */
const WORD_BITS = 25;
/** A shorter run is written sooner by a loop than by a call of `fill`. */
const LONG_RUN = 64;

/** Fills `into` with the values of `width` bits that `bytes` starts with. */
export function readRuns(bytes: Uint8Array, width: number, into: Int32Array): Int32Array {
  if (width > 32) throw new Error(`its values have ${width} bits`);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const reader: Reader = { bytes, at: 0 };
  const count = into.length;
  for (let done = 0; done < count; ) {
    const header = readHeader(reader);
    const length = header & 1 ? 8 * (header >>> 1) : header >>> 1;
    if (done + length > count + PADDING) throw new Error('a run is longer than its page');
    const end = Math.min(done + length, count);
    if (header & 1) {
      unpack(view, reader.at, width, into, done, end);
      reader.at += (header >>> 1) * width;
    } else {
      const value = readValue(reader, width);
      if (length >= LONG_RUN) into.fill(value, done, end);
      else for (let index = done; index < end; index++) into[index] = value;
    }
    done = end;
  }
  return into;
}

/** Whether the first `count` values are one run of `value`, as the levels of a page without nulls usually are. */
export function isOneRun(bytes: Uint8Array, width: number, count: number, value: number): boolean {
  const reader: Reader = { bytes, at: 0 };
  return count === 0 || (readHeader(reader) === 2 * count && readValue(reader, width) === value);
}

/** Fills `into` with bits that are packed with no header. */
export function readBits(bytes: Uint8Array, into: Int32Array): Int32Array {
  unpack(new DataView(bytes.buffer, bytes.byteOffset, bytes.length), 0, 1, into, 0, into.length);
  return into;
}

interface Reader {
  readonly bytes: Uint8Array;
  at: number;
}

function readByte(reader: Reader): number {
  if (reader.at >= reader.bytes.length) throw new Error('a page ends before its values do');
  return reader.bytes[reader.at++] as number;
}

function readHeader(reader: Reader): number {
  for (let header = 0, shift = 0; shift < 32; shift += 7) {
    const byte = readByte(reader);
    header |= (byte & 0x7f) << shift;
    if (byte < 0x80) return header;
  }
  throw new Error('a run is longer than its page');
}

function readValue(reader: Reader, width: number): number {
  let value = 0;
  for (let shift = 0; shift < width; shift += 8) value |= readByte(reader) << shift;
  return value;
}

const bitsAt = (view: DataView, at: number, bit: number): number =>
  view.getInt32(at + (bit >> 3), true) >> (bit & 7);

function unpack(
  view: DataView,
  start: number,
  width: number,
  into: Int32Array,
  begin: number,
  end: number,
): void {
  const available = view.byteLength - start;
  if ((end - begin) * width > 8 * available) throw new Error('a page ends before its values do');
  const mask = width === 32 ? -1 : ~(-1 << width);
  let index = begin;
  let at = start;
  // Eight values take `width` bytes. The last of them is read as a word, which may reach four bytes further.
  const lastAt = view.byteLength - width - 4;
  if (width <= WORD_BITS) {
    for (; index + 8 <= end && at <= lastAt; index += 8, at += width) {
      // The eight are written out, because a loop over them takes nearly twice as long.
      into[index] = bitsAt(view, at, 0) & mask;
      into[index + 1] = bitsAt(view, at, width) & mask;
      into[index + 2] = bitsAt(view, at, 2 * width) & mask;
      into[index + 3] = bitsAt(view, at, 3 * width) & mask;
      into[index + 4] = bitsAt(view, at, 4 * width) & mask;
      into[index + 5] = bitsAt(view, at, 5 * width) & mask;
      into[index + 6] = bitsAt(view, at, 6 * width) & mask;
      into[index + 7] = bitsAt(view, at, 7 * width) & mask;
    }
  }
  for (let bit = 0; index < end; index++) {
    let value = 0;
    for (let have = -bit, from = at; have < width; have += 8, from++)
      value |= have < 0 ? view.getUint8(from) >> bit : view.getUint8(from) << have;
    into[index] = value & mask;
    at += (bit + width) >> 3;
    bit = (bit + width) & 7;
  }
}
