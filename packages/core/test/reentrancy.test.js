// A call can run the user's code: a getter, or a release callback during an allocation.
// That code may dispose of something that the call has already checked.
import { describe, expect, test } from 'vitest';
import { assign, plus, reverse, spin, split } from './fixtures/kernels/index.js';
import { failure, ints, open, valuesOf } from './support/context.js';

const disposed = failure('ERR_DISPOSED');

/** Makes `target[key]` a getter that runs `effect`, and then gives the value that it had. */
function trap(target, key, effect, value = target[key]) {
  const get = () => {
    effect();
    return value;
  };
  return Object.defineProperty(target, key, { get, enumerable: true });
}

const stream = (effect) => trap({}, 'stream', effect);

/** Calls that use the buffer `x`, of two elements, and that run `effect` on the way. */
const CALLS_ON_A_BUFFER = {
  'a kernel: out': (x, effect) => plus(x, x, trap({}, 'out', effect)),
  'a kernel: stream': (x, effect) => assign(x, 9, stream(effect)),
  'a kernel: an option': (x, effect) => spin(x, trap({ milliseconds: 0 }, 'milliseconds', effect)),
  'a kernel: a named output': (x, effect) =>
    split(x.clone(), { at: 2, out: trap({ head: x }, 'tail', effect) }),
  'a captured kernel': (x, effect) => x.context.capture(() => plus(x, x, trap({}, 'out', effect))),
  'write: an element': (x, effect) => x.write(trap([8, 9], 1, effect)),
  'write: an array': (x, effect) => x.write(trap(new Int32Array(2), 'length', effect)),
  'write: stream': (x, effect) => x.write([8, 9], stream(effect)),
  'writePinned: an array': (x, effect) => x.writePinned(trap(x.context.pinned('int32', 2), 'length', effect)),
  'writePinned: stream': (x, effect) => x.writePinned(x.context.pinned('int32', 2), stream(effect)),
  'read: into': (x, effect) => x.read(trap({}, 'into', effect)),
  'read: an array': (x, effect) => x.read({ into: trap(new Int32Array(2), 'length', effect) }),
  readSync: (x, effect) => x.readSync(stream(effect)),
  readBytes: (x, effect) => x.readBytes(stream(effect)),
  toArray: (x, effect) => x.toArray(stream(effect)),
  item: (x, effect) => x.subarray(1).item(stream(effect)),
  itemSync: (x, effect) => x.subarray(1).itemSync(stream(effect)),
  'copyFrom: the target': (x, effect) => x.copyFrom(x.clone(), stream(effect)),
  'copyFrom: the source': (x, effect) => x.clone().copyFrom(x, stream(effect)),
  clone: (x, effect) => x.clone(stream(effect)),
  'reshape, then a read': (x, effect) => x.reshape(trap([2], 0, effect)).read(),
  external: (x, effect) => x.context.external({ reads: [x], writes: trap([x.clone()], 0, effect) }, () => {}),
  'a launch of a graph': (x, effect) => x.context.capture(() => assign(x, 9)).launch(stream(effect)),
};

const CALLS_ON_A_CONTEXT = {
  'empty: shape': ({ context }, effect) => context.empty('int8', trap([1], 0, effect)),
  'empty: stream': ({ context }, effect) => context.empty('int8', 1, stream(effect)),
  'from: an element': ({ context }, effect) => ints(context, [trap([1], 0, effect)]),
  fromBytes: ({ context }, effect) => context.fromBytes(new Uint8Array(1), 'int8', 1, stream(effect)),
  adopt: (x, effect) => x.context.adopt(x.pointer, 'int32', trap([1], 0, effect)),
  time: ({ context }, effect) => context.time(() => {}, stream(effect)),
  'external with no buffers': ({ context }, effect) => context.external(stream(effect), () => {}),
};

describe('a getter', () => {
  test.each(Object.entries(CALLS_ON_A_BUFFER))('that disposes of the buffer stops %s', async (_, call) => {
    const ctx = open();
    const x = ints(ctx, [1, 2]);
    const sameMemory = ctx.adopt(x.pointer, 'int32', 2);
    await expect(async () => call(x, () => x.dispose())).rejects.toEqual(disposed);
    expect(valuesOf(sameMemory)).toEqual([1, 2]);
  });

  test.each(Object.entries({ ...CALLS_ON_A_BUFFER, ...CALLS_ON_A_CONTEXT }))(
    'that disposes of the context stops %s',
    async (_, call) => {
      const ctx = open();
      await expect(async () => call(ints(ctx, [1, 2]), () => ctx.dispose())).rejects.toEqual(disposed);
    },
  );

  test('that calls another kernel disturbs neither call', () => {
    const ctx = open();
    const [x, y] = [ints(ctx, [1, 2]), ints(ctx, [0])];
    const options = trap({}, 'out', () => assign(y, 5));
    expect([valuesOf(plus(x, x, options)), valuesOf(y)]).toEqual([[2, 4], [5]]);
  });
});

describe.each([
  ['a kernel: its output', (x) => plus(x, x)],
  ['a kernel: its scratch', (x) => reverse(x)],
  ['clone', (x) => x.clone()],
  ['a capture: its scratch', (x) => x.context.capture(() => reverse(x))],
])('a release callback during the allocation of %s', (_, call) => {
  test.each(['buffer', 'context'])('may dispose of the %s', (what) => {
    // The pool has room for two blocks, so a third must wait for `release`, which frees the second.
    const ctx = open({ memoryLimit: 512 });
    const [x, filler] = [ctx.empty('int32', 64), ctx.empty('int32', 64)];
    const release = () => {
      filler.dispose();
      (what === 'buffer' ? x : ctx).dispose();
    };
    spin(ctx.adopt(filler.pointer, 'int32', 1, { release }), { milliseconds: 300 }).dispose();
    expect(() => call(x)).toThrow(disposed);
    expect(ctx.memory().used).toBe(0);
  });
});

test('a release callback may dispose of a buffer that its scope is returning', () => {
  const ctx = open();
  const owner = ctx.empty('int32', 1);
  ctx.synchronizeSync();
  ctx.scope(() => {
    const other = ctx.empty('int32', 1);
    const view = ctx.adopt(owner.pointer, 'int32', 1, { release: () => other.dispose() }).subarray(0);
    view.dispose();
    return [view, other];
  });
  ctx.synchronizeSync();
  expect(ctx.memory().used).toBe(4);
});
