// node bench/dist/service.js [ROWS] [SECONDS]: loads the search example over loopback, with float16 vectors of
// 768 in 16 tags. Half of the searches are filtered, and one request in a hundred is an append.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { createContext } from '@warpdock/core';
import { writeArray } from '@warpdock/io';
import { randomVectors } from './vectors.js';

const [rows = 1e6, seconds = 4] = process.argv.slice(2).map(Number);
const [DIMENSION, TAGS, SAMPLES] = [768, 16, 100];

/** Returns the first vectors, to ask for: each is its own nearest. */
async function writeFiles(folder: string): Promise<string[]> {
  using ctx = createContext();
  const vectors = randomVectors(ctx, 'float16', rows, DIMENSION, 1);
  await writeArray(join(folder, 'vectors.npy'), vectors);
  await writeArray(join(folder, 'tags.npy'), ctx.from(new Int32Array(rows).map((_, row) => row % TAGS)));
  return Array.from({ length: SAMPLES }, (_, row) =>
    JSON.stringify([...vectors.subarray(row, row + 1).readSync()]),
  );
}

const agent = new Agent({ keepAlive: true });

async function ask(url: string, body?: string): Promise<Record<string, unknown>> {
  const [response] = await once(request(url, { agent, method: body ? 'POST' : 'GET' }).end(body), 'response');
  const answer = (await json(response)) as Record<string, unknown>;
  if (response.statusCode !== 200) throw new Error(String(answer.error));
  return answer;
}

async function load(origin: string, samples: readonly string[], clients: number): Promise<void> {
  const latencies: number[] = [];
  let sent = 0;
  await ask(`${origin}/stats`);
  const end = performance.now() + 1000 * seconds;
  const client = async (): Promise<void> => {
    for (let start = performance.now(); start < end; start = performance.now()) {
      const row = sent++ % SAMPLES;
      const body = `{"vector":${samples[row]}${row % 2 ? `,"tag":${row % TAGS}` : ''}}`;
      const { indices } = await ask(`${origin}/${row === 0 ? 'vectors' : 'search'}`, body);
      if (row > 0 && (indices as number[])[0] !== row) throw new Error(`Row ${row} was not its own nearest.`);
      latencies.push(performance.now() - start);
    }
  };
  await Promise.all(Array.from({ length: clients }, client));
  latencies.sort((a, b) => a - b);
  const at = (share: number): string | undefined =>
    latencies[Math.floor(share * latencies.length)]?.toFixed(2);
  console.log(
    `${clients} clients: ${Math.round(sent / seconds)} requests/s; median ${at(0.5)} ms, p99 ${at(0.99)} ms`,
  );
  console.log(JSON.stringify(await ask(`${origin}/stats`)));
}

const folder = mkdtempSync(join(tmpdir(), 'warpdock-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
const samples = await writeFiles(folder);
const script = fileURLToPath(new URL('../../examples/dist/search/serve.js', import.meta.url));
const server = spawn(process.execPath, [script, 'vectors.npy', '--tags', 'tags.npy', '--port', '0'], {
  cwd: folder,
  stdio: ['ignore', 'pipe', 'inherit'],
});
try {
  const greeting = String(await once(server.stdout, 'data')).trim();
  console.log(greeting);
  for (const clients of [1, 64, 64]) await load(greeting.split(' ').at(-1) as string, samples, clients);
} finally {
  server.kill();
}
