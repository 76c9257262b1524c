// A store's file may be read, copied or replaced by other means at any time.

import { once } from 'node:events';
import { copyFileSync, existsSync, linkSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openStore } from '../dist/index.js';
import {
  ctx,
  expectRefusal,
  idsOf,
  LINE,
  open,
  points,
  runSql,
  saidBy,
  startChild,
  temporaryPath,
} from './support.js';

const PAGE = 16384;
const COUNT = 64;
const WIDE = { dimension: 256, metric: 'l2' };
const VERSION_1 = readFileSync(new URL('version-1.sql', import.meta.url), 'utf8');

const upsertElsewhere = async ({ createContext, openStore, say, outcome, path }) =>
  say(
    await outcome(openStore(createContext(), path).then((store) => store.upsert([{ id: 'b', vector: [2] }]))),
  );

const readWithSqlite = async ({ load, say, outcome, path }) =>
  say(await outcome(load('libsql').then((libsql) => new libsql.default(path).exec('SELECT * FROM store'))));

const countElsewhere = async ({ createContext, openStore, say, path }) =>
  say((await openStore(createContext(), path, { readOnly: true })).size);

test('a second writer is refused through a hard link too', async () => {
  const path = temporaryPath();
  await open(path, LINE);
  linkSync(path, `${path}.link`);
  expect(await saidBy(upsertElsewhere, { path: `${path}.link` })).toEqual([
    expect.stringContaining('only one writer'),
  ]);
});

test('a writer whose process has copied the whole folder goes on while readers come and go', async () => {
  const path = temporaryPath();
  const write = async ({ createContext, openStore, load, say, path, folder, copy }) => {
    const { cpSync, existsSync } = await load('node:fs');
    const store = await openStore(createContext(), path, { dimension: 256 });
    cpSync(folder, copy, { recursive: true });
    for (let round = 1; !existsSync(`${copy}/stop`); round++) {
      await store.upsert([{ id: `${round}`, vector: new Float32Array(256) }]);
      say(round);
    }
  };
  const copy = temporaryPath();
  const { child, ended } = startChild(write, { path, folder: dirname(path), copy });
  await Promise.race([once(child.stdout, 'data'), ended]);
  for (let reader = 0; reader < 20; reader++) await (await open(path, { readOnly: true })).close();
  writeFileSync(`${copy}/stop`, '');
  const { status, stderr, said } = await ended;
  expect([status, (await open(path)).size], stderr).toEqual([0, said.length]);
});

test('a store stays locked after its own process has copied its file', async () => {
  const path = temporaryPath();
  const store = await open(path, LINE);
  await store.upsert([{ id: 'a', vector: [1] }]);
  copyFileSync(path, `${path}.copy`);
  expect(await saidBy(upsertElsewhere, { path })).toEqual([expect.stringContaining('only one writer')]);
  // This client takes itself for the last to close, and removes the write-ahead log that the store has open.
  expect(await saidBy(readWithSqlite, { path })).toEqual(['resolved']);
  expect(await saidBy(upsertElsewhere, { path })).toEqual([expect.stringContaining('only one writer')]);
  await store.upsert([{ id: 'c', vector: [3] }]);
  expect(await saidBy(countElsewhere, { path })).toEqual([2]);
  await store.close();
  expect(await saidBy(upsertElsewhere, { path })).toEqual(['resolved']);
  expect(idsOf(await (await open(path)).search([0]))).toEqual(['a', 'b', 'c']);
  expect(idsOf(await (await open(`${path}.copy`)).search([0]))).toEqual(['a']);
});

test.each([
  ['deleted', (path) => rmSync(path), 'moved, replaced or deleted'],
  ['replaced by a copy', (path) => renameSync(`${path}.old`, path), 'moved, replaced or deleted'],
  ['overwritten with a copy', (path) => copyFileSync(`${path}.old`, path), 'does not know of'],
])('a write is refused once the file has been %s', async (_, change, words) => {
  const path = temporaryPath();
  const store = await open(path, LINE);
  await store.upsert(points(1));
  copyFileSync(path, `${path}.old`);
  await store.upsert(points(2));
  const old = readFileSync(`${path}.old`);
  change(path);
  await expectRefusal(store.upsert(points(3)), 'ERR_FILE', words);
  await store.close();
  expect(!existsSync(path) || readFileSync(path).equals(old)).toBe(true);
});

test('a write is refused once the lock has been removed', async () => {
  const path = temporaryPath();
  const store = await open(path, LINE);
  rmSync(`${path}-lock`);
  await expectRefusal(store.upsert(points(1)), 'ERR_FILE', '-lock file was removed');
});

test('a write-ahead log that was deleted between two writes is made again', async () => {
  const path = temporaryPath();
  const store = await open(path, LINE);
  await store.upsert(points(1));
  rmSync(`${path}-wal`);
  await store.upsert(points(2));
  expect(existsSync(`${path}-wal`)).toBe(true);
  expect(await saidBy(countElsewhere, { path })).toEqual([2]);
});

test('half a write of an earlier release is undone by its journal, and is refused without it', async () => {
  const path = temporaryPath();
  await writeVersion1(path, round(1));
  // The small cache makes SQLite write to the file before the commit.
  await runSql(path, 'PRAGMA cache_size = 1; BEGIN; UPDATE records SET vector = zeroblob(1024)', {
    isKilled: true,
  });
  copyFileSync(path, `${path}.copy`);
  await expectRefusal(openStore(ctx, `${path}.copy`), 'ERR_FILE', 'damaged');
  await expectRefusal(openStore(ctx, path, { readOnly: true }), 'ERR_FILE', 'without readOnly');
  expect(await contentsOf(await open(path))).toEqual(expectedOf(round(1)));
});

/** Records that take the same room in every round, so that the pages of two rounds fit together. */
function round(value, first = 0) {
  const vector = new Array(WIDE.dimension).fill(value);
  return Array.from({ length: COUNT }, (_, at) => ({ id: `${100 + first + at}`, vector, metadata: {} }));
}

async function contentsOf(store) {
  const matches = await store.search(new Array(WIDE.dimension).fill(0), { k: 4 * COUNT });
  return matches.map(({ id, score }) => `${id}: ${score / WIDE.dimension}`).sort();
}

const expectedOf = (records) => records.map(({ id, vector }) => `${id}: ${vector[0] ** 2}`).sort();

/** Makes a store as version 1 did. */
async function writeVersion1(path, records) {
  const rows = records.map(({ id, vector }, index) => {
    const bytes = Buffer.from(Float32Array.from(vector).buffer);
    const checksum = crc32(Buffer.concat([Buffer.from(`${id}{}`), bytes]), index + 1);
    return `(${index + 1}, '${id}', '{}', unhex(replace(hex(zeroblob(${vector.length})), '00', '${bytes.toString('hex', 0, 4)}')), ${checksum})`;
  });
  const row = `INSERT INTO store VALUES (${WIDE.dimension}, 'l2', 'float32', NULL, ${records.length}, 1)`;
  await runSql(
    path,
    `PRAGMA page_size = ${PAGE}; ${VERSION_1.replace(/INSERT.*/s, '')} ${row}; INSERT INTO records VALUES ${rows}`,
  );
}

async function writeLatestVersion(path, records) {
  const store = await open(path, WIDE);
  await store.upsert(records);
  await store.close();
}

test.each([
  ['a store', writeLatestVersion],
  ['a store of version 1', writeVersion1],
])('a copy of %s that has pages from before and after writes is whole, or is refused', async (_, write) => {
  const path = temporaryPath();
  await write(path, round(1));
  const files = [readFileSync(path)];
  const store = await open(path);
  for (const change of [
    () => store.upsert(round(2)),
    () => store.delete(idsOf(round(2).slice(0, 20))),
    () => store.upsert(round(3, COUNT).slice(0, 20)),
  ]) {
    await change();
    files.push(readFileSync(path));
  }
  const wholes = [
    round(1),
    round(2),
    round(2).slice(20),
    [...round(2).slice(20), ...round(3, COUNT).slice(0, 20)],
  ].map(expectedOf);
  const pages = files.at(-1).length / PAGE;

  /** `moments` says for each page which file it is taken from. */
  async function openCopy(moments) {
    const copy = temporaryPath();
    writeFileSync(
      copy,
      Buffer.concat(moments.map((moment, page) => files[moment].subarray(page * PAGE, (page + 1) * PAGE))),
    );
    const opened = await openStore(ctx, copy).catch(
      (error) =>
        void expect(error).toMatchObject({ code: 'ERR_FILE', message: expect.stringContaining('damaged') }),
    );
    const contents = opened && (await contentsOf(opened));
    await opened?.close();
    if (contents) expect(wholes).toContainEqual(contents);
    return contents;
  }

  for (const [moment, whole] of wholes.entries())
    expect(await openCopy(new Array(pages).fill(moment))).toEqual(whole);
  // `cp` reads from the start, and the first write overtakes it at each page in turn.
  for (let cut = 1; cut < pages; cut++)
    await openCopy(Array.from({ length: pages }, (_, page) => Number(page >= cut)));
  const moments = fc.array(fc.nat(files.length - 1), { minLength: pages, maxLength: pages });
  await fc.assert(
    fc.asyncProperty(moments, async (some) => void (await openCopy(some.sort()))),
    { numRuns: 10, seed: 1 },
  );
});
