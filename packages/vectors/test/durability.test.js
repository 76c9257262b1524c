// Nothing that was acknowledged is lost, however the process, the disk or the device fails.
import { once } from 'node:events';
import { readdirSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createContext } from '@warpdock/core';
import { expect, test } from 'vitest';
import { openStore } from '../dist/index.js';
import {
  ctx,
  expectRefusal,
  idsOf,
  LINE,
  open,
  points,
  saidBy,
  seeded,
  startChild,
  temporaryPath,
} from './support.js';

const WIDE = { dimension: 1024, metric: 'l2' };

/** Each round replaces 600 shared records, which is more than SQLite's cache holds, and adds one of its own. */
async function writeRounds({ createContext, openStore, say, path, first }) {
  const store = await openStore(createContext(), path, { dimension: 1024, metric: 'l2' });
  for (let round = first; ; round++) {
    const ids = [...Array.from({ length: 600 }, (_, at) => `shared ${at}`), `round ${round}`];
    const vector = new Float32Array(1024).fill(round);
    await store.upsert(ids.map((id) => ({ id, vector, metadata: { round } })));
    say(round);
  }
}

test('after SIGKILL at random points, each resolved batch is there, and the next is whole or absent', async () => {
  const [path, random] = [temporaryPath(), seeded(1)];
  let last = 0;
  for (let trial = 0; trial < 8; trial++) {
    const { child, ended } = startChild(writeRounds, { path, first: last + 1 });
    await Promise.race([once(child.stdout, 'data'), ended]);
    await sleep(120 * random());
    child.kill('SIGKILL');
    const { said, status, stderr } = await ended;
    expect(status, stderr).toBe('SIGKILL');
    const store = await open(path);
    last = store.size - 600;
    expect([said.at(-1), said.at(-1) + 1]).toContain(last);
    const whole = await store.search(new Float32Array(1024).fill(last), { k: 602, filter: { round: last } });
    expect(whole.map(({ score }) => score)).toEqual(Array(601).fill(0));
    expect(await store.get(`round ${said.at(-1)}`)).toMatchObject({ metadata: { round: said.at(-1) } });
    await store.close();
  }
});

test('a full disk refuses a batch whole, and the store goes on', async () => {
  const path = temporaryPath();
  const fill = async ({ createContext, openStore, say, outcome, path, WIDE }) => {
    process.on('SIGXFSZ', () => {});
    const store = await openStore(createContext(), path, WIDE);
    const write = (count, value) =>
      store.upsert(
        Array.from({ length: count }, (_, at) => ({ id: `${at}`, vector: Array(1024).fill(value) })),
      );
    await write(100, 1);
    // The first fails at its commit, and the second earlier, when SQLite's cache spills.
    say([await outcome(write(300, 2)), await outcome(write(2000, 2))]);
    await write(2, 3);
    say([store.size, (await store.search(Array(1024).fill(0), { k: 100 })).map(({ score }) => score / 1024)]);
  };
  const [failures, contents] = await saidBy(fill, { path, WIDE }, { before: 'ulimit -f 1024' });
  expect(failures).toEqual(Array(2).fill(expect.stringMatching(/^ERR_FILE .* the disk is full/)));
  const expected = [100, [...Array(98).fill(1), 9, 9]];
  expect(contents).toEqual(expected);
  const store = await open(path);
  expect([
    store.size,
    (await store.search(Array(1024).fill(0), { k: 100 })).map(({ score }) => score / 1024),
  ]).toEqual(expected);
});

test('after the device is lost, calls reject, close works, and a new process has what was acknowledged', async () => {
  const path = temporaryPath();
  const fixtures = new URL('../../core/test/fixtures/kernels/index.js', import.meta.url);
  const lose = async ({ createContext, openStore, say, load, outcome, path, fixtures, LINE }) => {
    const { crash } = await load(fixtures);
    const ctx = createContext();
    const store = await openStore(ctx, path, LINE);
    await store.upsert([{ id: 'before', vector: [1] }]);
    crash(ctx.empty('int32', 1));
    say(await outcome(store.search([1])));
    for (const call of [
      store.upsert([{ id: 'after', vector: [2] }]),
      store.delete(['before']),
      store.get('before'),
    ].map(outcome))
      say(await call);
    await store.close();
  };
  const said = await saidBy(lose, { path, fixtures, LINE });
  expect(said).toEqual(Array(4).fill(expect.stringMatching(/^ERR_CONTEXT_LOST/)));
  expect(idsOf(await (await open(path)).search([0]))).toEqual(['before']);
});

test('a store fills most of the memory, then refuses a batch whole, and can still be searched', async () => {
  const [path, memoryLimit] = [temporaryPath(), 16 * 2 ** 20];
  const store = await open(path, WIDE, createContext({ memoryLimit }));
  const vectorOf = (at) => new Float32Array(1024).fill(at);
  const batchFrom = (first) =>
    points(200).map((_, at) => ({ id: `${first + at}`, vector: vectorOf(first + at) }));
  const fill = async () => {
    for (let first = 0; first < 5000; first += 200) await store.upsert(batchFrom(first));
  };
  await expectRefusal(fill(), 'ERR_OUT_OF_MEMORY', 'limit');
  const { size } = store;
  expect(size % 200).toBe(0);
  expect(size * 4096).toBeGreaterThan(0.75 * memoryLimit);
  expect(idsOf(await store.search(vectorOf(size), { k: 1 }))).toEqual([`${size - 1}`]);
  await store.delete(idsOf(batchFrom(0)));
  await store.upsert(batchFrom(size));
  await store.close();

  const small = createContext({ memoryLimit: 2 ** 20 });
  await expectRefusal(openStore(small, path), 'ERR_OUT_OF_MEMORY', 'limit');
  expect(small.memory().used).toBe(0);
  expect((await open(path)).size).toBe(size);
});

test('searches that have no room together are answered apart', async () => {
  const store = await open(':memory:', LINE, createContext({ memoryLimit: 2 ** 22 }));
  await store.upsert(points(40_000, (at) => ({ rest: at % 100 })));
  const searches = points(100).map((_, rest) => store.search([0], { k: 1, filter: { rest } }));
  expect((await Promise.all(searches)).flatMap(idsOf)).toEqual(idsOf(points(100)));
});

test('a second writer is refused, in this process or another, until the first has closed', async () => {
  const path = temporaryPath();
  const first = await open(path, LINE);
  symlinkSync(path, `${path}.link`);
  for (const name of [path, `${path}.link`])
    await expectRefusal(openStore(ctx, name), 'ERR_FILE', 'only one writer');
  const tryToOpen = async ({ createContext, openStore, say, outcome, path }) =>
    say(await outcome(openStore(createContext(), path)));
  expect(await saidBy(tryToOpen, { path })).toEqual([expect.stringContaining('only one writer')]);
  await first.upsert(points(1));
  await first.close();
  expect(readdirSync(dirname(path))).toEqual(['store.db', 'store.db.link']);
  expect(await saidBy(tryToOpen, { path })).toEqual(['resolved']);
});

test('a pending write keeps the process alive, an idle store does not, and process.exit is safe', async () => {
  const path = temporaryPath();
  const leave = async ({ createContext, openStore, path, exits }) => {
    const store = await openStore(createContext(), path, { dimension: 1024 });
    const vector = new Float32Array(1024);
    const write = () =>
      store.upsert(Array.from({ length: 500 }, (_, at) => ({ id: `${store.size + at}`, vector })));
    if (!exits) return void write();
    setTimeout(() => process.exit(0), exits);
    for (;;) await write();
  };
  await saidBy(leave, { path });
  for (const exits of [30, 50, 70]) await saidBy(leave, { path, exits });
  const { size } = await open(path);
  expect([size >= 500, size % 500]).toEqual([true, 0]);
});
