import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { openStore } from '../dist/index.js';
import {
  ctx,
  expectRefusal,
  idsOf,
  listOf,
  open,
  points,
  runSql,
  seeded,
  startChild,
  temporaryPath,
} from './support.js';

const VERSION_1 = readFileSync(new URL('version-1.sql', import.meta.url), 'utf8');

function filesBeside(path) {
  const hashOf = (name) =>
    createHash('sha256')
      .update(readFileSync(join(dirname(path), name)))
      .digest('hex');
  return readdirSync(dirname(path)).map((name) => [name, hashOf(name)]);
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
  await (await open(path, { readOnly: true })).close();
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

test.each([2, 3])('a store of version %i opens, and a reader follows its next writer', async (version) => {
  const path = temporaryPath();
  await runSql(path, readFileSync(new URL(`version-${version}.sql`, import.meta.url), 'utf8'));
  const [reader, writer] = [await open(path, { readOnly: true }), await open(path)];
  for (const store of [reader, writer])
    expect(await store.search([2, 1])).toEqual([
      { id: 'a', score: 4, metadata: { lang: 'en' } },
      { id: 'é', score: 3, metadata: {} },
    ]);
  await writer.delete({ filter: { lang: 'en' } });
  expect(await listOf(reader)).toEqual([{ id: 'é', vector: [-0.5, 4], metadata: {} }]);
});

/** Runs the upgrade on this thread, to be killed after a chosen number of its statements. */
async function upgradeUntil({ load, dist, path, statements }) {
  const [{ connect }, { Tables }, { Writer }] = await Promise.all(
    ['connect', 'tables', 'writer'].map((name) => load(`${dist}file/${name}.js`)),
  );
  const connection = connect(path, false);
  const tables = new Tables(connection);
  tables.beginScan();
  while (tables.readNext().keys.length > 0);
  const moment = tables.endScan();
  const exec = connection.exec.bind(connection);
  // The small cache makes SQLite write before the commit.
  exec('PRAGMA cache_size = 1');
  let left = statements;
  connection.exec = (sql) => {
    for (const statement of sql.split(';')) {
      exec(statement);
      if (
        /^\s*(ALTER|CREATE|INSERT|DROP|COMMIT|PRAGMA (journal_mode|user_version))/.test(statement) &&
        --left === 0
      )
        process.kill(process.pid, 'SIGKILL');
    }
  };
  new Writer(tables).upgrade(moment);
}

test('a store of the first release opens whole, wherever its upgrade is killed', async () => {
  const sql = readFileSync(new URL('first-release.sql', import.meta.url), 'utf8');
  const expected = [
    { id: "it's", vector: [3, 2, 1], metadata: { v: 2, at: '1970-01-01T00:00:00.000Z' } },
    {
      id: '猫 🐈',
      vector: [-0.5, 0, 4],
      metadata: { tags: ['a', 'b'], author: { name: 'Ann' }, none: null },
    },
    { id: 'last', vector: [0, 0, 0], metadata: {} },
  ];
  const original = temporaryPath();
  await runSql(original, sql);
  const dist = new URL('../dist/', import.meta.url);
  let statements = 0;
  for (let status; status !== 0; ) {
    const path = temporaryPath();
    writeFileSync(path, readFileSync(original));
    const ended = await startChild(upgradeUntil, { dist, path, statements: ++statements }).ended;
    ({ status } = ended);
    expect([0, 'SIGKILL'], ended.stderr).toContain(status);
    const reader = await open(path, { readOnly: true });
    expect(await listOf(reader)).toEqual(expected);
    const writer = await open(path);
    expect(writer).toMatchObject({ dimension: 3, metric: 'l2', dtype: 'bfloat16', quantize: 'int8' });
    await writer.delete(['last']);
    for (const store of [writer, reader]) expect(await listOf(store)).toEqual(expected.slice(0, 2));
    await Promise.all([writer.close(), reader.close()]);
  }
  expect(statements).toBeGreaterThan(8);
});

test.each(
  [
    [
      'a later version with a log',
      `PRAGMA user_version = 4; PRAGMA journal_mode = WAL; DELETE FROM records`,
      'format version 4',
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
