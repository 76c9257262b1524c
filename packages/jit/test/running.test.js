// A compiled function is an ordinary kernel: it is ordered, captured and cleaned up as the others are.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { createContext } from '@warpdock/core';
import { expect, test } from 'vitest';
import { elementwise } from '../dist/index.js';
import { isCached, moduleFor } from '../dist/kernel/cache.js';
import { ctx, doubles, failure, pattern, upload, valuesOf } from './support/context.js';

const PRELUDE = `
  const { createContext } = await import(${JSON.stringify(new URL('../../core/dist/index.js', import.meta.url).href)});
  const { elementwise } = await import(${JSON.stringify(new URL('../dist/index.js', import.meta.url).href)});
  const x = createContext().from(Float32Array.of(1, 2));`;

/** Gives its input back, after long enough that the next call is queued while it runs. */
const slow = elementwise((x, rounds) => {
  let value = x;
  for (let i = 0; i < rounds; i++) value = Math.sqrt(value * value);
  return value;
});

/** Defines and calls more functions than the cache holds. */
function floodCache(seed) {
  const x = doubles([1]);
  for (let i = 0; i < 260; i++)
    expect(elementwise(`(x) => x + ${seed + i}`)(x).itemSync()).toBe(1 + seed + i);
}

test('calls on different streams wait for what they read, and for readers of what they write', () => {
  const [first, second] = [ctx.createStream(), ctx.createStream()];
  const [x, twice] = [doubles(pattern(2000)), elementwise((a) => 2 * a)];
  twice(x).dispose();
  const copy = slow(x, 20_000, { stream: first });
  twice(x, { out: x, stream: second });
  const total = twice.sum(copy, { stream: second });
  expect(total.itemSync()).toBe(2 * pattern(2000).reduce((a, b) => a + b));
});

test('a quick call after a slow one reads what that wrote, and overwrites nothing that it still reads', () => {
  const [x, twice] = [doubles(pattern(2000)), elementwise((a) => 2 * a)];
  const copy = twice(x);
  slow(x, 20_000, { out: copy });
  twice(copy, { out: x });
  slow(x, 20_000, { out: copy });
  twice(copy, { out: x });
  expect(valuesOf(x)).toEqual(Array.from(pattern(2000), (value) => 4 * value));
});

test('a graph replays calls that were first compiled during its capture, even once the cache has dropped them', () => {
  const length = 300_000;
  const [x, scaled, total] = [
    ctx.empty('float32', length),
    ctx.empty('float32', length),
    ctx.empty('float32', []),
  ];
  const graph = ctx.capture(() => {
    const kernel = elementwise((a, b) => a * b + 0.25);
    kernel.sum(kernel(x, 2, { out: scaled }), 1, { out: total });
  });
  floodCache(1000);
  for (const value of [1, 3]) {
    x.write(new Float32Array(length).fill(value));
    graph.launch();
    expect(total.itemSync()).toBe(length * (2 * value + 0.5));
  }
});

test('a kernel works again after the cache has dropped its code, and queued work is unharmed', () => {
  const x = doubles([3]);
  const queued = slow(x, 200_000, { stream: ctx.createStream() });
  floodCache(2000);
  expect([queued.itemSync(), slow(x, 1).itemSync()]).toEqual([3, 3]);
});

test('the cache disposes of what it drops', () => {
  const recipe = {
    source: () => ({ image: 'unused', interpreter: new URL('../dist/index.js', import.meta.url).href }),
  };
  const oldest = moduleFor(ctx, 'oldest', recipe);
  for (let i = 0; i < 256; i++) moduleFor(ctx, `later ${i}`, recipe);
  expect(isCached('oldest', oldest)).toBe(false);
  expect(() => oldest.kernel('map', [])).toThrow(failure('ERR_DISPOSED'));
});

test('prepare compiles without running or allocating, and rejects what a call would refuse', async () => {
  const [kernel, x] = [elementwise((a) => Math.exp(a) - 0.125), upload('float32', [0])];
  const before = ctx.memory().live;
  await Promise.all([kernel.prepare(x, { out: x }), kernel.prepare(x), kernel.max.prepare(x)]);
  expect([ctx.memory().live, x.itemSync()]).toEqual([before, 0]);
  expect(kernel(x).itemSync()).toBe(0.875);
  await expect(kernel.prepare(x, x)).rejects.toThrow(failure('ERR_ARGUMENT'));
});

test('a call need not wait for its prepare', async () => {
  const [kernel, x] = [elementwise((a) => Math.cos(a) - 0.375), upload('float32', [0])];
  const prepared = kernel.prepare(x);
  expect(kernel(x).itemSync()).toBe(0.625);
  await prepared;
});

test('one kernel serves several contexts, and outlives them', () => {
  const kernel = elementwise((a) => a - 1);
  for (const device of [undefined, 'cpu', undefined]) {
    const own = createContext({ device });
    expect(valuesOf(kernel(own.from(Float32Array.of(5))))).toEqual([4]);
    own.dispose();
  }
});

test('a call allocates its result and nothing more', () => {
  const own = createContext();
  elementwise((a) => Math.sin(a) * Math.cos(a) + Math.exp(a))(own.from(new Float32Array(1000)));
  expect(own.memory().peak).toBe(8000);
  own.dispose();
});

test('workers compile and run their own kernels, and may be stopped at any point', async () => {
  const start = (body) =>
    new Worker(
      `(async () => { ${PRELUDE} const { parentPort } = require('node:worker_threads'); ${body} })()`,
      { eval: true },
    );
  const busy = start(`
    for (let i = 0; ; i++) {
      const kernel = elementwise('(a) => Math.tan(a) + ' + i);
      kernel.sum.prepare(x);
      kernel(x);
      parentPort.postMessage(i);
    }`);
  await once(busy, 'message');
  await busy.terminate();
  expect(
    await once(start('parentPort.postMessage(elementwise((a) => a * 4).sum(x).itemSync());'), 'message'),
  ).toEqual([12]);
});

test.each(['', 'process.exit(0);', 'setTimeout(process.exit, 10);', 'setTimeout(process.exit, 60);'])(
  'a process ends cleanly with work queued and code compiling, by "%s"',
  (ending) => {
    const source = `${PRELUDE}
      elementwise((a) => a + 1)(x);
      for (let i = 0; i < 3; i++) elementwise('(a) => a ** Math.tan(a) + ' + Math.random()).prepare(x);
      ${ending}`;
    const { status, signal, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', source], {
      encoding: 'utf8',
    });
    expect({ status, signal, stderr }).toEqual({ status: 0, signal: null, stderr: '' });
  },
);
