// Random programs over several streams, against plain typed arrays that do everything at once.
import { createContext } from '@warpdock/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assign, plus, reverse, spin } from './fixtures/kernels/index.js';

const LENGTH = 16;

/** Each gets the world, three live entries `{ buffer, model }` of one length, a number and a stream. */
const STEPS = {
  allocate({ ctx, live }, _, number, options) {
    const model = Int32Array.from({ length: LENGTH }, (_, index) => number + index);
    live.push({ buffer: ctx.from(model, options), model, root: model });
  },
  view({ live }, [a], number) {
    const begin = (number % 2) * (LENGTH / 2);
    if (a.model.length < LENGTH) return;
    const cut = (array) => array.subarray(begin, begin + LENGTH / 2);
    live.push({ buffer: cut(a.buffer), model: cut(a.model), root: a.root });
  },
  write: (_, [a], number, options) => a.buffer.write(a.model.fill(number), options),
  assign(_, [a], number, options) {
    assign(a.buffer, number, options);
    a.model.fill(number);
  },
  plus({ live }, [a, b], _, options) {
    const model = a.model.map((value, index) => value + b.model[index]);
    live.push({ buffer: plus(a.buffer, b.buffer, options), model, root: model });
  },
  plusInto(_, [a, b, out], __, options) {
    plus(a.buffer, b.buffer, { ...options, out: out.buffer });
    out.model.set(a.model.map((value, index) => value + b.model[index]));
  },
  reverse(_, [a], __, options) {
    reverse(a.buffer, options);
    a.model.reverse();
  },
  copy(_, [a, b], __, options) {
    a.buffer.copyFrom(b.buffer, options);
    a.model.set(b.model);
  },
  graph({ ctx }, [a, b], _, options) {
    ctx.scope(() =>
      ctx.capture(() => plus(reverse(plus(a.buffer, a.buffer)), b.buffer, { out: b.buffer })).launch(options),
    );
    const doubled = a.model.map((value) => value * 2).reverse();
    b.model.set(doubled.map((value, index) => value + b.model[index]));
  },
  spin: (_, [a], __, options) => spin(a.buffer, { ...options, milliseconds: 2 }),
  read({ reads }, [a], _, options) {
    reads.push([a.buffer.read(options), a.model.slice()]);
  },
  readSync: (_, [a], __, options) => expect(a.buffer.readSync(options)).toEqual(a.model),
  dispose(world, [a]) {
    a.buffer.dispose();
    world.live = world.live.filter((entry) => entry !== a && entry.root !== a.model);
  },
  renewStream({ ctx, streams }, _, number) {
    streams[1 + (number % 3)].dispose();
    streams[1 + (number % 3)] = ctx.createStream();
  },
  trim: ({ ctx }) => ctx.trim(),
};

const step = fc.record({
  name: fc.constantFrom(...Object.keys(STEPS), 'spin', 'plusInto', 'allocate'),
  picks: fc.tuple(fc.nat(99), fc.nat(99), fc.nat(99)),
  number: fc.nat(1000),
  stream: fc.nat(3),
});

async function run(ctx, program) {
  const streams = [undefined, ctx.createStream(), ctx.createStream(), ctx.createStream()];
  const world = { ctx, streams, live: [], reads: [] };
  for (const { name, picks, number, stream } of program) {
    const { length } = world.live[picks[0] % world.live.length]?.model ?? {};
    const alike = world.live.filter(({ model }) => model.length === length);
    const entries = picks.map((pick) => alike[pick % alike.length]);
    STEPS[length ? name : 'allocate'](world, entries, number, { stream: streams[stream] });
  }
  for (const { buffer, model } of world.live) expect(buffer.readSync()).toEqual(model);
  for (const [pending, model] of world.reads) expect(await pending).toEqual(model);
  const owned = world.live.filter(({ model, root }) => model === root);
  expect(ctx.memory().used).toBe(owned.reduce((bytes, { model }) => bytes + model.byteLength, 0));
}

test('any program gives what its steps give one after another', async () => {
  const programs = fc.array(step, { minLength: 20, maxLength: 120, size: 'max' });
  const property = fc.asyncProperty(programs, async (program) => {
    const ctx = createContext();
    await run(ctx, program).finally(() => ctx.dispose());
  });
  await fc.assert(property, { numRuns: 150 });
});
