// Against the stand-in driver, so that these need no card and may reset a context.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Runs a function's source in a new process. */
function resultOf(scenario) {
  const source = `
    import { createContext } from '@warpdock/core';
    import { open } from './fixtures/open.js';
    const attempt = (step) => { try { step(); } catch ({ code, message }) { return code + ' ' + message; } };
    const ctx = createContext({ device: 'cuda' });
    console.log(JSON.stringify(await (${scenario})({ ctx, library: open(ctx), attempt, createContext })));`;
  const env = {
    ...process.env,
    STAND_IN_DEVICES: '2',
    WARPDOCK_IMITATE_SM: '',
    LD_LIBRARY_PATH: here('../../core/test/fixtures/stand-in/lib'),
  };
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', source], {
    cwd: here('.'),
    env,
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([0, '']);
  return JSON.parse(stdout);
}

const like = (...patterns) =>
  patterns.map((pattern) => (pattern instanceof RegExp ? expect.stringMatching(pattern) : pattern));

test('pointers come back as buffers, and are freed once by whoever was named', () => {
  const result = resultOf(async ({ ctx, library }) => {
    const uploaded = library.upload(Float32Array.of(1, 2));
    library.scaleOnDevice(uploaded, 2, 3, false, { stream: ctx.createStream() });
    const pending = uploaded.read();
    const shapes = ctx.scope(() =>
      [library.allocate(3), ...Object.values(library.allocate_two(4))].map(({ shape }) => shape),
    );
    uploaded.dispose();
    uploaded.dispose();
    await ctx.synchronize();
    return [[...(await pending)], shapes, library.count_frees(), library.has_handles()];
  });
  expect(result).toEqual([[3, 6], [[3], [4], [4]], 3, 1]);
});

test('a buffer is checked for dtype, count, context and life', () => {
  const result = resultOf(({ ctx, library, attempt, createContext }) => {
    const gone = ctx.empty('float32', 2);
    gone.dispose();
    const buffers = [
      ctx.empty('float64', 2),
      ctx.empty('float32', 1),
      createContext().empty('float32', 2),
      gone,
      new Float32Array(2),
      4096n,
    ];
    return buffers.map((buffer) => attempt(() => library.scaleOnDevice(buffer, 2, 1, false)));
  });
  expect(result).toEqual(
    like(
      /^ERR_DTYPE.*float32, got float64/,
      /^ERR_SHAPE.*2 elements \(n\), got 1/,
      /^ERR_CONTEXT_MISMATCH/,
      /^ERR_DISPOSED/,
      /^ERR_ARGUMENT.*Upload/,
      /^ERR_ARGUMENT/,
    ),
  );
});

test('a pointer that is unset, truncated, aliased or of another card is refused', () => {
  const result = resultOf(({ ctx, library, attempt, createContext }) => [
    attempt(() => library.allocate_first_only(4)),
    library.count_frees(),
    // Large, so that the stand-in maps it at a high address.
    attempt(() => library.truncated(2 ** 24)),
    attempt(() => library.same(ctx.empty('float32', 4))),
    attempt(() => library.same(library.allocate(4))),
    attempt(() => ctx.adopt(createContext({ device: 'cuda:1' }).empty('int8', 1).pointer, 'int8', 1)),
  ]);
  const aliased = /^ERR_POINTER same: .*already the memory of a buffer/;
  expect(result).toEqual(
    like(
      /^ERR_POINTER allocate_first_only: second.*never set/,
      1,
      /^ERR_POINTER.*truncated to 32 bits/,
      aliased,
      aliased,
      /^ERR_CONTEXT_MISMATCH.*cuda:1/,
    ),
  );
});

test('a library with a context of its own is caught, and our buffers survive', () => {
  const result = resultOf(({ ctx, library, attempt }) => {
    const ours = ctx.from(Float32Array.of(7));
    return [
      attempt(() => library.own_context(false)),
      attempt(() => library.own_context(true)),
      ours.itemSync(),
    ];
  });
  expect(result).toEqual(
    like(/^ERR_CONTEXT_MISMATCH own_context: .*of its own/, /^ERR_CONTEXT_MISMATCH.*primary context/, 7),
  );
});

test('a library that resets the context is named, and nothing old is freed', () => {
  const result = resultOf(async ({ ctx, library, attempt }) => {
    const theirs = library.allocate(1);
    const outcome = attempt(() => library.reset_context());
    theirs.dispose();
    return [outcome, (await ctx.lost).code];
  });
  expect(result).toEqual(like(/^ERR_CONTEXT_LOST reset_context: .*reset/, 'ERR_CONTEXT_LOST'));
});

test("a context's address is that of a copy, and a function that replaces it is refused", () => {
  const result = resultOf(({ ctx, library, attempt }) => [
    library.has_context_at(),
    attempt(library.replace_context),
    ctx.from(Int8Array.of(3)).itemSync(),
  ]);
  expect(result).toEqual(like(1, /^ERR_CONTEXT_MISMATCH replace_context: .*context of its own/, 3));
});
