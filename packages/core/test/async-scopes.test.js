import { setImmediate as turn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plus } from './fixtures/kernels/index.js';
import { resultInChild } from './support/child.js';
import { failure, ints, open, valuesOf } from './support/context.js';

const disposed = failure('ERR_DISPOSED');

/** A promise that the test resolves, to choose the order in which scopes go on. */
function gate() {
  let release;
  const promise = new Promise((resolve) => {
    release = resolve;
  });
  return { promise, release };
}

test('frees what was made before and after each await, but not the result or what was kept', async () => {
  const ctx = open();
  let kept;
  const { sum } = await ctx.scopeAsync(async () => {
    const a = ints(ctx, [1]);
    const b = ints(ctx, [(await a.item()) + 1]);
    await turn();
    kept = ctx.keep(ints(ctx, [7]));
    return { sum: plus(a, b) };
  });
  expect([valuesOf(sum), valuesOf(kept), ctx.memory().used]).toEqual([[3], [7], 8]);
});

test.each([
  [
    'rejects',
    async (ctx) => {
      await ints(ctx, [1]).read();
      ints(ctx, [2]);
      throw new Error('mine');
    },
  ],
  [
    'throws at once',
    (ctx) => {
      ints(ctx, [1]);
      throw new Error('mine');
    },
  ],
])('a function that %s rejects the promise, and leaves nothing behind', async (_, fail) => {
  const ctx = open();
  await expect(ctx.scopeAsync(() => fail(ctx))).rejects.toThrow('mine');
  expect(ctx.memory().used).toBe(0);
});

test('concurrent scopes free only their own buffers, in any interleaving', async () => {
  const ctx = open();
  const [SCOPES, STEPS] = [4, 3];
  const turns = Array.from({ length: SCOPES * STEPS }, (_, index) => index % SCOPES);
  await fc.assert(
    fc.asyncProperty(fc.shuffledSubarray(turns, { minLength: turns.length }), async (order) => {
      const scopes = Array.from({ length: SCOPES }, (_, id) => {
        const [gates, made] = [Array.from({ length: STEPS }, gate), []];
        ctx.scopeAsync(async () => {
          for (const { promise } of gates) {
            await promise;
            made.push(ints(ctx, [id]));
          }
        });
        return { gates, made };
      });
      const outside = [];
      for (const id of order) {
        scopes[id].gates[scopes[id].made.length].release();
        outside.push(ints(ctx, [-1]));
        await turn();
        const running = scopes.filter(({ made }) => made.length < STEPS);
        for (const scope of running) {
          expect(scope.made.flatMap(valuesOf)).toEqual(scope.made.map(() => scopes.indexOf(scope)));
        }
        expect(ctx.memory().used).toBe(4 * (outside.length + running.flatMap(({ made }) => made).length));
      }
      expect(outside.flatMap(valuesOf)).toEqual(order.map(() => -1));
      for (const buffer of outside) buffer.dispose();
    }),
    { seed: 1, numRuns: 25 },
  );
});

test('scopes of both kinds hand their results to the one around them', async () => {
  const ctx = open();
  await ctx.scopeAsync(async () => {
    await turn();
    const first = ctx.scope(() => plus(ints(ctx, [1]), ints(ctx, [2])));
    const second = await ctx.scopeAsync(async () => plus(first, ints(ctx, [await first.item()])));
    expect([valuesOf(second), ctx.memory().used]).toEqual([[6], 8]);
  });
  expect(ctx.memory().used).toBe(0);
});

test('a scope that outlives the one around it keeps its buffers, and its result skips the closed one', async () => {
  const ctx = open();
  await ctx.scopeAsync(async () => {
    const result = await ctx.scope(() =>
      ctx.scopeAsync(async () => {
        const early = ints(ctx, [2]);
        await turn();
        return plus(early, early);
      }),
    );
    expect([valuesOf(result), ctx.memory().used]).toEqual([[4], 4]);
  });
  expect(ctx.memory().used).toBe(0);
});

test('work that outlives its scope joins no unrelated scope', async () => {
  const ctx = open();
  const { promise, release } = gate();
  let late;
  await ctx.scopeAsync(() => {
    late = promise.then(() => ints(ctx, [1]));
  });
  await ctx.scopeAsync(async () => {
    release();
    await late;
  });
  expect(valuesOf(await late)).toEqual([1]);
});

test("leaves another context's buffers, and a graph's, to their owners", async () => {
  const [ctx, other] = [open(), open()];
  const x = ints(ctx, [2]);
  let foreign;
  const graph = await ctx.scopeAsync(async () => {
    await turn();
    foreign = ints(other, [1]);
    return ctx.capture(() => plus(plus(x, x), x));
  });
  graph.launch();
  expect([valuesOf(foreign), valuesOf(graph.result)]).toEqual([[1], [6]]);
});

test('misuse is named', async () => {
  const ctx = open();
  await expect(ctx.scopeAsync(Promise.resolve())).rejects.toEqual(failure('ERR_ARGUMENT', /a function/));
  expect(() => ctx.capture(() => ctx.scopeAsync(() => {}))).toThrow(failure('ERR_CAPTURE'));
  expect(() => ctx.scope(async () => {})).toThrow(failure('ERR_ARGUMENT', /scopeAsync/));
  const interrupted = ctx.scopeAsync(async () => {
    const x = ints(ctx, [1]);
    await turn();
    return x.item();
  });
  ctx.dispose();
  await expect(interrupted).rejects.toEqual(disposed);
  await expect(ctx.scopeAsync(() => {})).rejects.toEqual(disposed);
});

test('promises are tracked only while a scope is open', () => {
  const [before, after] = resultInChild(async ({ createContext, sleep }) => {
    // Node's hooks, which are what slows promises down, leave their marks on each promise as symbols.
    const marks = () => Object.getOwnPropertySymbols(Promise.resolve()).length;
    const ctx = createContext();
    await ctx.scope(() => ctx.empty('int8', 1).read());
    const unused = marks();
    await ctx.scopeAsync(() => ctx.empty('int8', 1).read());
    await sleep(1);
    return [unused, marks()];
  });
  expect([before, after]).toEqual([0, 0]);
});
