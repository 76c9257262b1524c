import { execFileSync } from 'node:child_process';
import { createContext } from '@warpdock/core';
import { normal, uniform } from '@warpdock/kernels-random';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { philox } from '../dist/philox.js';

const ctx = createContext();
const valuesOf = (buffer) => [...buffer.readSync()];

const hex = (words) => words.map((word) => word.toString(16).padStart(8, '0')).join(' ');

test("the reference and the kernel give Philox4x32-10's published answers", () => {
  const ones = 0xffffffff;
  expect(hex(philox([0, 0, 0, 0], [0, 0]))).toBe('6627e8d5 e169c58d bc57ac4c 9b00dbd8');
  expect(hex(philox([ones, ones, ones, ones], [ones, ones]))).toBe('408f276d 41c83b0e a20bc7c6 6d5451fd');
  expect(valuesOf(uniform(ctx.empty('float32', 4), { seed: 0 })).map((value) => value * 2 ** 24)).toEqual([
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

test('arrays without a seed are independent, in any context', () => {
  const other = createContext();
  onTestFinished(() => other.dispose());
  const draw = (kernel, context) => kernel(context.empty('float64', 1e6)).readSync();
  const [x, y, z] = [draw(uniform, ctx), draw(uniform, ctx), draw(uniform, other)];
  // This is the share of the unit cube that lies within the unit sphere.
  expect(x.filter((_, at) => Math.hypot(x[at], y[at], z[at]) < 1).length / 1e6).toBeCloseTo(Math.PI / 6, 2);
  const squares = draw(normal, ctx).map((value) => value ** 2);
  expect(squares.reduce((total, square, at) => total + square * x[at], 0) / 1e6).toBeCloseTo(1 / 2, 2);
});

test('every run gives the same numbers without a seed, starting with those of the seed 0', () => {
  const program = `
    import { createContext } from '@warpdock/core';
    import { uniform } from '@warpdock/kernels-random';
    const buffer = createContext().empty('float64', 1);
    console.log(JSON.stringify([uniform(buffer).itemSync(), uniform(buffer).itemSync()]));`;
  const run = () =>
    JSON.parse(
      execFileSync(process.execPath, ['--input-type=module', '-e', program], {
        cwd: new URL('.', import.meta.url),
      }),
    );
  const first = run();
  expect(first[0]).toBe(uniform(ctx.empty('float64', 1), { seed: 0 }).itemSync());
  expect(run()).toEqual(first);
});

test('a graph, which would repeat its numbers, needs a seed', () => {
  const buffer = ctx.empty('float32', 4);
  expect(() => ctx.capture(() => normal(buffer))).toThrow(
    expect.objectContaining({
      code: 'ERR_CAPTURE',
      message: expect.stringMatching(/seed.*outside the graph/),
    }),
  );
  ctx.capture(() => normal(buffer, { seed: 3 })).launch();
  expect(valuesOf(buffer)).toEqual(valuesOf(normal(ctx.empty('float32', 4), { seed: 3 })));
});
