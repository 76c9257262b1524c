import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { inRoot, temporaryFolder } from './support.js';

const ROWS = 500;

async function startService(cwd, ...flags) {
  const words = [inRoot('examples/dist/search/serve.js'), 'store.db', '--port', '0', ...flags];
  const server = spawn(process.execPath, words, { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  onTestFinished(() => server.kill());
  const [origin] = /http:\S+/.exec(await Promise.race([once(server.stdout, 'data'), once(server, 'exit')]));
  const ask = async (path, body) => {
    const text = typeof body === 'object' ? JSON.stringify(body) : body;
    const response = await fetch(origin + path, { method: body ? 'POST' : 'GET', body: text });
    return { status: response.status, ...(await response.json()) };
  };
  return { server, ask };
}

/** The record i is [i, 1], with the tag i % 3. */
async function startFilled(cwd) {
  const service = await startService(cwd, '--dimension', '2', '--metric', 'l2', '--dtype', 'float16');
  const records = [...Array(ROWS).keys()].map((row) => ({
    id: `${row}`,
    vector: [row, 1],
    metadata: { tag: row % 3 },
  }));
  expect(await service.ask('/upsert', { records })).toEqual({ status: 200, size: ROWS });
  return service;
}

const idsOf = ({ matches }) => matches.map(({ id }) => id);

test('the service answers concurrent searches, upserts and deletes, and keeps them when it is killed', async () => {
  const cwd = temporaryFolder();
  const { server, ask } = await startFilled(cwd);
  const search = async (row) => {
    const [filter, gap] = row % 2 ? [{ tag: row % 3 }, 3] : [undefined, 1];
    const k = 1 + (row % 3);
    const rows = [row, row + gap, row - gap].slice(0, k);
    expect(await ask('/search', { vector: [row + 0.25, 1], k, filter })).toEqual({
      status: 200,
      matches: rows.map((at) => ({ id: `${at}`, score: (row + 0.25 - at) ** 2, metadata: { tag: at % 3 } })),
    });
  };
  const addAndDelete = async (number) => {
    const [id, query] = [`new ${number}`, { vector: [-9, 0], filter: { number } }];
    await ask('/upsert', { records: [{ id, vector: [-9, number], metadata: { number } }] });
    expect(idsOf(await ask('/search', query))).toEqual([id]);
    expect(await ask('/delete', { ids: [id] })).toEqual({ status: 200, deleted: 1 });
    expect(idsOf(await ask('/search', query))).toEqual([]);
  };
  const numbers = Array.from({ length: 200 }, (_, at) => 10 + at);
  await Promise.all(numbers.map((number) => (number % 5 ? search(number) : addAndDelete(number))));
  const stats = await Promise.all(numbers.map(() => ask('/stats')));
  expect(new Set(stats.map(({ worker }) => worker))).toEqual(new Set([1, 2]));
  const records = [{ id: '0', metadata: { isOld: true } }];
  expect(await ask('/update', { records })).toEqual({ status: 200, updated: 1 });
  expect(await ask('/delete', { filter: { isOld: true } })).toEqual({ status: 200, deleted: 1 });
  server.kill('SIGKILL');
  await once(server, 'exit');

  const again = await startService(cwd);
  expect(await again.ask('/stats')).toMatchObject({ size: ROWS - 1 });
  expect(idsOf(await again.ask('/search', { vector: [-9, 0], k: 2 }))).toEqual(['1', '2']);
});

test('the service refuses bad requests, and goes on', async () => {
  const { ask } = await startFilled(temporaryFolder());
  for (const [path, body, status, words] of [
    ['/search', '{', 400, 'not JSON'],
    ['/search', 'null', 400, 'must be an object'],
    ['/search', {}, 400, 'array of 2 numbers'],
    ['/search', { vector: [[1, 2]] }, 400, 'array of 2 numbers'],
    ['/search', { vector: [1] }, 400, 'expected 2 numbers'],
    ['/search', { vector: [1, '2'] }, 400, 'a finite number'],
    ['/search', { vector: [1, 2], k: 0 }, 400, 'search k'],
    ['/search', { vector: [1, 2], filters: {} }, 400, 'unknown field "filters"'],
    ['/search', { vector: [1, 2], filter: { tag: { $like: 1 } } }, 400, '"$like"'],
    ['/search', ' '.repeat(2_000_000), 413, '2000000 bytes'],
    ['/upsert', { records: [{ id: '7', vector: [1, 1e6] }] }, 400, 'fits float16'],
    ['/upsert', { records: [{ id: '7', vector: [1, 2], tag: 1 }] }, 400, '"tag"'],
    ['/upsert', { records: [{ id: '7', vector: { readBytes: 1 } }] }, 400, 'an array'],
    ['/delete', { id: '7' }, 400, 'unknown field "id"'],
    ['/delete', { ids: '7' }, 400, 'an array of ids'],
    ['/delete', { filter: {} }, 400, 'at least one condition'],
    ['/delete', { ids: ['7'], filter: { tag: 1 } }, 400, 'either'],
    ['/update', '{"records": [{"id": "7", "metadata": {"tag": 1e999}}]}', 400, 'a finite number'],
    ['/nowhere', undefined, 404, 'POST /search'],
  ]) {
    expect(await ask(path, body)).toEqual({ status, error: expect.stringContaining(words) });
  }
  expect(idsOf(await ask('/search', { vector: [7, 1], k: 1 }))).toEqual(['7']);
});
