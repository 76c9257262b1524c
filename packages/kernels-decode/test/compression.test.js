// Blocks are made of sequences as the formats describe them, so the tests know what each stands for.
import { createContext } from '@warpdock/core';
import { blockRow, CODECS, decompress } from '@warpdock/kernels-decode';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const ctx = createContext();
const PIECE = 2 ** 16;
const GUARD = 0xa5;

const varint = (value) => (value < 128 ? [value] : [128 | (value & 127), ...varint(value >>> 7)]);
const littleEndian = (value, count) =>
  Array.from({ length: count }, (_, byte) => (value >>> (8 * byte)) & 255);

function snappy(sequences, length) {
  const encode = ({ literals, distance, matched }) => {
    const last = literals.length - 1;
    const head = last < 0 ? [] : last < 60 ? [last << 2] : [62 << 2, ...littleEndian(last, 3)];
    const copies = [];
    for (let left = matched; left > 0; left -= 64) {
      const own = Math.min(left, 64);
      if (own >= 4 && own < 12 && distance < 2048)
        copies.push(((distance >> 8) << 5) | ((own - 4) << 2) | 1, distance & 255);
      else copies.push(((own - 1) << 2) | (own % 5 ? 2 : 3), ...littleEndian(distance, own % 5 ? 2 : 4));
    }
    return [...head, ...literals, ...copies];
  };
  return [...varint(length), ...sequences.flatMap(encode)];
}

function lz4(sequences) {
  const rest = (length) =>
    length < 15 ? [] : [...Array(Math.floor((length - 15) / 255)).fill(255), (length - 15) % 255];
  return sequences.flatMap(({ literals, distance, matched }) => [
    (Math.min(literals.length, 15) << 4) | (matched ? Math.min(matched - 4, 15) : 0),
    ...rest(literals.length),
    ...literals,
    ...(matched ? [...littleEndian(distance, 2), ...rest(matched - 4)] : []),
  ]);
}

/** With `inPieces`, nothing crosses a multiple of 64 KiB, as in the output of Snappy's own compressor. */
function blockOf({ codec, seed, length, longest, farthest, inPieces }) {
  let state = seed;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const [output, sequences] = [[], []];
  while (output.length < length) {
    const start = inPieces && codec === 'snappy' ? output.length - (output.length % PIECE) : 0;
    const end = inPieces && codec === 'snappy' ? Math.min(length, start + PIECE) : length;
    const wanted = Math.max(+(output.length === start), below(below(8) ? 6 : longest));
    const count = end - output.length < wanted + 8 ? end - output.length : wanted;
    const literals = Array.from({ length: count }, () => below(256));
    for (const byte of literals) output.push(byte);
    const distance = 1 + below(Math.min(farthest, output.length - start));
    const matched =
      output.length < end ? Math.min(end - output.length - 1, 4 + below(below(8) ? 6 : longest)) : 0;
    for (let done = 0; done < matched; done++) output.push(output.at(-distance));
    sequences.push({ literals, distance, matched });
  }
  return { codec, stored: codec === 'snappy' ? snappy(sequences, length) : lz4(sequences), output };
}

const blocks = fc
  .record({
    codec: fc.constantFrom('snappy', 'snappy', 'lz4'),
    seed: fc.nat(),
    length: fc.oneof(
      { arbitrary: fc.integer({ min: 1, max: 600 }), weight: 3 },
      fc.constantFrom(PIECE, PIECE + 1, 150_000),
    ),
    longest: fc.constantFrom(4, 70, 400, 20_000),
    farthest: fc.constantFrom(1, 7, 40, 3000, PIECE - 1),
    inPieces: fc.boolean(),
  })
  .map(blockOf);

/** One byte lies between the blocks, so that they are at every alignment, and so that a write past an end shows. */
function unpack(all) {
  return ctx.scope(() => {
    let [from, to] = [0, 0];
    const rows = all.map(({ codec, stored, output }) => {
      const row = { codec: CODECS[codec], from, storedBytes: stored.length, to, bytes: output.length };
      [from, to] = [from + stored.length, to + output.length + 1];
      return row;
    });
    const target = ctx.from(new Uint8Array(to).fill(GUARD));
    const table = ctx.from(Float64Array.from(rows.flatMap(blockRow)), { shape: [rows.length, 5] });
    const damaged = decompress(
      ctx.from(Uint8Array.from(all.flatMap(({ stored }) => stored))),
      table,
      target,
    ).readSync();
    const bytes = Buffer.from(target.readSync());
    expect(rows.map((row) => bytes[row.to + row.bytes])).toEqual(rows.map(() => GUARD));
    return rows.map((row, index) =>
      damaged[index] ? 'damaged' : bytes.toString('hex', row.to, row.to + row.bytes),
    );
  });
}

const hexOf = ({ output }) => Buffer.from(output).toString('hex');

test('blocks of Snappy and LZ4 give what their sequences stand for', () =>
  fc.assert(
    fc.property(fc.array(blocks, { minLength: 1, maxLength: 4 }), (all) => {
      expect(unpack(all)).toEqual(all.map(hexOf));
    }),
    { numRuns: 60 },
  ));

test('a block that is cut short is damaged', () =>
  fc.assert(
    fc.property(blocks, fc.integer({ min: 1, max: 40 }), (block, lost) => {
      expect(unpack([{ ...block, stored: block.stored.slice(0, -lost) }, block])).toEqual([
        'damaged',
        hexOf(block),
      ]);
    }),
    { numRuns: 40 },
  ));

test('a damaged block stays within its own place', () =>
  fc.assert(
    fc.property(
      blocks,
      fc.array(fc.tuple(fc.noBias(fc.nat()), fc.nat(255)), { minLength: 1 }),
      (block, edits) => {
        const stored = [...block.stored];
        for (const [at, byte] of edits) stored[at % stored.length] = byte;
        const [before, , after] = unpack([block, { ...block, stored }, block]);
        expect([before, after]).toEqual([hexOf(block), hexOf(block)]);
      },
    ),
    { numRuns: 60 },
  ));

test('a row that reaches outside a buffer is damaged', () => {
  const [source, target] = [ctx.from(Uint8Array.of(1, 2, 3)), ctx.empty('uint8', 3)];
  for (const wrong of [
    { from: 1 },
    { to: 1 },
    { from: -1 },
    { bytes: 4, storedBytes: 4 },
    { to: Number.NaN },
    { from: 2 ** 53 },
  ]) {
    const row = blockRow({ codec: CODECS.stored, from: 0, storedBytes: 3, to: 0, bytes: 3, ...wrong });
    expect([
      ...decompress(source, ctx.from(Float64Array.from(row), { shape: [1, 5] }), target).readSync(),
    ]).toEqual([1]);
  }
});
