import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { openStore } from '../dist/index.js';
import { ctx, expectRefusal, idsOf, open, points, runSql, seeded, temporaryPath } from './support.js';

const VERSION_1 = readFileSync(new URL('version-1.sql', import.meta.url), 'utf8');

function filesBeside(path) {
  return readdirSync(dirname(path)).map((name) => [name, readFileSync(join(dirname(path), name), 'base64')]);
}

async function expectUntouched(path, words) {
  const before = filesBeside(path);
  await expectRefusal(openStore(ctx, path, { dimension: 2 }), 'ERR_FILE', words);
  expect(filesBeside(path)).toEqual(before);
}

test('a store of version 1 opens, and takes writes', async () => {
  const path = temporaryPath();
  await runSql(path, VERSION_1);
  const before = filesBeside(path);
  await (await open(path)).close();
  expect(filesBeside(path)).toEqual(before);
  const store = await open(path);
  await store.upsert([{ id: 'new', vector: [0, 1] }]);
  const expected = [
    { id: 'a', score: 4, metadata: { lang: 'en' } },
    { id: 'é', score: 3, metadata: {} },
    { id: 'new', score: 1, metadata: {} },
  ];
  expect(await store.search([2, 1])).toEqual(expected);
  await store.close();
  expect(await (await open(path)).search([2, 1])).toEqual(expected);
});

test('a store of version 2 opens', async () => {
  const path = temporaryPath();
  await runSql(path, readFileSync(new URL('version-2.sql', import.meta.url), 'utf8'));
  expect(await (await open(path)).search([2, 1])).toEqual([
    { id: 'a', score: 4, metadata: { lang: 'en' } },
    { id: 'é', score: 3, metadata: {} },
  ]);
});

test.each(
  [
    [
      'a later version with a log',
      `PRAGMA user_version = 3; PRAGMA journal_mode = WAL; DELETE FROM records`,
      'format version 3',
    ],
    [
      "another program's database",
      `PRAGMA application_id = 0; PRAGMA journal_mode = WAL; DELETE FROM records`,
      'not a Warpdock vector store',
    ],
    ['a changed vector', "UPDATE records SET vector = x'003c0140' WHERE key = 1", 'checksum'],
    ['an id that is not UTF-8', "UPDATE records SET id = CAST(x'ff' AS TEXT) WHERE key = 1", 'checksum'],
    ['a missing record', 'DELETE FROM records WHERE key = 7', 'the 2 records'],
    ['an unknown metric', "UPDATE store SET metric = 'dou'", 'damaged'],
    ['an impossible size', 'UPDATE store SET size = 1e12', 'damaged'],
    ['a missing table', 'DROP TABLE records', 'damaged'],
  ].map(([name, sql, words]) => ({ name, sql, words })),
)('$name is refused and left untouched', async ({ sql, words }) => {
  const path = temporaryPath();
  await runSql(path, VERSION_1 + sql, { isKilled: true });
  await expectUntouched(path, words);
});

test('a file that is no database is refused and left untouched', async () => {
  const path = temporaryPath();
  for (const text of ['x', 'id,vector\n'.repeat(500)]) {
    writeFileSync(path, text);
    await expectUntouched(path, 'not a Warpdock vector store');
  }
  await expectRefusal(openStore(ctx, dirname(path)), 'ERR_FILE', 'not a Warpdock vector store');
});

test('a file that is cut off, or has a changed byte, is refused and left untouched, or else has all of its records', async () => {
  const [path, random] = [temporaryPath(), seeded(2)];
  const records = points(2000).map(({ id }, at) => ({ id, vector: [at, 0], metadata: { at } }));
  const first = await open(path, { dimension: 2, metric: 'l2' });
  await first.upsert(records);
  await first.close();
  const whole = readFileSync(path);
  for (const length of [100, 16384, whole.length - 16384, whole.length - 100]) {
    writeFileSync(path, whole.subarray(0, length));
    await expectUntouched(path, 'damaged');
  }
  let refused = 0;
  for (let trial = 0; trial < 16; trial++) {
    // Every other change is in a page's header. The rest may fall in unused room, where they do no harm.
    const place = Math.floor(random() * whole.length);
    const changed = Buffer.from(whole);
    changed[trial % 2 ? place : place - (place % 16384) + trial] ^= 1 << (trial % 8);
    writeFileSync(path, changed);
    const store = await open(path).catch((error) => void expect(error.code).toBe('ERR_FILE'));
    if (store) {
      const matches = await store.search([0, 0], { k: 2048 });
      expect(idsOf(matches)).toEqual(idsOf(records));
      expect(matches.every(({ score, metadata }, at) => score === at * at && metadata.at === at)).toBe(true);
      await store.close();
    } else refused++;
    expect(readFileSync(path).equals(changed)).toBe(true);
  }
  expect(refused).toBeGreaterThan(4);
});
