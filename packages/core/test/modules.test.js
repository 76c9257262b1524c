// Device code that is loaded at run time. jit's tests cover modules on the CPU.
import { describe, expect, test } from 'vitest';
import { broadcastShapes, loadModule } from '../dist/extend.js';
import { createContext } from '../dist/index.js';
import { resultWithStandIn } from './support/child.js';

const failure = (code, message = /./) =>
  expect.objectContaining({ code, message: expect.stringMatching(message) });
const ctx = createContext();

/** Stores `value` at the position of each thread of a two-dimensional block. */
const PTX = `.version 7.0
.target sm_75
.address_size 64
.visible .entry store(.param .u64 data, .param .u32 value) {
  .reg .u32 %x, %y, %width, %value;
  .reg .u64 %address;
  mov.u32 %x, %tid.x;
  mov.u32 %y, %tid.y;
  mov.u32 %width, %ntid.x;
  mad.lo.u32 %x, %y, %width, %x;
  ld.param.u64 %address, [data];
  mad.wide.u32 %address, %x, 4, %address;
  ld.param.u32 %value, [value];
  st.u32 [%address], %value;
  ret;
}`;
const PARAMETERS = [
  { name: 'data', kind: 'output', dtype: 'int32' },
  { name: 'value', kind: 'scalar', dtype: 'int32' },
];

describe.skipIf(ctx.device.kind !== 'cuda')('on a card', () => {
  test('PTX runs with the given block, in a graph too, after its module is disposed of', async () => {
    const module = loadModule(ctx, { image: PTX });
    await module.load();
    const [store, data] = [module.kernel('store', PARAMETERS), ctx.from(new Int32Array(7))];
    store(ctx, [data, 5], { block: [2, 3] });
    const graph = ctx.capture(() => {
      store(ctx, [data, -1], { block: 2 });
      module.dispose();
    });
    await ctx.synchronize();
    graph.launch();
    expect([...(await data.read())]).toEqual([-1, -1, 5, 5, 5, 5, 0]);
  });

  test("bad PTX is ERR_COMPILE with the driver's reason, and the context goes on", async () => {
    const module = loadModule(ctx, { image: PTX.replace('st.u32', 'stow.u32') });
    await expect(module.load()).rejects.toThrow(failure('ERR_COMPILE', /stow/));
    expect(ctx.from(Int32Array.of(4)).itemSync()).toBe(4);
  });
});

test('the CPU refuses CUDA code', () => {
  expect(() => loadModule(createContext({ device: 'cpu' }), { image: PTX })).toThrow(
    failure('ERR_UNSUPPORTED', /on a card/),
  );
});

describe('with the stand-in driver', () => {
  test('every mistake is refused before the launch', () => {
    const codes = resultWithStandIn(async ({ attempt, createContext, loadModule }) => {
      const context = createContext();
      const module = loadModule(context, { image: '.version store' });
      const store = module.kernel('store', [
        { name: 'data', kind: 'output', dtype: 'int32' },
        { name: 'value', kind: 'scalar', dtype: 'int32' },
      ]);
      const [data, cpu] = [context.empty('int32', 1), createContext({ device: 'cpu' })];
      const steps = [
        () => store(context, [data, 1], { grid: [1, 2, 3] }),
        () => store(context, [data]),
        () => store(context, [context.empty('float32', 1), 1]),
        () => store(context, [data, 2 ** 31]),
        () => store(context, [data, 1], { block: 0 }),
        () => store(cpu, [cpu.empty('int32', 1), 1]),
        () => module.kernel('missing', []),
        () => loadModule(context, { image: 'nonsense' }).load(),
        () => loadModule(context, { image: 'nonsense' }).kernel('store', []),
        () => [module.dispose(), store(context, [data, 1])],
      ];
      const found = [];
      for (const step of steps) found.push((await attempt(step)).code);
      return found.join(' ');
    });
    expect(codes).toBe(
      'none ERR_ARGUMENT ERR_DTYPE ERR_RANGE ERR_RANGE ERR_CONTEXT_MISMATCH ERR_KERNEL_LOAD ERR_COMPILE ERR_COMPILE ERR_DISPOSED',
    );
  });

  // The stand-in ends the process if code is unloaded while work that runs it may be queued.
  test('code is unloaded once it is disposed of and its work is done', () => {
    const stillLoaded = resultWithStandIn(async ({ createContext, eventually, loadModule, standIn }) => {
      const context = createContext();
      const data = context.empty('int32', 1);
      // They stay reachable, so that the garbage collector can't do the work of `dispose`.
      globalThis.modules = Array.from({ length: 1000 }, () => {
        const module = loadModule(context, { image: '.version run' });
        module.kernel('run', [{ name: 'data', kind: 'output', dtype: 'int32' }])(context, [data]);
        module.dispose();
        return module;
      });
      await context.synchronize();
      const count = () => standIn.meddle(data, { action: 'countModules' }).itemSync();
      // Another thread unloads them, and `synchronize` doesn't wait for it.
      await eventually(() => count() <= 128);
      return count();
    });
    expect(stillLoaded).toBeLessThanOrEqual(128);
  });

  test('a launch after a fault is ERR_CONTEXT_LOST', () => {
    const { code } = resultWithStandIn(async ({ attempt, createContext, loadModule, standIn }) => {
      const context = createContext();
      const run = loadModule(context, { image: '.version run' }).kernel('run', []);
      await attempt(() => standIn.meddle(context.empty('int32', 1), { action: 'fault' }).read());
      return attempt(() => run(context, []));
    });
    expect(code).toBe('ERR_CONTEXT_LOST');
  });
});

test.each([
  [
    [
      [8, 1, 6, 1],
      [7, 1, 5],
    ],
    [8, 7, 6, 5],
  ],
  [
    [[], [3], [2, 1]],
    [2, 3],
  ],
  [
    [[0, 1], [4]],
    [0, 4],
  ],
  [[], []],
])('the shapes %j broadcast to %j', (shapes, result) => expect(broadcastShapes('f', shapes)).toEqual(result));
