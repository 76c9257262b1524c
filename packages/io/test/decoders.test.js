// The loops that decode Parquet, each beside an independent reference.
import fc from 'fast-check';
import { readRleBitPackedHybrid } from 'hyparquet/src/encoding.js';
import { snappyUncompress } from 'hyparquet/src/snappy.js';
import { ByteWriter } from 'hyparquet-writer';
import { writeRleBitPackedHybrid } from 'hyparquet-writer/src/encoding.js';
import { snappyCompress } from 'hyparquet-writer/src/snappy.js';
import { expect, test } from 'vitest';
import { Scratch } from '../dist/bytes/scratch.js';
import { toMilliseconds } from '../dist/host/fields.js';
import { lookUp } from '../dist/host/move.js';
import { readRuns } from '../dist/parquet/runs.js';
import { decompressSnappy } from '../dist/parquet/snappy.js';

const check = (...property) => fc.assert(fc.property(...property), { seed: 1, numRuns: 300 });
const varint = (value) => (value < 128 ? [value] : [128 | (value & 127), ...varint(value >>> 7)]);
const littleEndian = (value, count) =>
  Array.from({ length: count }, (_, byte) => Number((BigInt(value) >> BigInt(8 * byte)) & 255n));

/** Runs as the format describes them, with the values that they stand for. */
const runs = fc.integer({ min: 0, max: 32 }).chain((width) => {
  const value = fc.noBias(fc.integer({ min: 0, max: 2 ** width - 1 }));
  const repeated = fc.tuple(value, fc.nat(150)).map(([item, count]) => ({
    values: Array(count).fill(item),
    bytes: [...varint(2 * count), ...littleEndian(item, Math.ceil(width / 8))],
  }));
  const packed = fc.array(fc.array(value, { minLength: 8, maxLength: 8 })).map((groups) => {
    const values = groups.flat();
    const bits = values.reduceRight((all, item) => (all << BigInt(width)) | BigInt(item), 0n);
    return {
      values,
      bytes: [...varint(2 * groups.length + 1), ...littleEndian(bits, groups.length * width)],
    };
  });
  return fc.array(fc.oneof(repeated, packed)).map((parts) => ({
    width,
    values: parts.flatMap(({ values }) => values),
    bytes: Uint8Array.from(parts.flatMap(({ bytes }) => bytes)),
  }));
});

test('runs of every width give their values, and no more than they hold', () =>
  check(runs, fc.nat(7), ({ width, values, bytes }, padding) => {
    const count = Math.max(0, values.length - padding);
    expect(readRuns(bytes, width, new Int32Array(count))).toEqual(Int32Array.from(values.slice(0, count)));
    expect(() => readRuns(bytes, width, new Int32Array(values.length + 1))).toThrow(/ends before/);
  }));

test("hyparquet-writer's runs are read as hyparquet reads them", () =>
  check(
    fc.array(fc.tuple(fc.nat(1023), fc.constantFrom(1, 1, 3, 20)), { minLength: 1, size: 'medium' }),
    (repeats) => {
      const values = repeats.flatMap(([value, count]) => Array(count).fill(value));
      const writer = new ByteWriter();
      writeRleBitPackedHybrid(writer, values, 10);
      const bytes = writer.getBytes().slice();
      const expected = new Int32Array(values.length);
      readRleBitPackedHybrid({ view: new DataView(bytes.buffer), offset: 0 }, 10, expected, bytes.length);
      expect(readRuns(bytes, 10, new Int32Array(values.length))).toEqual(expected);
    },
  ));

test('a run that is far longer than its page is refused, as is a width beyond 32', () => {
  expect(() => readRuns(Uint8Array.of(0xfe, 0xff, 0xff, 0xff, 0x0f, 1), 1, new Int32Array(8))).toThrow(
    /longer/,
  );
  expect(() => readRuns(Uint8Array.of(2, 0, 0, 0, 0, 0), 33, new Int32Array(1))).toThrow(/33 bits/);
});

const repetitive = fc
  .array(
    fc.tuple(
      fc.uint8Array({ minLength: 1, maxLength: 300, size: 'max' }),
      fc.nat(9),
      fc.integer({ min: 1, max: 300 }),
    ),
  )
  .map((parts) =>
    Buffer.concat(parts.flatMap(([bytes, times, most]) => Array(times).fill(bytes.subarray(0, most)))),
  );

function compressed(bytes) {
  return new Uint8Array(snappyCompress(new Uint8Array(bytes)));
}

test('Snappy gives back what hyparquet-writer compressed, in memory that was used before', () => {
  const scratch = new Scratch();
  check(repetitive, (bytes) => bytes.equals(decompressSnappy(compressed(bytes), bytes.length, scratch)));
});

test('Snappy takes the long forms of literals and of distances', () => {
  const input = Uint8Array.of(7, 63 << 2, 1, 0, 0, 0, 8, 9, (4 << 2) | 3, 2, 0, 0, 0);
  expect([...decompressSnappy(input, 7, new Scratch())]).toEqual([8, 9, 8, 9, 8, 9, 8]);
});

test('damaged Snappy is refused, or read as hyparquet reads it', () =>
  check(repetitive, fc.noBias(fc.nat()), fc.nat(255), (bytes, position, byte) => {
    const input = compressed(bytes);
    input[position % input.length] = byte;
    let ours;
    try {
      ours = decompressSnappy(input, bytes.length, new Scratch());
    } catch {
      return true;
    }
    const theirs = Buffer.alloc(bytes.length);
    if (bytes.length > 0) snappyUncompress(input, theirs);
    return theirs.equals(ours);
  }));

test('Snappy allocates nothing for a length that its input could not make', () =>
  expect(() => decompressSnappy(Uint8Array.from(varint(2 ** 30)), 2 ** 30, undefined)).toThrow(/promises/));

test('fine times are rounded down as bigints round them', () => {
  const near = fc
    .tuple(fc.bigInt(-(2n ** 43n), 2n ** 43n), fc.bigInt(-1n, 1n))
    .map(([whole, offset]) => whole * 1_000_000n + offset);
  check(fc.array(fc.oneof(near, fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n))), (times) => {
    for (const [unit, divisor] of Object.entries({ microseconds: 1000n, nanoseconds: 1_000_000n }))
      expect([...toMilliseconds(BigInt64Array.from(times), unit)]).toEqual(
        times.map((time) => (time - (((time % divisor) + divisor) % divisor)) / divisor),
      );
  });
});

test.each([Int8Array, Uint16Array, Float32Array, Float64Array])(
  'a dictionary of %o checks its indices',
  (Type) => {
    const dictionary = Type.of(5, 6, 7);
    expect(lookUp(dictionary, Int32Array.of(2, 0))).toEqual(Type.of(7, 5));
    expect(lookUp(dictionary, BigInt64Array.of(9n, 1n), Uint8Array.of(0, 1))[1]).toBe(6);
    for (const indices of [
      Int32Array.of(3),
      Int8Array.of(-1),
      Uint32Array.of(2 ** 31),
      BigInt64Array.of(2n ** 32n),
    ])
      expect(() => lookUp(dictionary, indices)).toThrow(`the index ${indices[0]} is outside`);
  },
);
