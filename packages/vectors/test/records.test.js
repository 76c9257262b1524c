// Counting, listing, updating and deleting by metadata, and backups.
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { expectRefusal, idsOf, LINE, listOf, open, points, temporaryPath } from './support.js';

/** More than a listing reads at once. */
const MANY = 10_000;
const PLACES = [
  ['a file', () => temporaryPath()],
  ['memory', () => ':memory:'],
];

test('concurrent updates of one record all count, and null removes a key', async () => {
  const store = await open(':memory:', LINE);
  await store.upsert([
    { id: 'a', vector: [7], metadata: { old: 1, kept: null, author: { name: 'Ann', age: 9 } } },
  ]);
  const changes = [{ x: 1 }, { y: new Date(0), old: null }, { author: { name: null }, x: undefined }];
  const pending = changes.map((metadata) =>
    store.update([
      { id: 'a', metadata },
      { id: 'absent', metadata },
    ]),
  );
  changes[0].x = 'changed after the call';
  expect(await Promise.all(pending)).toEqual([1, 1, 1]);
  const metadata = { kept: null, author: { name: null }, x: 1, y: '1970-01-01T00:00:00.000Z' };
  expect(await store.search([7], { filter: { x: 1 } })).toEqual([{ id: 'a', score: 0, metadata }]);
  await store.update([{ id: 'a', metadata: JSON.parse('{"__proto__": {"z": 1}}') }]);
  expect(Object.keys((await store.get('a')).metadata)).toContain('__proto__');
});

test('an update that makes one record too large changes none', async () => {
  const store = await open(':memory:', LINE);
  const text = 'x'.repeat(600_000);
  await store.upsert(points(2, (at) => (at ? { text } : {})));
  await expectRefusal(
    store.update(['0', '1'].map((id) => ({ id, metadata: { more: text } }))),
    'ERR_RANGE',
    '"1"',
  );
  expect(await store.count({ filter: { more: { $exists: true } } })).toBe(0);
});

test('bad arguments are refused, and change nothing', async () => {
  const store = await open(':memory:', LINE);
  await store.upsert(points(3));
  for (const empty of [{}, { filter: undefined }, { filter: {} }, { filter: { $and: [{}, {}] } }])
    await expectRefusal(store.delete(empty), 'ERR_ARGUMENT', 'at least one condition');
  for (const [call, words] of [
    [() => store.delete({ filter: { a: undefined } }), 'filter a'],
    [() => store.delete({ lang: 'en' }), '"lang"'],
    [() => store.count({ lang: 'en' }), '"lang"'],
    [() => listOf(store, { limit: 1 }), '"limit"'],
    [() => store.update({ id: '0', metadata: {} }), 'an array'],
    [() => store.update([{ id: '0' }]), 'a plain object'],
    [() => store.update([{ id: '0', metadata: { a: Number.NaN } }]), 'a finite number'],
    [() => store.update([{ id: '0', metadata: {}, vector: [1] }]), 'Use upsert'],
    [() => store.backup(), 'a path'],
  ])
    await expectRefusal(call(), 'ERR_ARGUMENT', words);
  expect(await store.count()).toBe(3);
});

test('calls take effect in the order in which they are made', async () => {
  const store = await open(temporaryPath(), LINE);
  const filter = { isOdd: true };
  const results = await Promise.all([
    store.upsert(points(10, (at) => ({ isOdd: at % 2 === 1 }))),
    store.count({ filter }),
    store.update([{ id: '0', metadata: filter }]),
    store.delete({ filter }),
    store.count(),
  ]);
  expect(results).toEqual([undefined, 5, 1, 6, 4]);
});

test.each(PLACES)('a listing of %s is of one moment, although the loop writes', async (_, pathOf) => {
  const store = await open(pathOf(), LINE);
  const records = points(MANY, (at) => ({ at }));
  await store.upsert(records);
  const listed = [];
  for await (const { id, vector, metadata } of store.list()) {
    if (listed.push({ id, vector: [...vector], metadata }) > 1) continue;
    await store.delete({ filter: { at: { $gte: MANY - 10 } } });
    await store.upsert(points(MANY - 20).map(({ id }) => ({ id, vector: [-1] })));
  }
  expect(listed).toEqual(records);
  expect(await listOf(store, { filter: { at: { $exists: true } } })).toEqual(records.slice(-20, -10));
});

test('a listing that is left early lets the log be emptied, and one that outlasts the store is refused', async () => {
  const path = temporaryPath();
  const store = await open(path, LINE);
  await store.upsert(points(MANY));
  for await (const { id } of store.list()) {
    await store.delete([id]);
    break;
  }
  await expect.poll(() => statSync(`${path}-wal`).size, { timeout: 20_000 }).toBe(0);
  const closeMeanwhile = async () => {
    for await (const _ of store.list()) await store.close();
  };
  await expectRefusal(closeMeanwhile(), 'ERR_DISPOSED', 'list');
  expect(readdirSync(dirname(path))).toEqual(['store.db']);
});

test('a loop that writes much does not keep the log growing, and still lists one moment', async () => {
  const path = temporaryPath();
  const store = await open(path, LINE);
  const records = points(MANY, (at) => ({ at }));
  await store.upsert(records);
  const large = points(40).map((record, at) => ({ ...record, id: `${MANY - 1 - at}` }));
  const listed = [];
  for await (const { id, vector, metadata } of store.list()) {
    listed.push({ id, vector: [...vector], metadata });
    if (listed.length <= 2)
      await store.upsert(
        large.map((record) => ({ ...record, metadata: { text: `${listed.length}`.repeat(1e6) } })),
      );
    if (listed.length === 1000)
      await expect.poll(() => statSync(`${path}-wal`).size, { timeout: 20_000 }).toBe(0);
  }
  expect(listed).toEqual(records);
  await store.close();
  expect(readdirSync(dirname(path))).toEqual(['store.db']);
});

test.each(PLACES)(
  'a backup of %s has the earlier writes, and whole batches of the later',
  async (_, pathOf) => {
    const store = await open(pathOf(), { ...LINE, dtype: 'float16', quantize: 'int8' });
    const copy = temporaryPath(`it's a "copy"?.db`);
    const write = (round) => store.upsert(points(2000, () => ({ round })));
    await Promise.all([write(1), store.backup(copy), write(2), write(3)]);
    expect(readdirSync(dirname(copy))).toHaveLength(1);
    const restored = await open(copy);
    expect(restored).toMatchObject({ size: 2000, metric: 'l2', dtype: 'float16', quantize: 'int8' });
    const records = await listOf(restored);
    expect(records).toEqual(points(2000, () => ({ round: records[0].metadata.round })));
    await restored.delete(['0']);
    expect(idsOf(await restored.search([0], { k: 1 }))).toEqual(['1']);
  },
);

test('a backup replaces nothing, and leaves nothing when it fails', async () => {
  const path = temporaryPath();
  const store = await open(path, LINE);
  const beside = (name) => join(dirname(path), name);
  for (const name of ['taken', 'crashed-wal']) writeFileSync(beside(name), 'mine');
  const before = readdirSync(dirname(path));
  for (const target of [path, beside('taken'), beside('crashed'), dirname(path)])
    await expectRefusal(store.backup(target), 'ERR_FILE', 'exists already');
  await expectRefusal(store.backup(beside('no/folder')), 'ERR_FILE', 'folder does not exist');
  expect([readdirSync(dirname(path)), readFileSync(beside('taken'), 'utf8')]).toEqual([before, 'mine']);
});
