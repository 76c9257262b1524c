// What a card can't be made to do on demand, against the stand-in driver.
import { describe, expect, test } from 'vitest';
import { resultWithStandIn } from './support/child.js';

const outcome = (code, message) => ({ code, message: expect.stringMatching(message) });

const addTwice = async ({ attempt, createContext, standIn }) => {
  let value;
  const add = async () => {
    const x = createContext().from(Int32Array.of(2));
    value = await standIn.plus(x, x).item();
  };
  return { first: await attempt(add), second: await attempt(add), value };
};

describe('start-up', () => {
  test('with no device, auto takes the CPU and cuda is an error', () => {
    const result = resultWithStandIn(
      async ({ attempt, createContext, devices }) => [
        devices().map(({ id }) => id),
        createContext().device.kind,
        await attempt(() => createContext({ device: 'cuda' })),
      ],
      { STAND_IN_DEVICES: '0' },
    );
    expect(result).toEqual([['cpu'], 'cpu', outcome('ERR_NO_DEVICE', /sees no card/)]);
  });

  test.each([
    [{ STAND_IN_VERSION: '11080' }, 'ERR_DRIVER', /CUDA 11\.8.*needs 12\.0.*Update the driver/],
    [{ STAND_IN_VERSION: '12040' }, 'ERR_DRIVER', /built with CUDA 13\.0.*supports CUDA 12\.4.*580/],
    [{ STAND_IN_CAPABILITY: '90' }, 'ERR_KERNEL_LOAD', /built for sm_80.*is sm_90.*CUDAARCHS=90/],
    [{ STAND_IN_CAPABILITY: '70' }, 'ERR_KERNEL_LOAD', /is sm_70.*older than sm_75.*device: 'cpu'.*CUDA 12/],
    [{ STAND_IN_FAIL: 'cuInit:803' }, 'ERR_DRIVER', /unusable: cuInit returned error 803/],
    [{ STAND_IN_FAIL: 'cuDeviceGetCount:3' }, 'ERR_DRIVER', /cuDeviceGetCount/],
  ])('%j is an error with its remedy, never a fallback', (env, code, message) => {
    const { first, second } = resultWithStandIn(addTwice, env);
    expect([first, second]).toEqual([outcome(code, message), first]);
  });

  test.each([
    ['90', '86', 86],
    ['90', '75', 75],
    ['80', '86', 80],
    ['90', '', 90],
  ])('an sm_%s with WARPDOCK_IMITATE_SM=%s is reported as sm_%i', (real, imitated, expected) => {
    const capability = resultWithStandIn(({ createContext }) => createContext().device.computeCapability, {
      STAND_IN_CAPABILITY: real,
      WARPDOCK_IMITATE_SM: imitated,
    });
    expect(capability).toBe(expected);
  });

  test('machine code runs on a later card of its generation', () => {
    expect(resultWithStandIn(addTwice, { STAND_IN_CAPABILITY: '89' }).value).toBe(4);
  });

  test.each([
    'cuDeviceGet',
    'cuDeviceGetName',
    'cuDeviceGetUuid',
    'cuDeviceTotalMem',
    'cuDeviceGetAttribute',
    'cuDevicePrimaryCtxRetain',
    'cuCtxGetId',
    'cuCtxGetCurrent',
    'cuCtxSetCurrent',
    'cuMemPoolCreate',
    'cuStreamCreate',
    'cuEventCreate',
    'cuMemAllocFromPoolAsync',
    'cuMemHostAlloc',
    'cuMemcpyAsync',
    'cuEventRecord',
  ])('a passing failure of %s is named, and the next try works', (step) => {
    expect(resultWithStandIn(addTwice, { STAND_IN_FAIL: `${step}:46` })).toEqual({
      first: outcome('ERR_DRIVER', `${step} returned error 46`),
      second: { code: 'none' },
      value: 4,
    });
  });
});

describe('out of memory', () => {
  test("empties this context's cache and the others', then gives figures", () => {
    const result = resultWithStandIn(
      async ({ attempt, createContext, MiB }) => {
        const [ctx, other] = [createContext(), createContext()];
        ctx.empty('uint8', 3 * MiB).dispose();
        other.empty('uint8', 3 * MiB).dispose();
        ctx.empty('uint8', 7 * MiB);
        return [await attempt(() => ctx.empty('uint8', 2 * MiB)), await ctx.from(Int8Array.of(1)).item()];
      },
      { STAND_IN_FREE_BYTES: String(8 * 2 ** 20) },
    );
    expect(result).toEqual([outcome('ERR_OUT_OF_MEMORY', /2 MiB, with 7 MiB used.*no more room/), 1]);
  });

  test.each([
    ['cuMemAllocFromPoolAsync', 'none'],
    ['cuMemHostAlloc', 'ERR_OUT_OF_MEMORY'],
    ['cuDevicePrimaryCtxRetain', 'ERR_OUT_OF_MEMORY'],
  ])('once in %s gives %s, and loses nothing', (step, code) => {
    expect(resultWithStandIn(addTwice, { STAND_IN_FAIL: `${step}:2` })).toMatchObject({
      first: { code },
      value: 4,
    });
  });
});

test('memory returns from disposed contexts, forgotten ones and dead workers; the context is retained once', () => {
  const result = resultWithStandIn(async ({ createContext, eventually, inWorker, once, standIn }) => {
    const answer = createContext().empty('int32', 1);
    const ask = (action) => standIn.meddle(answer, { action }).itemSync();
    createContext().empty('uint8', 1000).context.dispose();
    createContext().empty('uint8', 1000);
    const worker = inWorker(({ createContext }) => {
      globalThis.alive = [createContext().empty('uint8', 1000), setInterval(() => {}, 1000)];
    });
    await once(worker, 'message');
    await worker.terminate();
    return [await eventually(() => ask('countLive') === 256), ask('countRetains')];
  });
  expect(result).toEqual([true, 1]);
});

test.each([214, 220, 226, 700, 702, 710, 714, 719, 721, 810, 911, 999])(
  'the fatal error %i loses the context, and resolves ctx.lost',
  (number) => {
    const result = resultWithStandIn(
      async ({ attempt, createContext }) => {
        const ctx = createContext();
        const { lost } = ctx;
        const first = await attempt(() => ctx.from(Int32Array.of(1)));
        const next = await attempt(() => ctx.empty('int8', 1));
        return [first, next.code, (await Promise.race([lost, { code: 'pending' }])).code];
      },
      { STAND_IN_FAIL: `cuMemcpyAsync:${number}` },
    );
    expect(result).toEqual([
      outcome('ERR_CONTEXT_LOST', /cuMemcpyAsync/),
      'ERR_CONTEXT_LOST',
      'ERR_CONTEXT_LOST',
    ]);
  },
);

test.each([
  [702, /display's watchdog.*shorter launches.*WARPDOCK_DEVICE/],
  [719, /Restart the process\.$/],
])('only a timeout names the watchdog, in that call and in later ones: error %i', (number, message) => {
  const result = resultWithStandIn(
    async ({ attempt, createContext }) => {
      const ctx = createContext();
      return [await attempt(() => ctx.from(Int32Array.of(1))), await attempt(() => ctx.empty('int8', 1))];
    },
    { STAND_IN_FAIL: `cuMemcpyAsync:${number}` },
  );
  expect(result).toEqual([outcome('ERR_CONTEXT_LOST', message), outcome('ERR_CONTEXT_LOST', message)]);
});

describe('a card without memory pools', () => {
  const NO_POOLS = { STAND_IN_POOLS: '0' };

  test('runs kernels, and gives its memory back at trim and at disposal', () => {
    const result = resultWithStandIn(async ({ createContext, eventually, MiB, standIn }) => {
      const answer = createContext().empty('int32', 1);
      const live = () => standIn.meddle(answer, { action: 'countLive' }).itemSync() - 256;
      const ctx = createContext();
      const sum = await ctx.scope(() => {
        const x = ctx.from(Int32Array.of(2));
        return standIn.plus(x, ctx.adopt(x.pointer, 'int32', 1), { stream: ctx.createStream() }).item();
      });
      const cached = live();
      ctx.trim();
      const trimmed = live();
      ctx.empty('uint8', 2 * MiB, { shareable: true }).copyFrom(ctx.empty('uint8', 2 * MiB));
      const held = live() / MiB;
      ctx.dispose();
      return [ctx.device.kind, sum, cached, trimmed, held, await eventually(() => live() === 0)];
    }, NO_POOLS);
    expect(result).toEqual(['cuda', 4, 512, 0, 4, true]);
  });

  test('waits for queued work before it frees memory', () => {
    const value = resultWithStandIn(({ createContext }) => {
      const ctx = createContext({ memoryLimit: 1024 });
      const x = ctx.from(Int32Array.of(3));
      const copy = x.clone();
      x.dispose();
      // This fits only once the cached block of x has gone back to the driver.
      ctx.empty('uint8', 768);
      return copy.itemSync();
    }, NO_POOLS);
    expect(value).toBe(3);
  });

  test('empties the cache when it is full, then gives figures', () => {
    const result = resultWithStandIn(
      async ({ attempt, createContext, MiB }) => {
        const ctx = createContext();
        ctx.empty('uint8', 3 * MiB).dispose();
        const large = ctx.empty('uint8', 7 * MiB);
        return attempt(() => large.clone());
      },
      { ...NO_POOLS, STAND_IN_FREE_BYTES: String(8 * 2 ** 20) },
    );
    expect(result).toEqual(outcome('ERR_OUT_OF_MEMORY', /7 MiB, with 7 MiB used.*no more room/));
  });
});

test('a reset by someone else is noticed before any old handle is used', () => {
  const [next, lost] = resultWithStandIn(async ({ attempt, createContext, sleep, standIn }) => {
    const ctx = createContext();
    const x = standIn.meddle(ctx.from(Int32Array.of(1)), { action: 'reset' });
    const next = await attempt(() => standIn.plus(x, x));
    const { code } = await ctx.lost;
    ctx.dispose();
    await sleep(50);
    return [next, code];
  });
  expect([next, lost]).toEqual([outcome('ERR_CONTEXT_LOST', /reset/), 'ERR_CONTEXT_LOST']);
});

test.each([
  [{}, 4],
  [{ STAND_IN_POOLS: '0' }, 4],
  [{ STAND_IN_PEERS: '0' }, 0],
  [{ STAND_IN_FAIL: 'cuMemPoolSetAccess:2' }, 1],
  [{ STAND_IN_FAIL: 'cuDeviceCanAccessPeer:3' }, 0],
])('copies between cards go directly where they can, with %j', (env, direct) => {
  const result = resultWithStandIn(
    async ({ createContext, standIn }) => {
      const [a, b, c] = [0, 1, 1].map((card) => createContext({ device: `cuda:${card}` }).empty('int32', 1));
      const unpooled = a.context.empty('int32', 1, { shareable: true });
      b.copyFrom(standIn.assign(a, 3));
      a.copyFrom(standIn.plus(b, b));
      unpooled.copyFrom(b);
      c.copyFrom(a);
      standIn.meddle(b, { action: 'countDirectCopies' });
      return [await unpooled.item(), await c.item(), await b.item()];
    },
    { STAND_IN_DEVICES: '2', ...env },
  );
  expect(result).toEqual([3, 6, direct]);
});

test('two cards and the CPU copy to each other, and a fault on one card spares the other', () => {
  const result = resultWithStandIn(
    async ({ attempt, createContext, devices, standIn }) => {
      const [a, b, c] = devices().map(({ id }) => createContext({ device: id }).empty('int32', 1));
      b.copyFrom(standIn.assign(a, 3));
      c.copyFrom(standIn.plus(b, b));
      a.copyFrom(c);
      const mixed = await attempt(() => standIn.plus(a, b));
      standIn.meddle(b, { action: 'fault' });
      return [devices(), mixed.code, await attempt(() => b.read()), await a.item()];
    },
    { STAND_IN_DEVICES: '2' },
  );
  expect(result).toMatchObject([
    [
      { id: 'cuda:0' },
      { name: 'Stand-in 1', uuid: 'GPU-a1a1a1a1-a1a1-a1a1-a1a1-a1a1a1a1a1a1' },
      { id: 'cpu' },
    ],
    'ERR_CONTEXT_MISMATCH',
    outcome('ERR_CONTEXT_LOST', /ILLEGAL_ADDRESS/),
    6,
  ]);
});
