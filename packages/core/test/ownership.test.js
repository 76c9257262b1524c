import { describe, expect, test } from 'vitest';
import { assign, plus, spin, split } from './fixtures/kernels/index.js';
import { failure, ints, open, valuesOf } from './support/context.js';

const disposed = failure('ERR_DISPOSED');

describe('dispose', () => {
  test('of an owner ends its views, and twice is harmless', async () => {
    const ctx = open();
    const owner = ints(ctx, [1, 2, 3]);
    const view = owner.subarray(1);
    owner.dispose();
    owner[Symbol.dispose]();
    expect(ctx.memory()).toMatchObject({ used: 0, peak: 12 });
    for (const use of [
      () => view.readSync(),
      () => owner.pointer,
      () => view.reshape(2),
      () => assign(view, 1),
    ]) {
      expect(use).toThrow(disposed);
    }
    await expect(owner.read()).rejects.toEqual(disposed);
  });

  test('of a view ends only that view', () => {
    const owner = ints(open(), [1, 2, 3]);
    const view = owner.subarray(1);
    const inner = view.subarray(1);
    view.dispose();
    expect(() => view.readSync()).toThrow(disposed);
    expect([valuesOf(owner), valuesOf(inner)]).toEqual([[1, 2, 3], [3]]);
  });

  test('of a context ends everything, but lets pending reads finish', async () => {
    const ctx = open();
    const buffer = spin(ints(ctx, [1, 2]));
    const pending = buffer.read();
    ctx.dispose();
    expect(() => buffer.readSync()).toThrow(disposed);
    expect(() => ctx.empty('int8', 1)).toThrow(disposed);
    expect([...(await pending)]).toEqual([1, 2]);
    buffer.dispose();
    expect(ctx.memory().used).toBe(0);
  });

  test('of named outputs spares the ones that were given', () => {
    const ctx = open();
    const head = ctx.empty('int32', 1);
    const result = split(ints(ctx, [1, 2, 3]), { at: 1, out: { head } });
    expect(Object.keys(result)).toEqual(['head', 'tail']);
    expect(valuesOf(result.tail)).toEqual([2, 3]);
    result[Symbol.dispose]();
    expect(() => result.tail.readSync()).toThrow(disposed);
    expect(valuesOf(head)).toEqual([1]);
  });
});

describe('scope', () => {
  test('frees what was made inside, after a returned read', async () => {
    const ctx = open();
    const pending = ctx.scope(() => plus(spin(ints(ctx, [1])), ints(ctx, [2])).item());
    expect(ctx.memory().used).toBe(0);
    assign(ctx.empty('int32', 1), 9);
    expect(await pending).toBe(3);
  });

  test('frees on a throw too, except what was kept', () => {
    const ctx = open();
    let kept;
    const failing = () => {
      ints(ctx, [1, 2]);
      ctx.scope(() => {
        kept = ctx.keep(ints(ctx, [3]));
      });
      throw new Error('mine');
    };
    expect(() => ctx.scope(failing)).toThrow('mine');
    expect(ctx.memory().used).toBe(4);
    expect(valuesOf(kept)).toEqual([3]);
  });

  test('looks through arrays, plain objects and cycles, and hands on to the outer scope', () => {
    const ctx = open();
    ctx.scope(() => {
      const result = ctx.scope(() => {
        const tree = { list: [[ints(ctx, [1])]], parts: split(ints(ctx, [2, 3]), { at: 1 }) };
        return Object.assign(tree, { tree });
      });
      expect([result.list[0][0], result.parts.tail].map(valuesOf)).toEqual([[1], [3]]);
      expect(ctx.memory().used).toBe(12);
    });
    expect(ctx.memory().used).toBe(0);
  });

  test('returned views take over their storage together', () => {
    const ctx = open();
    let owner;
    const [first, second] = ctx.scope(() => {
      owner = ints(ctx, [1, 2]);
      return [owner.subarray(0, 1), owner.subarray(1)];
    });
    expect(() => owner.readSync()).toThrow(disposed);
    owner.dispose();
    first.dispose();
    expect(valuesOf(second)).toEqual([2]);
    second.dispose();
    expect(ctx.memory().used).toBe(0);
  });

  test('a returned view of an outer buffer stays a view', () => {
    const ctx = open();
    const outer = ints(ctx, [1, 2]);
    ctx.scope(() => outer.subarray(1)).dispose();
    expect(valuesOf(outer)).toEqual([1, 2]);
  });

  test('covers streams, graphs and pinned arrays', () => {
    const ctx = open();
    const made = [];
    ctx.scope(
      () =>
        void made.push(
          ctx.createStream(),
          ctx.capture(() => {}),
          ctx.pinned('int8', 4),
        ),
    );
    expect(() => made[0].synchronizeSync()).toThrow(disposed);
    expect(() => made[1].launch()).toThrow(disposed);
    expect(made[2].length).toBe(0);
  });

  test('refuses an async function without running it', () => {
    const ctx = open();
    expect(() => ctx.scope(async () => ints(ctx, [1]))).toThrow(failure('ERR_ARGUMENT', /await/));
    expect(ctx.memory().peak).toBe(0);
  });
});
