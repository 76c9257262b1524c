import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createContext } from '@warpdock/core';
import { writeArray } from '@warpdock/io';
import { expect, onTestFinished, test } from 'vitest';
import { inRoot, temporaryFolder } from './support.js';

const ROWS = 500;

/** Row i is [i, 1], with the tag i % 3. */
async function startService(dtype, spare) {
  const cwd = temporaryFolder();
  const ctx = createContext();
  const rows = [...Array(ROWS).keys()];
  await writeArray(
    join(cwd, 'vectors.npy'),
    ctx.from(
      rows.flatMap((row) => [row, 1]),
      { dtype, shape: [ROWS, 2] },
    ),
  );
  ctx.dispose();
  writeFileSync(join(cwd, 'tags.csv'), rows.map((row) => `${row % 3}\n`).join(''));
  const flags = ['--tags', 'tags.csv', '--metric', 'l2', '--spare', String(spare), '--port', '0'];
  const server = spawn(process.execPath, [inRoot('examples/dist/search/serve.js'), 'vectors.npy', ...flags], {
    cwd,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => server.kill());
  const [origin] = /http:\S+/.exec(await once(server.stdout, 'data'));
  return async (path, body) => {
    const text = typeof body === 'object' ? JSON.stringify(body) : body;
    const response = await fetch(origin + path, { method: body ? 'POST' : 'GET', body: text });
    return { status: response.status, ...(await response.json()) };
  };
}

test.each(['float32', 'float16'])(
  'the service answers concurrent %s searches and appends in flat memory',
  async (dtype) => {
    const ask = await startService(dtype, 100);
    const { device } = await ask('/stats');
    const search = async (row) => {
      const [tag, gap] = row % 2 ? [row % 3, 3] : [undefined, 1];
      const k = 1 + (row % 3);
      expect(await ask('/search', { vector: [row, 1], k, tag })).toEqual({
        status: 200,
        indices: [row, row - gap, row + gap].slice(0, k),
        scores: [0, gap ** 2, gap ** 2].slice(0, k),
      });
    };
    const append = async (tag) => {
      const { index } = await ask('/vectors', { vector: [-9, tag], tag });
      expect(await ask('/search', { vector: [-9, tag + 2], tag })).toEqual({
        status: 200,
        indices: [index],
        scores: [4],
      });
    };
    for (let round = 0; round < 4; round++) {
      const numbers = Array.from({ length: 100 }, (_, at) => 10 + 100 * round + at);
      await Promise.all(numbers.map((number) => (number % 5 ? search(number) : append(number))));
    }
    expect(await ask('/stats')).toMatchObject({ count: ROWS + 80, device: { used: device.used } });
  },
);

test('the service refuses bad requests, and goes on', async () => {
  const ask = await startService('float16', 0);
  for (const [path, body, status, words] of [
    ['/search', '{', 400, 'not JSON'],
    ['/search', 'null', 400, 'array of 2 numbers'],
    ['/search', { vector: [1] }, 400, 'array of 2 numbers'],
    ['/search', { vector: [1, '2'] }, 400, 'array of 2 numbers'],
    ['/vectors', { vector: [1, 1e6] }, 400, '65504'],
    ['/search', { vector: [1, 2], k: 0 }, 400, 'k must'],
    ['/search', { vector: [1, 2], tag: 0.5 }, 400, 'tag must'],
    ['/search', ' '.repeat(200_000), 413, '200000 bytes'],
    ['/vectors', { vector: [1, 2] }, 507, '--spare'],
    ['/nowhere', undefined, 404, 'POST /search'],
  ]) {
    expect(await ask(path, body)).toEqual({ status, error: expect.stringContaining(words) });
  }
  expect((await ask('/search', { vector: [7, 1], k: 1 })).indices).toEqual([7]);
});
