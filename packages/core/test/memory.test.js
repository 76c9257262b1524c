import { describe, expect, test } from 'vitest';
import { assign, spin } from './fixtures/kernels/index.js';
import { resultInChild } from './support/child.js';
import { failure, ints, MiB, open, valuesOf } from './support/context.js';

describe('the pool', () => {
  test('1,000 buffers of 256 MiB are flat with dispose', () => {
    const ctx = open();
    for (let round = 0; round < 1000; round++) ctx.empty('uint8', 256 * MiB).dispose();
    expect(ctx.memory()).toEqual({ used: 0, reserved: 256 * MiB, peak: 256 * MiB });
    ctx.trim();
    expect(ctx.memory().reserved).toBe(0);
  });

  test('without dispose they end in an error with figures, and the context works', () => {
    const ctx = open({ memoryLimit: 1100 * MiB });
    const forget = () => {
      for (let round = 0; round < 1000; round++) ctx.empty('uint8', 256 * MiB);
    };
    expect(forget).toThrow(failure('ERR_OUT_OF_MEMORY', /256 MiB, with 1 GiB used.*limit of 1\.07 GiB/));
    expect(valuesOf(ints(ctx, [1]))).toEqual([1]);
  });

  test("the default limit is the device's memory", () => {
    const ctx = open();
    expect(() => ctx.empty('uint8', ctx.device.memory + 1)).toThrow(failure('ERR_OUT_OF_MEMORY'));
  });

  test('the cache gives way to any size that fits the limit', () => {
    const ctx = open({ memoryLimit: 1_000_000 });
    for (const length of [100_000, 250_000, 3, 249_999]) {
      ctx.scope(() => void assign(spin(ctx.empty('int32', length), { milliseconds: 5 }), 1));
      expect(ctx.memory().reserved).toBeLessThanOrEqual(1_000_000);
    }
  });

  test('ever new sizes do not pile up', () => {
    const ctx = open();
    for (let size = 1; size <= 200; size++) ctx.empty('uint8', size * MiB).dispose();
    expect(ctx.memory().reserved).toBeLessThanOrEqual(400 * MiB);
  });

  test('trim behind queued work harms none of it', async () => {
    const ctx = open();
    const pending = ctx.scope(() =>
      assign(spin(ctx.empty('int32', MiB)), 4)
        .subarray(-1)
        .item(),
    );
    ctx.trim();
    expect(ctx.memory().reserved).toBe(0);
    expect(await pending).toBe(4);
  });
});

describe('collection', () => {
  test('frees forgotten buffers and graphs, but not the storage of a live view', () => {
    const result = resultInChild(async ({ createContext, eventually, plus }) => {
      const ctx = createContext();
      const view = ctx.from(Int32Array.of(1, 2)).subarray(1);
      for (let round = 0; round < 100; round++) ctx.empty('uint8', 1000);
      ctx.capture(() => plus(view, view));
      const isFreed = await eventually(() => {
        ctx.trim();
        return ctx.memory().reserved === 256;
      });
      return [isFreed, ctx.memory().used, await view.item()];
    });
    expect(result).toEqual([true, 8, 2]);
  });

  test('keeps up with a loop that awaits and forgets', () => {
    const peak = resultInChild(async ({ createContext, MiB }) => {
      const ctx = createContext({ memoryLimit: 8192 * MiB });
      for (let round = 0; round < 400; round++)
        await ctx
          .empty('uint8', 64 * MiB)
          .subarray(0, 1)
          .item();
      return ctx.memory().peak;
    });
    expect(peak).toBeLessThan(8192 * MiB);
  });

  test('keeps a server going that forgets a little at a time, close to its limit', () => {
    const result = resultInChild(async ({ createContext, MiB }) => {
      const ctx = createContext({ memoryLimit: 1024 * MiB });
      const live = Array.from({ length: 245 }, () => ctx.empty('uint8', 4 * MiB));
      live[0].subarray(0, 1).write([7]);
      for (let request = 0; request < 1500; request++) {
        ctx.empty('uint8', MiB);
        await new Promise(setImmediate);
      }
      return live.map((buffer) => buffer.subarray(0, 1).itemSync())[0];
    });
    expect(result).toBe(7);
  });

  test('one allocation can take the place of everything that was forgotten in earlier turns', () => {
    const used = resultInChild(async ({ createContext, MiB, plus }) => {
      const ctx = createContext({ memoryLimit: 3 * MiB });
      let forgotten = ctx.empty('int32', MiB / 4);
      forgotten = ctx.capture(() => plus(forgotten, forgotten));
      await new Promise(setImmediate);
      forgotten = undefined;
      const large = ctx.empty('uint8', 3 * MiB);
      // The registry's own callbacks must not free them a second time.
      globalThis.gc();
      await new Promise((resolve) => setTimeout(resolve, 20));
      return ctx.memory().used / large.byteLength;
    });
    expect(used).toBe(1);
  });

  test('a buffer keeps its forgotten context alive', () => {
    const value = resultInChild(async ({ createContext, eventually }) => {
      const buffer = createContext().from(Int32Array.of(5));
      const sign = new WeakRef(createContext());
      await eventually(() => globalThis.gc() ?? !sign.deref());
      return buffer.item();
    });
    expect(value).toBe(5);
  });
});

// A sanitizer holds on to freed memory.
test.skipIf(process.env.WARPDOCK_SANITIZER)(
  'a synchronous loop of millions of calls keeps host memory flat',
  () => {
    const { growth, last } = resultInChild(({ createContext, plus, spin }) => {
      const x = createContext().from(Int32Array.of(1));
      const loop = (count) => {
        spin(x, { milliseconds: 500 });
        for (let round = 0; round < count; round++) plus(x, x).dispose();
        return process.memoryUsage.rss();
      };
      const before = loop(300_000);
      return { growth: loop(2_000_000) - before, last: plus(x, x).itemSync() };
    });
    expect(last).toBe(2);
    expect(growth).toBeLessThan(48 * MiB);
  },
);
