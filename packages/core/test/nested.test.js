import { DTYPES } from '@warpdock/core/extend';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { failure, ints, open, valuesOf } from './support/context.js';

const SEEDED = { seed: 1 };
const product = (lengths) => lengths.reduce((total, length) => total * length, 1);
const shapes = (least) => fc.array(fc.integer({ min: least, max: 4 }), { minLength: 1, maxLength: 4 });

/** Arrays of one shape, with that shape. */
const nestedArrays = (element) =>
  shapes(1).chain((shape) =>
    fc.tuple(
      fc.constant(shape),
      shape.reduceRight(
        (inner, length) => fc.array(inner, { minLength: length, maxLength: length }),
        element,
      ),
    ),
  );

const withTypedRows = (values, Row) =>
  Array.isArray(values[0]) ? values.map((inner) => withTypedRows(inner, Row)) : Row.from(values);

describe('from', () => {
  test('nested arrays and typed rows give their shape, and toArray gives them back', async () => {
    const ctx = open();
    await fc.assert(
      fc.asyncProperty(nestedArrays(fc.double()), async ([shape, values]) => {
        for (const buffer of [
          ctx.from(values, { dtype: 'float64' }),
          ctx.from(withTypedRows(values, Float64Array)),
        ]) {
          expect([buffer.dtype, buffer.shape]).toEqual(['float64', shape]);
          expect(valuesOf(buffer)).toEqual(values.flat(Infinity));
          expect(await buffer.toArray()).toEqual(values);
        }
      }),
      SEEDED,
    );
  });

  test('one list that is longer, shorter, deeper or a number makes it ragged, wherever it is', () => {
    const ctx = open();
    const spoil = fc.constantFrom(
      (list) => [...list, list[0]],
      (list) => list.slice(1),
      (list) => list.map((item) => [item]),
      () => 1,
    );
    fc.assert(
      fc.property(nestedArrays(fc.integer()), fc.nat(), spoil, ([shape, values], choice, change) => {
        const pair = [structuredClone(values), structuredClone(values)];
        let places = pair.map((_, index) => [pair, index]);
        for (let depth = choice % shape.length; depth > 0; depth--) {
          places = places.flatMap(([list, at]) => list[at].map((_, index) => [list[at], index]));
        }
        const [list, index] = places[(choice >> 2) % places.length];
        list[index] = change(list[index]);
        expect(() => ints(ctx, pair)).toThrow(failure('ERR_SHAPE', /as the first one is/));
      }),
      SEEDED,
    );
    expect(ctx.memory().peak).toBe(0);
  });

  test.each(DTYPES)('converts rows of any kind to %s', async (dtype) => {
    const rows = [[1, 0], Float32Array.of(0, 1), BigInt64Array.of(1n, 1n), Uint8Array.of(0, 0)];
    const buffer = open().from(rows, { dtype });
    expect([buffer.dtype, JSON.stringify(await buffer.toArray())]).toEqual([
      dtype,
      '[[1,0],[0,1],[1,1],[0,0]]',
    ]);
  });

  test('rounds to float16 once, not through float32', () => {
    const justAboveMidpoint = 1 + 2 ** -11 + 2 ** -40;
    const buffer = open().from([[justAboveMidpoint], Float64Array.of(justAboveMidpoint)], {
      dtype: 'float16',
    });
    expect(valuesOf(buffer)).toEqual([1 + 2 ** -10, 1 + 2 ** -10]);
  });

  test('takes empty rows, and a shape that replaces their own', () => {
    const ctx = open();
    expect(ints(ctx, [[], []]).shape).toEqual([2, 0]);
    expect(ints(ctx, [[1], [2]], [1, -1]).shape).toEqual([1, 2]);
  });

  test('misuse is named', () => {
    const ctx = open();
    const cycle = [];
    cycle.push(cycle);
    const gone = new Int32Array(1);
    structuredClone(gone, { transfer: [gone.buffer] });
    for (const [values, dtype, code, message] of [
      [[[1], [2]], undefined, 'ERR_DTYPE', /a dtype for a plain array/],
      [[new Int8Array(1), new Uint8Array(1)], undefined, 'ERR_DTYPE', /element 1: .*Int8Array.*Uint8Array/],
      [[[1], [256]], 'uint8', 'ERR_RANGE', /element \[1\]\[0\]: .*got 256/],
      [[Uint8Array.of(2)], 'bool', 'ERR_RANGE', /element \[0\]\[0\]/],
      [[['1']], 'int32', 'ERR_ARGUMENT', /got "1"/],
      [[gone], undefined, 'ERR_ARGUMENT', /transferred/],
      [cycle, 'int32', 'ERR_SHAPE', /at most 32 axes/],
    ]) {
      expect(() => ctx.from(values, { dtype })).toThrow(failure(code, message));
    }
    expect(() => ctx.empty('int32', 2).write([[1], [2]])).toThrow(failure('ERR_ARGUMENT', /flat/));
  });
});

describe('toArray', () => {
  test('gives a number for no axes, and empty arrays for an empty axis', async () => {
    const ctx = open();
    expect(await ints(ctx, [5], []).toArray()).toBe(5);
    expect(await ctx.empty('int8', [2, 0, 3]).toArray()).toEqual([[], []]);
  });

  test('gives the values as they were at the call', async () => {
    const ctx = open();
    const buffer = ints(ctx, [1, 2, 3]);
    const pending = buffer.subarray(1).toArray({ stream: ctx.createStream() });
    buffer.write([7, 8, 9]);
    buffer.dispose();
    expect(await pending).toEqual([2, 3]);
    await expect(buffer.toArray()).rejects.toEqual(failure('ERR_DISPOSED'));
  });

  test('refuses an integer beyond 2^53, and more than a heap should hold', async () => {
    const ctx = open();
    const arrayOf = (...values) => ctx.from(BigInt64Array.from(values)).toArray();
    expect(await arrayOf(2n ** 53n, -(2n ** 53n))).toEqual([2 ** 53, -(2 ** 53)]);
    for (const value of [2n ** 53n + 1n, -(2n ** 53n) - 1n]) {
      await expect(arrayOf(0n, value)).rejects.toEqual(failure('ERR_RANGE', /element 1.*bigints/));
    }
    await expect(ctx.empty('int8', [2 ** 40, 0]).toArray()).rejects.toEqual(failure('ERR_RANGE', /read\(\)/));
  });
});

describe('a length of -1', () => {
  test('is inferred on any axis, unless the others hold nothing', () => {
    const ctx = open();
    fc.assert(
      fc.property(shapes(0), fc.nat(), (shape, choice) => {
        const axis = choice % shape.length;
        const reshape = () => ctx.empty('int8', product(shape)).reshape(shape.with(axis, -1));
        if (product(shape.with(axis, 1)) > 0) expect(reshape().shape).toEqual(shape);
        else expect(reshape).toThrow(failure('ERR_SHAPE', /could be any length/));
      }),
      SEEDED,
    );
    expect(ctx.empty('int8', [2, 3]).reshape(-1).shape).toEqual([6]);
    expect(ctx.fromBytes(new Uint8Array(12), 'int16', [-1, 2]).shape).toEqual([3, 2]);
  });

  test.each([
    [[-1, 4], /6 elements, got \[-1, 4\]/],
    [[-1, -1], /at most one/],
    [[-1, -2], /got -2/],
    [[-1, 1.5], /got 1\.5/],
  ])('is refused in %j', (shape, message) => {
    expect(() => open().empty('int8', 6).reshape(shape)).toThrow(failure('ERR_SHAPE', message));
  });
});
