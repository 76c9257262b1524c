import { createContext } from '@warpdock/core';
import { describe, expect, test, vi } from 'vitest';
import { assign, plus, spin } from './fixtures/kernels/index.js';
import { resultInChild, resultWithStandIn } from './support/child.js';
import { failure, ints, open, valuesOf } from './support/context.js';

const isCard = createContext().device.kind === 'cuda';

describe('adopt', () => {
  test('wraps the same memory, which ordering and overlap then see', () => {
    const ctx = open();
    const owner = assign(spin(ints(ctx, [1, 2, 3])), 5);
    const adopted = ctx.adopt(owner.pointer + 4n, 'int32', 2);
    expect(ctx.memory().used).toBe(12);
    expect(valuesOf(plus(adopted, adopted, { out: adopted, stream: ctx.createStream() }))).toEqual([10, 10]);
    expect(() => plus(adopted, adopted, { out: owner.subarray(0, 2) })).toThrow(failure('ERR_OVERLAP'));
    expect(valuesOf(owner)).toEqual([5, 10, 10]);
  });

  test.each([
    ['a number', (pointer) => Number(pointer), 2, /as a bigint/],
    ['null', () => 0n, 2, /null/],
    ['a negative', () => -8n, 2, /as a bigint/],
    ['a misaligned pointer', (pointer) => pointer + 2n, 1, /multiple of 4/],
    ['a truncated pointer', () => 0x1000n, 2, /truncated to 32 bits/],
    ['an unknown pointer', () => 2n ** 62n, 2, /not memory of/],
    ['too many elements', (pointer) => pointer + 4n, 2, /8 bytes.*got 4 before the allocation ends/],
  ])('refuses %s, without releasing it', (_, change, length, message) => {
    const ctx = open();
    const release = vi.fn();
    const pointer = change(ints(ctx, [1, 2]).pointer);
    expect(() => ctx.adopt(pointer, 'int32', length, { release })).toThrow(failure('ERR_POINTER', message));
    ctx.dispose();
    expect(release).not.toHaveBeenCalled();
  });

  test("refuses a disposed buffer's pointer, and another context's", () => {
    const ctx = open();
    expect(() =>
      ctx.adopt(
        ctx.scope(() => ints(ctx, [1]).pointer),
        'int32',
        1,
      ),
    ).toThrow(failure('ERR_POINTER', /disposed/));
    expect(() => ctx.adopt(ints(open(), [1]).pointer, 'int32', 1)).toThrow(failure('ERR_CONTEXT_MISMATCH'));
  });

  test.each(['buffer', 'context'])(
    'release runs once, after the last use, when the %s is disposed',
    async (what) => {
      const ctx = open();
      const owner = assign(spin(ints(ctx, [1]), { milliseconds: 0 }), 1);
      const [stream, witness, seen] = [ctx.createStream(), ctx.pinned('int32', 1), []];
      const { pointer } = owner;
      const adopted = ctx.adopt(pointer, 'int32', 1, { release: (given) => seen.push([given, witness[0]]) });
      spin(ints(ctx, [0]), { stream, milliseconds: 200 });
      adopted.read({ into: witness, stream });
      for (const target of [what === 'buffer' ? adopted : ctx, adopted]) target.dispose();
      await vi.waitUntil(() => seen.length > 0, 10_000);
      ctx.dispose();
      expect(seen).toEqual([[pointer, 1]]);
    },
  );
});

test('external returns what its function does, and checks its buffers first', () => {
  const ctx = open();
  const x = ints(ctx, [1]);
  expect(ctx.external({ writes: [x] }, (stream, context) => [stream !== 0n, context !== 0n])).toEqual([
    isCard,
    isCard,
  ]);
  const never = () => expect.unreachable();
  expect(() => ctx.external({ reads: [ints(open(), [1])] }, never)).toThrow(failure('ERR_CONTEXT_MISMATCH'));
  expect(() => ctx.external({ write: [x] }, never)).toThrow(failure('ERR_ARGUMENT'));
  expect(() => ctx.external({}, async () => {})).toThrow(failure('ERR_ARGUMENT'));
  expect(() => ctx.external({ reads: [x] }, () => JSON.parse('{'))).toThrow(SyntaxError);
  expect(valuesOf(x)).toEqual([1]);
});

describe('sharing', () => {
  test('is unsupported on the CPU', async () => {
    const ctx = open({ device: 'cpu' });
    expect(() => ctx.empty('int8', 1, { shareable: true })).toThrow(failure('ERR_UNSUPPORTED'));
    expect(() => ctx.open({})).toThrow(failure('ERR_UNSUPPORTED'));
    await expect(ctx.empty('int8', 1).share()).rejects.toEqual(failure('ERR_UNSUPPORTED'));
  });

  test('refuses a malformed handle, field by field', () => {
    const codes = resultWithStandIn(async ({ attempt, createContext }) => {
      const ctx = createContext();
      const good = {
        version: 1,
        uuid: ctx.device.uuid,
        memory: 'ab'.repeat(64),
        offset: 0,
        dtype: 'int32',
        shape: [1],
      };
      const changes = [
        { version: 2 },
        { memory: 'ab' },
        { offset: 2 },
        { offset: -4 },
        { uuid: 'x' },
        { uuid: good.uuid.replace('a0', 'b0') },
        { dtype: 'int' },
        { shape: [-1] },
        {},
      ];
      const outcomes = await Promise.all(
        [null, ...changes.map((change) => ({ ...good, ...change }))].map((handle) =>
          attempt(() => ctx.open(handle)),
        ),
      );
      return outcomes.map(({ code, message }) => `${code} ${message.split(':')[0]}`);
    });
    expect(codes).toEqual([
      ...['', '.version', '.memory', '.offset', '.offset', '.uuid'].map(
        (field) => `ERR_POINTER open handle${field}`,
      ),
      'ERR_CONTEXT_MISMATCH open',
      'ERR_DTYPE open handle.dtype',
      'ERR_SHAPE open handle.shape',
      'ERR_POINTER open',
    ]);
  });

  test.runIf(isCard)('lets another process change a view, with no copy', async () => {
    const ctx = open();
    const buffer = ctx.empty('int32', 4, { shareable: true });
    const handle = await assign(spin(buffer), 3).subarray(1, 3).share();
    const codes = resultInChild(
      async ({ attempt, createContext, plus }) => {
        const [ctx, handle] = [createContext(), JSON.parse(process.env.HANDLE)];
        const [first, second] = [ctx.open(handle), ctx.open(handle)];
        plus(first, second, { out: first });
        first.dispose();
        const outcomes = [
          await attempt(() => second.read()),
          await attempt(() => ctx.open({ ...handle, shape: [2 ** 20] })),
        ];
        second.dispose();
        return [...outcomes, await attempt(() => ctx.open(handle).read())].map(({ code }) => code);
      },
      { HANDLE: JSON.stringify(handle) },
    );
    expect([codes, valuesOf(buffer)]).toEqual([
      ['none', 'ERR_POINTER', 'none'],
      [3, 6, 6, 3],
    ]);
    expect(() => ctx.open(handle)).toThrow(failure('ERR_POINTER', /another process/));
    await expect(ints(ctx, [1]).share()).rejects.toEqual(failure('ERR_ARGUMENT', /shareable: true/));
    buffer.dispose();
    await ctx.synchronize();
    expect(ctx.memory().reserved).toBe(256);
  });
});
