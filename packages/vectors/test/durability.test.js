// Nothing that was acknowledged is lost, however the process, the disk or the device fails.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { createContext } from '@warpdock/core';
import { expect, test } from 'vitest';
import { openStore } from '../dist/index.js';
import {
  ctx,
  expectRefusal,
  idsOf,
  LINE,
  listOf,
  open,
  points,
  saidBy,
  seeded,
  startChild,
  temporaryPath,
} from './support.js';

const WIDE = { dimension: 1024, metric: 'l2' };

/**
 * Each round has three writes. The first replaces 600 shared records, which is more than SQLite's cache holds, and adds
 * 50 for this round and one that stays. The second marks the shared records, and the third deletes the 50.
 */
async function writeRounds({ createContext, openStore, say, path, first }) {
  const store = await openStore(createContext(), path);
  const named = (name, length) => Array.from({ length }, (_, at) => `${name} ${at}`);
  for (let step = first; ; step++) {
    const round = Math.ceil(step / 3);
    if (step % 3 === 1) {
      const vector = new Float32Array(1024).fill(round);
      const ids = [...named('shared', 600), ...named('brief', 50), `round ${round}`];
      await store.upsert(ids.map((id) => ({ id, vector, metadata: { round, kind: id.split(' ')[0] } })));
    } else if (step % 3 === 2)
      await store.update(named('shared', 600).map((id) => ({ id, metadata: { isMarked: true } })));
    else await store.delete({ filter: { kind: 'brief' } });
    say(step);
  }
}

/** The number of writes that lead to these records, or NaN if no number does. */
function stepOf(records) {
  if (records.length === 0) return 0;
  const ofKind = (kind) => records.filter(({ metadata }) => metadata.kind === kind);
  const [shared, brief, round] = [ofKind('shared'), ofKind('brief'), ofKind('round').length];
  const marked = shared.filter(({ metadata }) => metadata.isMarked).length;
  const phase = ['600 50 0', '600 50 600', '600 0 600'].indexOf(`${shared.length} ${brief.length} ${marked}`);
  const isOfRound = ({ metadata, score, vector }) =>
    metadata.round === round &&
    (vector ? vector.every((value) => value === round) : score === 1024 * round ** 2);
  return phase >= 0 && [...shared, ...brief].every(isOfRound) ? 3 * round - 2 + phase : Number.NaN;
}

test('after SIGKILL at random points, each resolved batch is there, the next is whole or absent, and readers go on', async () => {
  const [path, random] = [temporaryPath(), seeded(1)];
  await (await open(path, WIDE)).close();
  const readers = [await open(path, { readOnly: true }), await open(path, { readOnly: true })];
  const searchAll = (store) => store.search(new Float32Array(1024), { k: 2048 });
  let isRunning = true;
  const watch = async (read) => {
    for (let seen = 0; isRunning; await sleep(20)) {
      const step = stepOf(await read());
      expect(step).toBeGreaterThanOrEqual(seen);
      seen = step;
    }
  };
  const kill = async () => {
    for (let [trial, last] = [0, 0]; trial < 9; trial++) {
      // In the last trials nothing else has the file open, so the next opener recovers it alone.
      if (trial === 6) {
        isRunning = false;
        await watching;
        for (const reader of readers.splice(0)) await reader.close();
      }
      const { child, ended } = startChild(writeRounds, { path, first: last + 1 });
      await Promise.race([once(child.stdout, 'data'), ended]);
      const backup = readers[0]?.backup(`${path}.${trial}`);
      await sleep(200 * random());
      child.kill('SIGKILL');
      const [{ said, status, stderr }] = await Promise.all([ended, backup]);
      expect(status, stderr).toBe('SIGKILL');
      for (const name of backup ? [`${path}.${trial}`, path] : [path]) {
        const early = await open(name, { readOnly: true });
        expect(stepOf(await searchAll(early))).toBeGreaterThanOrEqual(name === path ? said.at(-1) : said[0]);
        await early.close();
      }
      const store = await open(path);
      last = stepOf(await searchAll(store));
      expect([said.at(-1), said.at(-1) + 1]).toContain(last);
      for (const reader of readers) expect(stepOf(await listOf(reader))).toBe(last);
      await store.close();
    }
  };
  const watching = Promise.all([watch(() => searchAll(readers[0])), watch(() => listOf(readers[1]))]);
  await Promise.all([watching, kill()]);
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

test("process.exit waits for the thread's call of SQLite", () => {
  const script = fileURLToPath(new URL('exit-while-busy.js', import.meta.url));
  const statuses = Array.from({ length: 8 }, () => spawnSync(process.execPath, [script]).status);
  expect(statuses).toEqual(new Array(8).fill(0));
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
