import { readFile } from 'node:fs/promises';
import { describe, expect, test } from 'vitest';
import { assign, plus, spin } from './fixtures/kernels/index.js';
import { failure, ints, open, valuesOf } from './support/context.js';

/** A card may wait for running work while it loads a kernel, so tests of overlap load theirs first. */
function warmedUp() {
  const ctx = open();
  const x = spin(assign(ints(ctx, [0]), 1), { milliseconds: 0 });
  plus(x, x).readSync();
  return ctx;
}

describe('order across streams', () => {
  test('a read follows a write', async () => {
    const ctx = open();
    const [one, two] = [ctx.createStream(), ctx.createStream()];
    const [x, busy] = [ctx.empty('int32', 1000), ctx.empty('int32', 1)];
    for (let round = 0; round < 100; round++) {
      assign(x, 0, { stream: two });
      spin(busy, { milliseconds: 2, stream: one });
      assign(x, 1, { stream: one });
      const values = await ctx.scope(() => plus(x, x, { stream: two }).read({ stream: two }));
      expect(new Set(values)).toEqual(new Set([2]));
    }
  });

  test('a write follows reads on several streams', () => {
    const ctx = warmedUp();
    const x = ints(ctx, [1]);
    const sums = [60, 30, 10].map((milliseconds) => {
      const stream = ctx.createStream();
      spin(ctx.empty('int32', 1, { stream }), { milliseconds, stream });
      return plus(x, x, { stream });
    });
    x.write([5]);
    expect(sums.map(valuesOf)).toEqual([[2], [2], [2]]);
  });

  test('memory freed in flight is reused only after its last use', () => {
    const ctx = open({ memoryLimit: 3 * 4096 + 256 });
    const stream = ctx.createStream();
    const [ones, twos] = [1, 2].map((value) => assign(ctx.empty('int32', 1024), value));
    const addresses = [ones.pointer, twos.pointer];
    spin(ctx.empty('int32', 1), { stream });
    const sums = plus(ones, twos, { stream });
    ones.dispose();
    twos.dispose();
    const nines = [1, 2].map(() => assign(ctx.empty('int32', 1024), 9));
    expect(nines.map(({ pointer }) => pointer).sort()).toEqual(addresses.sort());
    expect(new Set(valuesOf(sums))).toEqual(new Set([3]));
  });

  test("a disposed stream's work still runs, in order", () => {
    const ctx = open();
    const stream = ctx.createStream();
    const x = assign(spin(ints(ctx, [1]), { stream }), 7, { stream });
    stream.dispose();
    stream.dispose();
    expect(() => assign(x, 8, { stream })).toThrow(failure('ERR_DISPOSED'));
    expect(valuesOf(x)).toEqual([7]);
  });
});

describe('waits', () => {
  test('slow work on one stream holds up no other', async () => {
    const ctx = warmedUp();
    const [slow, quick] = [ctx.createStream(), ctx.createStream()];
    const shared = ints(ctx, [4]);
    await ctx.synchronize();
    spin(ctx.empty('int32', 1, { stream: slow }), { milliseconds: 1000, stream: slow });
    plus(shared, shared, { stream: slow }).dispose();
    const slowEnd = slow.synchronize().then(() => 'slow');
    expect(
      await Promise.race([slowEnd, plus(shared, shared, { stream: quick }).item({ stream: quick })]),
    ).toBe(8);
    await slowEnd;
  });

  test.each([
    ['64 reads', 64, (buffer) => buffer],
    ['200 calls, each with its read,', 200, assign],
  ])('%s leave the event loop and its thread pool free', async (_, count, prepare) => {
    const ctx = warmedUp();
    const buffers = Array.from({ length: count }, (_, index) => ints(ctx, [index]));
    await Promise.all(buffers.map((buffer) => buffer.item()));
    spin(buffers[0], { milliseconds: 1000 });
    const reads = buffers.map((buffer, index) => prepare(buffer, index).item());
    expect(await Promise.race([...reads, readFile(new URL(import.meta.url)).then(() => 'file')])).toBe(
      'file',
    );
    expect(await Promise.all(reads)).toEqual([...buffers.keys()]);
  });

  test.each(['synchronize', 'synchronizeSync'])('%s covers every stream', async (method) => {
    const ctx = open();
    const stream = ctx.createStream();
    const into = ctx.pinned('int32', 1);
    const pending = spin(ints(ctx, [3]), { stream }).read({ into, stream });
    await ctx[method]();
    expect(into[0]).toBe(3);
    await pending;
  });

  test("time is the device's, on whichever stream", async () => {
    const ctx = warmedUp();
    const [x, stream] = [ints(ctx, [0]), ctx.createStream()];
    await ctx.synchronize();
    // Lower bounds only: the kernel can't end before its own clock says so.
    expect(await ctx.time(() => spin(x, { milliseconds: 40 }))).toBeGreaterThan(20);
    expect(await ctx.time(() => spin(x, { milliseconds: 40, stream }), { stream })).toBeGreaterThan(20);
    expect(await ctx.time(() => spin(x, { milliseconds: 40, stream }))).toBeGreaterThan(20);
    await expect(ctx.time(async () => {})).rejects.toEqual(failure('ERR_ARGUMENT'));
  });
});

describe('copies', () => {
  test('clone is separate memory', () => {
    const x = spin(ints(open(), [1, 2, 3, 4], [2, 2]));
    const copy = x.clone({ stream: x.context.createStream() });
    assign(x, 0);
    expect([copy.shape, valuesOf(copy)]).toEqual([
      [2, 2],
      [1, 2, 3, 4],
    ]);
  });

  test.each([
    [undefined, undefined],
    ['cpu', undefined],
    [undefined, 'cpu'],
  ])('copyFrom crosses from %s to %s, in order on both sides', (from, to) => {
    const [here, there] = [open({ device: from }), open({ device: to })];
    const source = assign(spin(ints(here, [0, 0])), 5);
    const target = spin(ints(there, [1, 2, 3]), { milliseconds: 100 });
    target.subarray(1).copyFrom(source);
    assign(source, 6);
    here.dispose();
    expect(valuesOf(target)).toEqual([1, 5, 5]);
  });

  test('copyFrom refuses what does not match', () => {
    const ctx = open();
    const x = ints(ctx, [1, 2, 3]);
    expect(() => x.copyFrom(ctx.empty('float32', 3))).toThrow(failure('ERR_DTYPE'));
    expect(() => x.copyFrom(x.subarray(1))).toThrow(failure('ERR_SHAPE'));
    expect(() => x.subarray(1).copyFrom(x.subarray(0, 2))).toThrow(failure('ERR_OVERLAP'));
    x.copyFrom(x);
    expect(valuesOf(x)).toEqual([1, 2, 3]);
  });
});
