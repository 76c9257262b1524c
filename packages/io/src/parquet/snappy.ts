// Snappy's raw format is a length, and then elements that each hold either literal bytes or a reference to earlier output.
// The libraries for it return new memory, and the one in WebAssembly copies each page in and out as well.
import type { Scratch } from '../bytes/scratch.js';

/** The densest element makes 64 bytes out of three. */
const MAX_RATIO = 22;
/** An element of up to this many bytes is copied as words, which is quicker than a call. */
const SHORT = 64;

export function decompressSnappy(input: Uint8Array, size: number, scratch: Scratch): Uint8Array {
  let at = 0;
  let stated = 0;
  do stated += ((input[at] ?? 0) & 0x7f) * 128 ** at;
  while ((input[at++] ?? 0) >= 0x80 && at < 5);
  if (stated !== size || size > MAX_RATIO * input.length)
    throw new Error("a page doesn't have the length that it promises");
  const output = scratch.bytes(size);
  if (!expand(input, at, output)) throw new Error("a page's Snappy data is invalid");
  return output;
}

function expand(input: Uint8Array, start: number, output: Uint8Array): boolean {
  const source = new DataView(input.buffer, input.byteOffset, input.length);
  const target = new DataView(output.buffer, output.byteOffset, output.length);
  const [inputEnd, outputEnd] = [input.length, output.length];
  let at = start;
  let to = 0;
  while (at < inputEnd) {
    const tag = source.getUint8(at++);
    const kind = tag & 3;
    let length = (tag >> 2) + 1;
    if (kind === 0) {
      if (length > 60) {
        const count = length - 60;
        length = 1;
        for (let byte = 0; byte < count; byte++) length += source.getUint8(at++) * (1 << (8 * byte));
      }
      if (length > inputEnd - at || length > outputEnd - to) return false;
      // Copying words may go a few bytes too far, and later elements overwrite those.
      if (length <= SHORT && at + length + 3 <= inputEnd && to + length + 3 <= outputEnd)
        for (let byte = 0; byte < length; byte += 4)
          target.setInt32(to + byte, source.getInt32(at + byte, true), true);
      else output.set(input.subarray(at, at + length), to);
      at += length;
    } else {
      let distance: number;
      if (kind === 1) {
        length = ((tag >> 2) & 7) + 4;
        distance = ((tag >> 5) << 8) | source.getUint8(at);
      } else distance = kind === 2 ? source.getUint16(at, true) : source.getInt32(at, true);
      at += kind === 3 ? 4 : kind;
      if (distance <= 0 || distance > to || length > outputEnd - to) return false;
      const from = to - distance;
      if (distance >= 4 && to + length + 3 <= outputEnd)
        for (let byte = 0; byte < length; byte += 4)
          target.setInt32(to + byte, target.getInt32(from + byte, true), true);
      else for (let byte = 0; byte < length; byte++) output[to + byte] = output[from + byte] as number;
    }
    to += length;
  }
  return to === outputEnd;
}
