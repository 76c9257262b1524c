import { holdBuffer, registerOwner } from '@warpdock/core/extend';
import { expect, onTestFinished, test, vi } from 'vitest';
import { failure, ints, open, valuesOf } from './support/context.js';

const disposed = failure('ERR_DISPOSED');

class Table {
  disposals = 0;

  constructor(ctx) {
    this.parts = registerOwner(ctx, this);
    this.keys = this.parts.add(ints(ctx, [1]));
    this.values = this.parts.add(ints(ctx, [2]));
  }

  [Symbol.dispose]() {
    this.disposals++;
    this.parts.dispose();
  }
}

test('a scope disposes of an owner once, with its parts', () => {
  const ctx = open();
  const tables = [];
  ctx.scope(() => {
    tables.push(new Table(ctx), new Table(ctx));
    tables[0][Symbol.dispose]();
  });
  expect([tables.map(({ disposals }) => disposals), ctx.memory().used]).toEqual([[1, 1], 0]);
});

test('a returned owner moves to the outer scope, and a kept one leaves them all', async () => {
  const ctx = open();
  let kept;
  await ctx.scopeAsync(async () => {
    const [returned] = ctx.scope(() => {
      kept = ctx.keep(new Table(ctx));
      return [new Table(ctx)];
    });
    expect([await returned.keys.item(), ctx.memory().used]).toEqual([1, 16]);
  });
  expect([valuesOf(kept.values), kept.disposals, ctx.memory().used]).toEqual([[2], 0, 8]);
  kept[Symbol.dispose]();
  expect(ctx.memory().used).toBe(0);
});

test('a part that is added in a later scope lives as long as its owner', () => {
  const ctx = open();
  const table = new Table(ctx);
  const added = [];
  ctx.scope(() => void added.push(table.parts.add(ints(ctx, [3])), table.parts.add(ctx.createStream())));
  ctx.scope(() => void ctx.scope(() => table.keys));
  expect([added[0], table.keys].map(valuesOf)).toEqual([[3], [1]]);
  table[Symbol.dispose]();
  expect(() => added[1].synchronizeSync()).toThrow(disposed);
  expect(ctx.memory().used).toBe(0);
});

test('a part that is returned or kept without its owner outlives it', () => {
  const ctx = open();
  let kept;
  ctx.scope(() => {
    const values = ctx.scope(() => {
      kept = ctx.keep(new Table(ctx).keys);
      const outer = new Table(ctx);
      return outer.parts.add(new Table(ctx)).values.subarray(0);
    });
    expect([valuesOf(values), ctx.memory().used]).toEqual([[2], 8]);
  });
  expect([valuesOf(kept), ctx.memory().used]).toEqual([[1], 4]);
});

test('a plain object can be an owner, and its parts stay with it when it is returned', () => {
  const ctx = open();
  const table = ctx.scope(() => {
    const owner = { [Symbol.dispose]: () => parts.dispose() };
    const parts = registerOwner(ctx, owner);
    return Object.assign(owner, { columns: [parts.add(ints(ctx, [1]))] });
  });
  expect(valuesOf(table.columns[0])).toEqual([1]);
  table[Symbol.dispose]();
  expect(ctx.memory().used).toBe(0);
});

test('an owner whose disposal throws gives a warning, and the scope still frees everything', () => {
  const ctx = open();
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  ctx.scope(() => {
    new Table(ctx)[Symbol.dispose] = () => {
      throw new Error('mine');
    };
    ints(ctx, [1]);
  });
  expect(String(warn.mock.calls)).toMatch(/mine/);
  expect(ctx.memory().used).toBe(0);
});

test('misuse is named', () => {
  const ctx = open();
  const [table, inner] = [new Table(ctx), new Table(ctx)];
  table.parts.add(inner);
  for (const [misuse, message] of [
    [() => registerOwner({}, table), /a Context/],
    [() => registerOwner(ctx, {}), /Symbol\.dispose/],
    [() => registerOwner(ctx, null), /got null/],
    [() => registerOwner(ctx, table), /Register it once/],
    [() => registerOwner(ctx, Object.freeze({ [Symbol.dispose]() {} })), /frozen/],
    [() => table.parts.add(new Float32Array(1)), /got a Float32Array/],
    [() => inner.parts.add(table), /own itself/],
  ]) {
    expect(misuse).toThrow(failure('ERR_ARGUMENT', message));
  }
  table[Symbol.dispose]();
  expect(() => inner.parts.add(ints(ctx, [1]))).toThrow(disposed);
});

test('a held buffer outlives its scope, and the memory goes when both have', async () => {
  const ctx = open();
  let original;
  const held = ctx.scope(() => {
    original = ints(ctx, [1, 2]);
    return holdBuffer(original.subarray(1));
  });
  const other = ints(ctx, [8, 9]);
  expect(() => original.pointer).toThrow(disposed);
  expect([await valuesOf(held), ctx.memory().used]).toEqual([[2], 16]);
  for (const buffer of [held, other]) buffer.dispose();
  expect(ctx.memory().used).toBe(0);
  expect(() => holdBuffer(held)).toThrow(disposed);
});

test('adopted memory is not released while it is held', async () => {
  const [ctx, release] = [open(), vi.fn()];
  const adopted = ctx.adopt(ints(ctx, [1]).pointer, 'int32', 1, { release });
  const held = holdBuffer(adopted);
  adopted.dispose();
  await ctx.synchronize();
  expect(release).not.toHaveBeenCalled();
  held.dispose();
  await vi.waitUntil(() => release.mock.calls.length === 1);
});
