// Read-only stores beside a writer.
import { copyFileSync, existsSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import { createContext } from '@warpdock/core';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openStore } from '../dist/index.js';
import { openRecords } from '../dist/open.js';
import { OpenStore } from '../dist/store.js';
import { ctx, expectRefusal, idsOf, LINE, listOf, open, points, saidBy, temporaryPath } from './support.js';

const READ_ONLY = { readOnly: true };
const PATIENCE = { timeout: 20_000 };

/** `asked` has what the reader has asked of its file since it was opened. `pause` stops it until the result is called. */
async function openWatched(path, context = ctx) {
  const records = await openRecords(context, path, READ_ONLY);
  const reader = new OpenStore(records);
  onTestFinished(() => reader.close());
  const { call } = records.file;
  const asked = [];
  let paused;
  vi.spyOn(records.file, 'call').mockImplementation((name, parameters, transfer) => {
    asked.push({ name, keys: name === 'read' ? parameters[0].length : 0 });
    const start = () => call(name, parameters, transfer);
    return paused && name === 'beginReading' ? paused.then(start) : start();
  });
  const pause = () => {
    let resume;
    paused = new Promise((resolve) => {
      resume = resolve;
    });
    return resume;
  };
  return { reader, asked, pause, loads: () => asked.filter(({ name }) => name === 'beginScan').length };
}

test('a reader refuses writes, makes no store, and leaves a closed one as it was', async () => {
  const path = temporaryPath();
  await expectRefusal(openStore(ctx, path, { ...LINE, ...READ_ONLY }), 'ERR_FILE', 'no store there');
  await expectRefusal(openStore(ctx, ':memory:', READ_ONLY), 'ERR_ARGUMENT', 'readOnly');
  await expectRefusal(openStore(ctx, path, { readOnly: 'yes' }), 'ERR_ARGUMENT', 'readOnly');
  expect(existsSync(path)).toBe(false);
  const writer = await open(path, LINE);
  await writer.upsert(points(2));
  await writer.close();
  const before = readFileSync(path);
  const reader = await open(path, READ_ONLY);
  for (const write of [
    () => reader.upsert(points(1)),
    () => reader.update([]),
    () => reader.delete(['0']),
    () => reader.import('rows.csv'),
  ])
    await expectRefusal(write(), 'ERR_ARGUMENT', 'read-only');
  await reader.close();
  expect([readdirSync(dirname(path)), readFileSync(path).equals(before)]).toEqual([['store.db'], true]);
});

test('a reader follows by itself, and reads only the records that have changed', async () => {
  const path = temporaryPath();
  const writer = await open(path, LINE);
  await writer.upsert(points(5000));
  const { reader, asked, loads } = await openWatched(path);
  await writer.upsert([{ id: '7', vector: [-1] }]);
  await writer.update([{ id: '1', metadata: { isNew: true } }]);
  await writer.delete(['0']);
  await expect.poll(() => reader.size, PATIENCE).toBe(4999);
  expect(await reader.search([-1], { k: 2 })).toEqual([
    { id: '7', score: 0, metadata: {} },
    { id: '1', score: 4, metadata: { isNew: true } },
  ]);
  expect([loads(), asked.reduce((sum, { keys }) => sum + keys, 0)]).toEqual([0, 2]);
});

test('a key that the next writer gives to another id leaves no stale record', async () => {
  const path = temporaryPath();
  const first = await open(path, LINE);
  await first.upsert(points(2));
  const { reader, pause, loads } = await openWatched(path);
  const resume = pause();
  await first.delete(['1']);
  await first.close();
  const second = await open(path);
  await second.upsert([
    { id: 'other', vector: [5] },
    { id: '1', vector: [9] },
  ]);
  resume();
  expect(await listOf(reader)).toEqual(await listOf(second));
  expect([idsOf(await reader.search([0])), loads()]).toEqual([['0', 'other', '1'], 0]);
});

test('the log of changes is bounded, and a reader that has fallen behind it reloads', async () => {
  const path = temporaryPath();
  const writer = await open(path, LINE);
  await writer.upsert([{ id: 'gone', vector: [0], metadata: { round: 9 } }]);
  const { reader, pause, loads } = await openWatched(path);
  expect(await reader.count({ filter: { round: 9 } })).toBe(1);
  const resume = pause();
  await writer.delete(['gone']);
  for (let round = 0; round < 10; round++) await writer.upsert(points(10_000, () => ({ round })));
  resume();
  expect([await reader.count({ filter: { round: 9 } }), await reader.get('gone'), loads()]).toEqual([
    10_000,
    undefined,
    1,
  ]);
  const sumLog = async ({ load, say, path }) =>
    say(new (await load('libsql')).default(path).prepare('SELECT sum(count) FROM changes').raw().get()[0]);
  expect((await saidBy(sumLog, { path }))[0]).toBeLessThanOrEqual(2 ** 16);
});

test('a reader with no room for the changes reloads, and one with no room for the store refuses until it has', async () => {
  const path = temporaryPath();
  const writer = await open(path, { dimension: 1024, metric: 'l2' });
  const write = (count, value) =>
    writer.upsert(points(count).map(({ id }) => ({ id, vector: new Float32Array(1024).fill(value) })));
  await write(1200, 1);
  const { reader, loads } = await openWatched(path, createContext({ memoryLimit: 8 * 2 ** 20 }));
  const scores = async () =>
    (await reader.search(new Float32Array(1024), { k: 2 })).map(({ score }) => score);
  await write(1200, 2);
  expect([await reader.count(), await scores(), loads()]).toEqual([1200, [4096, 4096], 1]);
  await write(3000, 3);
  await expectRefusal(reader.count(), 'ERR_OUT_OF_MEMORY', 'limit');
  await expectRefusal(scores(), 'ERR_OUT_OF_MEMORY', 'limit');
  await writer.delete(idsOf(points(3000).slice(1)));
  expect([await reader.count(), await scores()]).toEqual([1, [9216]]);
});

test('a reader in the middle of a listing holds up neither the writer nor its own following', async () => {
  const path = temporaryPath();
  const first = await open(path, LINE);
  const records = points(10_000, (at) => ({ at }));
  await first.upsert(records);
  await first.close();
  const reader = await open(path, READ_ONLY);
  const listed = [];
  for await (const { id, vector, metadata } of reader.list()) {
    if (listed.push({ id, vector: [...vector], metadata }) > 1) continue;
    const writer = await open(path);
    await writer.delete({ filter: { at: { $gte: 3 } } });
    await writer.close();
    expect(await reader.count()).toBe(3);
  }
  expect(listed).toEqual(records);
});

test('a reader whose process has copied the file still follows later writers', async () => {
  const path = temporaryPath();
  await (await open(path, LINE)).close();
  const reader = await open(path, READ_ONLY);
  const add = async ({ createContext, openStore, path, id }) => {
    const store = await openStore(createContext(), path);
    await store.upsert([{ id, vector: [1] }]);
    await store.close();
  };
  for (const [index, id] of ['a', 'b'].entries()) {
    copyFileSync(path, `${path}.copy`);
    await saidBy(add, { path, id });
    expect(await reader.count()).toBe(index + 1);
  }
});

test('a reader whose file has been replaced stops answering', async () => {
  const path = temporaryPath();
  await (await open(path, LINE)).close();
  const reader = await open(path, READ_ONLY);
  await reader.backup(`${path}.copy`);
  renameSync(`${path}.copy`, path);
  await expectRefusal(reader.count(), 'ERR_FILE', 'moved, replaced or deleted');
  await expect.poll(() => reader.search([0]).catch(({ code }) => code), PATIENCE).toBe('ERR_FILE');
});

test('an idle reader does not keep the process alive', async () => {
  const path = temporaryPath();
  await (await open(path, LINE)).upsert(points(3));
  const read = async ({ createContext, openStore, say, path }) =>
    say((await openStore(createContext(), path, { readOnly: true })).size);
  expect(await saidBy(read, { path })).toEqual([3]);
});
