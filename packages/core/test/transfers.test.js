import { constants } from 'node:buffer';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { assign, spin } from './fixtures/kernels/index.js';
import { bytesOf, counting, failure, ints, MiB, open, valuesOf } from './support/context.js';

const isSame = (a, b) => bytesOf(a).equals(bytesOf(b));
/** More pieces than a read keeps in flight. */
const LARGE = 16 * MiB + 3;

describe('ordinary arrays', () => {
  test.each([4096, 4097, 65537, 2 * MiB, 2 * MiB + 1, 40 * MiB + 5])(
    '%i elements arrive whole',
    async (length) => {
      const values = counting(length + 1).subarray(1);
      const buffer = open().from(values);
      const into = new Int32Array(length + 2);
      expect(isSame(buffer.readSync(), values)).toBe(true);
      expect(isSame(await buffer.read({ into: into.subarray(1, -1) }), values)).toBe(true);
      expect([into[0], into.at(-1)]).toEqual([0, 0]);
    },
  );

  test('16-bit floats are converted piece by piece', async () => {
    const values = Float32Array.from(counting(5 * MiB), (value) => value % 251);
    for (const dtype of ['float16', 'bfloat16']) {
      const buffer = open().from(values, { dtype });
      expect([isSame(await buffer.read(), values), isSame(buffer.readSync(), values)]).toEqual([true, true]);
    }
  });

  test.each([3, LARGE])('a source of %i may be reused when write returns', (length) => {
    const buffer = spin(open().empty('int32', length));
    const values = counting(length);
    buffer.write(values);
    values.fill(0);
    expect(isSame(buffer.readSync(), counting(length))).toBe(true);
  });

  test.each([
    ['room for a copy', undefined],
    ['no room', LARGE * 4],
  ])('a read sees no later write, with %s', async (_, memoryLimit) => {
    const ctx = open({ memoryLimit });
    const values = counting(LARGE);
    const buffer = spin(ctx.from(values));
    const pending = buffer.read();
    assign(buffer, 9, { stream: ctx.createStream() });
    expect(isSame(await pending, values)).toBe(true);
    expect(buffer.subarray(-1).itemSync()).toBe(9);
  });

  test('a read outlives its buffer, even when the memory is needed at once', async () => {
    const ctx = open({ memoryLimit: LARGE * 4 });
    const values = counting(LARGE);
    const pending = ctx.scope(() => ctx.from(values).read());
    assign(ctx.empty('int32', LARGE), 9);
    expect(isSame(await pending, values)).toBe(true);
  });

  test.each([
    [1000, 3],
    [20, 100_000],
  ])('%i reads of %i at once, more than staging holds, each see their own moment', async (count, length) => {
    const buffer = spin(open().empty('int32', length));
    const reads = Array.from({ length: count }, (_, index) => assign(buffer, index).read());
    const results = await Promise.all(reads);
    expect(results.map((values) => [...new Set(values)])).toEqual(reads.map((_, index) => [index]));
  });

  test('into must fit', async () => {
    const buffer = ints(open(), [1, 2]);
    await expect(buffer.read({ into: new Float32Array(2) })).rejects.toEqual(failure('ERR_DTYPE'));
    expect(() => buffer.readSync({ into: new Int32Array(3) })).toThrow(failure('ERR_SHAPE'));
    expect(() => buffer.readSync({ into: [0, 0] })).toThrow(failure('ERR_ARGUMENT'));
  });

  describe.each([4, LARGE])('a read of %i rejects if into', (length) => {
    test.each([
      ['shrinks', (memory) => memory.resize(0), { maxByteLength: length * 4 }],
      ['is transferred', (memory) => structuredClone(memory, { transfer: [memory] })],
    ])('%s', async (_, take, options) => {
      const buffer = spin(open().from(counting(length)), { milliseconds: 200 });
      const memory = new ArrayBuffer(length * 4, options);
      const pending = buffer.read({ into: new Int32Array(memory) });
      await nextTurn();
      take(memory);
      await expect(pending).rejects.toEqual(failure('ERR_ARGUMENT', /shrunk, transferred/));
      expect(await buffer.subarray(0, 1).item()).toBe(1);
    });
  });

  test.skipIf(constants.MAX_LENGTH > 2 ** 32)(
    'more than one array holds is an error that suggests subarray',
    async () => {
      const buffer = open({ memoryLimit: 2 ** 33 }).empty('uint8', 2 ** 32 + 1);
      await expect(buffer.read()).rejects.toEqual(failure('ERR_RANGE', /subarray/));
      buffer.subarray(2 ** 32).write([7]);
      expect(await buffer.subarray(2 ** 32).item()).toBe(7);
    },
  );
});

describe('pinned arrays', () => {
  test.each(['int32', 'float16'])('carry %s both ways', async (dtype) => {
    const ctx = open();
    const pinned = ctx.pinned(dtype, 4);
    expect([...pinned]).toEqual([0, 0, 0, 0]);
    pinned.set([1, 2, 3, 4]);
    const buffer = ctx.empty(dtype, 2);
    await buffer.writePinned(pinned.subarray(2));
    await buffer.read({ into: pinned.subarray(0, 2) });
    buffer.subarray(0, 1).readSync({ into: pinned.subarray(3) });
    expect([...pinned]).toEqual([3, 4, 3, 3]);
  });

  test('outlive their disposal while a copy needs them', async () => {
    const ctx = open();
    const buffer = spin(ctx.empty('int32', MiB));
    const [source, into] = [ctx.pinned('int32', MiB).fill(7), ctx.pinned('int32', MiB)];
    const [written, read] = [buffer.writePinned(source), buffer.read({ into })];
    source.dispose();
    source.dispose();
    into[Symbol.dispose]();
    await written;
    await expect(read).rejects.toEqual(failure('ERR_ARGUMENT'));
    expect(new Set(valuesOf(buffer))).toEqual(new Set([7]));
    await expect(buffer.writePinned(source)).rejects.toEqual(failure('ERR_ARGUMENT', /disposed/));
  });

  test('may be empty, and are the only source for writePinned', async () => {
    const ctx = open();
    await ctx.empty('int8', 0).writePinned(ctx.pinned('int8', 0));
    await expect(ctx.empty('int8', 1).writePinned(new Int8Array(1))).rejects.toEqual(
      failure('ERR_ARGUMENT', /ctx\.pinned/),
    );
    expect(() => ctx.pinned('int8', -1)).toThrow(failure('ERR_SHAPE'));
  });
});
