// hyparquet believes the length of every run of levels or indices. A damaged one would make it fill the heap, which ends the
// process, so the lengths are checked first.
import { readVarInt } from 'hyparquet/src/thrift.js';

/** Writers pad the last run of packed values, some of them to a whole block. */
const PADDING = 4096;

export function checkRuns(bytes: Uint8Array, start: number, bitWidth: number, count: number): void {
  if (bitWidth > 32) throw new Error(`its values have ${bitWidth} bits`);
  const reader = { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: start };
  for (let seen = 0; seen < count && reader.offset < bytes.length; ) {
    const header = readVarInt(reader);
    const isPacked = header & 1;
    seen += isPacked ? 8 * (header >>> 1) : header >>> 1;
    if (seen > count + PADDING) throw new Error('a run is longer than its page');
    reader.offset += isPacked ? (header >>> 1) * bitWidth : Math.ceil(bitWidth / 8);
  }
}
