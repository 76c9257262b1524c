import { createContext } from '@warpdock/core';
import { normal, uniform } from '@warpdock/kernels-random';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { philox } from '../dist/philox.js';

const ctx = createContext();
const valuesOf = (buffer) => [...buffer.readSync()];

const hex = (words) => words.map((word) => word.toString(16).padStart(8, '0')).join(' ');

test("the reference and the kernel give Philox4x32-10's published answers", () => {
  const ones = 0xffffffff;
  expect(hex(philox([0, 0, 0, 0], [0, 0]))).toBe('6627e8d5 e169c58d bc57ac4c 9b00dbd8');
  expect(hex(philox([ones, ones, ones, ones], [ones, ones]))).toBe('408f276d 41c83b0e a20bc7c6 6d5451fd');
  expect(valuesOf(uniform(ctx.empty('float32', 4))).map((value) => value * 2 ** 24)).toEqual([
    0x6627e8, 0xe169c5, 0xbc57ac, 0x9b00db,
  ]);
});

test('chunking changes nothing', () => {
  const choices = [
    fc.constantFrom(uniform, normal),
    fc.constantFrom('float32', 'float64'),
    fc.bigInt(0n, 2n ** 64n - 1n),
    fc.nat(),
    fc.nat(100),
  ];
  fc.assert(
    fc.property(...choices, (kernel, dtype, seed, offset, cut) => {
      const parts = ctx.empty(dtype, 100);
      kernel(parts.subarray(0, cut), { seed, offset });
      kernel(parts.subarray(cut), { seed, offset: offset + cut });
      expect(valuesOf(parts)).toEqual(valuesOf(kernel(ctx.empty(dtype, 100), { seed, offset })));
    }),
  );
});

test.each(['float32', 'float64'])('a million %s have the right moments', (dtype) => {
  const moments = (kernel) => {
    const values = kernel(ctx.empty(dtype, 1e6), { seed: 7 }).readSync();
    return [1, 2, 4].map((power) => values.reduce((total, value) => total + value ** power, 0) / 1e6);
  };
  expect(moments(uniform)).toEqual([1 / 2, 1 / 3, 1 / 5].map((moment) => expect.closeTo(moment, 2)));
  expect(moments(normal)).toEqual([expect.closeTo(0, 2), expect.closeTo(1, 2), expect.closeTo(3, 1)]);
});
