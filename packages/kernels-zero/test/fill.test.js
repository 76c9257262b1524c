import { createContext } from '@warpdock/core';
import { DTYPES, sizeOf } from '@warpdock/core/extend';
import { fill, zero } from '@warpdock/kernels-zero';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';

const ctx = createContext();
afterAll(() => ctx.dispose());

/** A value, and its little-endian bytes. */
const SAMPLES = {
  bool: [true, '01'],
  int8: [-2, 'fe'],
  uint8: [255, 'ff'],
  int16: [-2, 'feff'],
  uint16: [0x1234, '3412'],
  int32: [-(2 ** 31), '00000080'],
  uint32: [0xfedcba98, '98badcfe'],
  int64: [9007199254740993n, '0100000000002000'],
  uint64: [2n ** 64n - 2n, 'feffffffffffffff'],
  float16: [0.1, '662e'],
  bfloat16: [0.1, 'cd3d'],
  float32: [5, '0000a040'],
  float64: [-0, '0000000000000080'],
};

test.each(DTYPES)('%s: any view is filled or zeroed, and nothing beside it', (dtype) => {
  const size = sizeOf(dtype);
  const [value, hex] = SAMPLES[dtype];
  const lengths = fc.oneof(fc.nat(300), fc.integer({ min: 5000, max: 300_000 }));
  const property = fc.property(fc.nat(33), lengths, fc.boolean(), (offset, length, isZero) =>
    ctx.scope(() => {
      const expected = Buffer.alloc((offset + length + 20) * size, 0xa5);
      const whole = ctx.fromBytes(expected, dtype);
      const view = whole.subarray(offset, offset + length);
      expect(isZero ? zero(view) : fill(view, value)).toBe(view);
      expected.fill(isZero ? '00' : hex, offset * size, (offset + length) * size, 'hex');
      expect(expected.equals(whole.readBytesSync())).toBe(true);
    }),
  );
  fc.assert(property, { numRuns: 40 });
});

test.each([
  ['uint8', 256, 'ERR_RANGE'],
  ['uint32', -1, 'ERR_RANGE'],
  ['int32', 0.5, 'ERR_RANGE'],
  ['int64', 2n ** 63n, 'ERR_RANGE'],
  ['bool', 2, 'ERR_RANGE'],
  ['float32', undefined, 'ERR_ARGUMENT'],
])('%s refuses %o, and keeps its values', (dtype, value, code) => {
  const buffer = fill(ctx.empty(dtype, 1), 1);
  expect(() => fill(buffer, value)).toThrow(expect.objectContaining({ code }));
  expect(Number(buffer.itemSync())).toBe(1);
});
