// Exit, workers and faults, each in a process of its own.
import { describe, expect, test } from 'vitest';
import { resultInChild, runInChild } from './support/child.js';
import { MiB } from './support/context.js';

test('importing core starts nothing', () => {
  const maps = resultInChild(({ readFileSync }) => readFileSync('/proc/self/maps', 'utf8'));
  expect(maps).toMatch(/node/);
  expect(maps).not.toMatch(/warpdock\.node|libcuda/);
});

describe('exit', () => {
  const busy = async ({ createContext, inWorker, MiB, once, plus, spin }) => {
    const { ENDING } = process.env;
    if (ENDING === 'worker') {
      const worker = inWorker(({ createContext, spin }) => {
        spin(createContext().empty('int32', 1), { milliseconds: 60_000 }).read();
      });
      await once(worker, 'message');
      process.exit(0);
    }
    const ctx = createContext();
    const x = ctx.empty('int32', 4 * MiB);
    plus(x, x).readSync();
    ctx.lost.then(() => process.exit(3));
    globalThis.alive = [ctx.pinned('int8', MiB), ctx.capture(() => plus(x, x)), ctx.createStream()];
    spin(x, { milliseconds: 60_000 });
    plus(x, x);
    if (ENDING === 'dispose') ctx.dispose();
    if (ENDING === 'natural' || ENDING === 'dispose') return;
    x.read();
    if (ENDING === 'exit') process.exit(0);
    setImmediate(() => {
      throw new Error('uncaught');
    });
  };

  test.each([
    ['natural', 0],
    ['dispose', 0],
    ['exit', 0],
    ['worker', 0],
    ['throw', 1],
  ])('%s, with live buffers and a minute of queued work, has status %i', (ENDING, expected) => {
    const { status, signal, stderr } = runInChild(busy, { ENDING });
    expect({ status, signal }, stderr).toEqual({ status: expected, signal: null });
  });

  test('a pending promise keeps the process alive', () => {
    const read = ({ createContext, spin }) =>
      spin(createContext().from(Int32Array.of(6)), { milliseconds: 300 }).item();
    expect(resultInChild(read)).toBe(6);
  });
});

describe('workers', () => {
  test('one is terminated in the middle, the others are right, and a fifth starts', () => {
    const results = resultInChild(async ({ inWorker, once }) => {
      const count = async ({ createContext, parentPort, plus }) => {
        const ctx = createContext();
        const [total, one] = [0, 1].map((value) => ctx.from(new Int32Array(50_000).fill(value)));
        for (let round = 0; round < 300; round++) {
          await plus(total, one, { out: total }).read();
          if (round === 20) parentPort.postMessage('under way');
        }
        return [...new Set(await total.read())];
      };
      const resultOf = (worker) =>
        new Promise((resolve) => worker.on('message', (m) => Array.isArray(m) && resolve(m)));
      const [victim, ...others] = [1, 2, 3, 4].map(() => inWorker(count));
      const pending = others.map(resultOf);
      await once(victim, 'message');
      await victim.terminate();
      return Promise.all([...pending, resultOf(inWorker(count))]);
    });
    expect(results).toEqual([[300], [300], [300], [300]]);
  });

  test('terminate waits for no queued work', () => {
    const status = resultInChild(async ({ inWorker, once }) => {
      const worker = inWorker(({ createContext, spin }) => {
        const ctx = createContext();
        const [x, pinned] = [ctx.empty('int32', 8), ctx.pinned('int32', 8)];
        x.readSync();
        spin(x, { milliseconds: 60_000 }).read();
        x.writePinned(pinned);
      });
      await once(worker, 'message');
      return worker.terminate();
    });
    expect(status).toBe(1);
  });

  // A card's memory is shared with other test files, so there the measure is that it can be had again.
  test.skipIf(process.env.WARPDOCK_SANITIZER)("a dead worker's memory returns", () => {
    const { growth, rounds } = resultInChild(async ({ eventually, inWorker, MiB, once }) => {
      const before = process.memoryUsage.rss();
      let [rounds, kind] = [0, undefined];
      for (; rounds < 6; rounds++) {
        const worker = inWorker(async ({ assign, createContext, MiB }) => {
          const ctx = createContext();
          const bytes = ctx.device.kind === 'cuda' ? ctx.device.memory / 4 : 256 * MiB;
          globalThis.alive = assign(ctx.empty('int32', Math.floor(bytes / 4)), 1);
          await ctx.synchronize();
          setInterval(() => {}, 1000);
          return ctx.device.kind;
        });
        [kind] = await once(worker, 'message');
        await worker.terminate();
      }
      const growth = () => (kind === 'cpu' ? process.memoryUsage.rss() - before : 0);
      await eventually(() => growth() < 128 * MiB);
      return { growth: growth(), rounds };
    });
    expect(rounds).toBe(6);
    expect(growth).toBeLessThan(128 * MiB);
  });
});

describe('a device fault', () => {
  // Otherwise a kernel's first launch waits for the work before it, and nothing would be pending.
  const LOAD_KERNELS_AT_ONCE = { CUDA_MODULE_LOADING: 'EAGER' };

  test('rejects what is pending, and loses every context on the device', () => {
    const { outcomes, causes } = resultInChild(async ({ attempt, crash, createContext, plus, spin }) => {
      const [ctx, other] = [createContext(), createContext()];
      const [x, y] = [ctx.from(Int32Array.of(1)), other.from(Int32Array.of(1))];
      await plus(x, x).read();
      y.copyFrom(crash(spin(x, { milliseconds: 500 })));
      const outcomes = [
        ...(await Promise.all([x, y].map((buffer) => attempt(() => buffer.read())))),
        await attempt(() => plus(y, y)),
        await attempt(() => ctx.synchronize()),
        await attempt(() => createContext()),
      ];
      const causes = await Promise.all([ctx.lost, other.lost]);
      x.dispose();
      ctx.dispose();
      return { outcomes, causes: causes.map(({ code, message }) => ({ code, message })) };
    }, LOAD_KERNELS_AT_ONCE);
    expect(outcomes[0]).toEqual({ code: 'ERR_CONTEXT_LOST', message: expect.stringMatching(/assert/i) });
    expect([...outcomes, ...causes]).toEqual(Array(7).fill(outcomes[0]));
  });

  test('resolves ctx.lost although nobody waits for the work', () => {
    const code = resultInChild(async ({ crash, createContext }) => {
      const ctx = createContext();
      const server = setInterval(() => {}, 1000);
      crash(ctx.empty('int32', 1));
      return ctx.lost.then(({ code }) => clearInterval(server) ?? code);
    });
    expect(code).toBe('ERR_CONTEXT_LOST');
  });
});
