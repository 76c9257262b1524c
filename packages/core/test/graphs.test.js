import { expect, test } from 'vitest';
import { assign, plus, refuse, reverse, spin } from './fixtures/kernels/index.js';
import { failure, ints, open, valuesOf } from './support/context.js';

test('capture runs nothing, and each launch sees the inputs of its moment', () => {
  const ctx = open();
  const [x, flag] = [ints(ctx, [1, 2, 3]), ints(ctx, [0])];
  const graph = ctx.capture(() => {
    assign(flag, 1);
    return ctx.scope(() => reverse(plus(plus(x, x), x)));
  });
  expect(valuesOf(flag)).toEqual([0]);
  graph.launch();
  expect([valuesOf(graph.result), valuesOf(flag)]).toEqual([[9, 6, 3], [1]]);
  x.write([0, 0, 5]);
  graph.launch();
  expect(valuesOf(graph.result)).toEqual([15, 0, 0]);
});

test('launches are ordered with other streams', () => {
  const ctx = open();
  const x = ints(ctx, [0]);
  const graph = ctx.capture(() => plus(x, x, { out: x }));
  assign(spin(x), 1);
  for (let round = 0; round < 10; round++) graph.launch({ stream: ctx.createStream() });
  expect(valuesOf(x)).toEqual([1024]);
});

test('its intermediates and scratch are lent to nobody', () => {
  const ctx = open();
  const x = ints(ctx, [1, 2]);
  const graph = ctx.capture(() => ctx.scope(() => plus(reverse(plus(x, x)), x)));
  const bystanders = Array.from({ length: 5 }, () => ints(ctx, [7, 7]));
  graph.launch();
  expect(valuesOf(graph.result)).toEqual([5, 4]);
  expect(bystanders.flatMap(valuesOf)).toEqual(Array(10).fill(7));
});

test('it owns its outputs, and queued launches survive its disposal', async () => {
  const ctx = open();
  const x = ints(ctx, [4]);
  const graph = ctx.scope(() => ctx.capture(() => plus(spin(x), x)));
  graph.launch();
  const pending = graph.result.item();
  graph.dispose();
  graph.dispose();
  expect(await pending).toBe(8);
  expect(() => graph.result.readSync()).toThrow(failure('ERR_DISPOSED'));
  expect(() => graph.launch()).toThrow(failure('ERR_DISPOSED'));
  ctx.trim();
  expect(ctx.memory()).toMatchObject({ used: 4, reserved: 256 });
});

test('a launch after an input was disposed is refused', () => {
  const ctx = open();
  const x = ints(ctx, [4]);
  const graph = ctx.capture(() => plus(x, x));
  x.dispose();
  expect(() => graph.launch()).toThrow(failure('ERR_DISPOSED', /graph uses/));
});

test('an empty graph launches', () => {
  const graph = open().capture(() => 'nothing');
  graph.launch();
  expect(graph.result).toBe('nothing');
});

test.each([
  ['read', (x) => x.read()],
  ['itemSync', (x) => x.itemSync()],
  ['write', (x) => x.write([1])],
  ['from', (x) => ints(x.context, [1])],
  ['clone', (x) => x.clone()],
  ['synchronize', (x) => x.context.synchronize()],
  ['time', (x) => x.context.time(() => {})],
  ['capture', (x) => x.context.capture(() => {})],
  ['a refusing kernel', refuse, 'ERR_KERNEL'],
])('%s fails the capture, which leaves nothing behind', (_, step, code = 'ERR_CAPTURE') => {
  const ctx = open();
  const x = ints(ctx, [1]);
  expect(() => ctx.capture(() => step(plus(x, x)))).toThrow(failure(code));
  ctx.trim();
  expect(ctx.memory()).toMatchObject({ used: 4, reserved: 256 });
  expect(valuesOf(plus(x, x))).toEqual([2]);
});
