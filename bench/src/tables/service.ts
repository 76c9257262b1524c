// Loads the search example over loopback. Half of the searches are filtered, and one request in a hundred is an append.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { createContext } from '@warpdock/core';
import { writeArray } from '@warpdock/io';
import { temporaryFolder } from '../folder.js';
import type { Figures, Table } from '../table.js';
import { randomVectors } from '../vectors.js';

const [ROWS, DIMENSION, TAGS, SAMPLES, SECONDS] = [1e6, 768, 16, 100, 3];
const SERVER = fileURLToPath(new URL('../../../examples/dist/search/serve.js', import.meta.url));

interface Answer {
  readonly error?: string;
  readonly indices: number[];
  readonly device: { readonly reserved: number };
  readonly hostBytes: number;
  readonly loopMilliseconds: { readonly p99: number };
}

/** Returns the first vectors, to ask for: each is its own nearest. */
async function writeFiles(folder: string): Promise<string[]> {
  using ctx = createContext();
  const vectors = randomVectors(ctx, 'float16', ROWS, DIMENSION, 1);
  await writeArray(join(folder, 'vectors.npy'), vectors);
  await writeArray(join(folder, 'tags.npy'), ctx.from(new Int32Array(ROWS).map((_, row) => row % TAGS)));
  return Array.from({ length: SAMPLES }, (_, row) =>
    JSON.stringify([...vectors.subarray(row, row + 1).readSync()]),
  );
}

const agent = new Agent({ keepAlive: true });

async function ask(url: string, body?: string): Promise<Answer> {
  const [response] = await once(request(url, { agent, method: body ? 'POST' : 'GET' }).end(body), 'response');
  const answer = (await json(response)) as Answer;
  if (response.statusCode !== 200) throw new Error(answer.error);
  return answer;
}

async function load(origin: string, samples: readonly string[], clients: number): Promise<Figures[number]> {
  const latencies: number[] = [];
  let sent = 0;
  await ask(`${origin}/stats`);
  const end = performance.now() + 1000 * SECONDS;
  const client = async (): Promise<void> => {
    for (let start = performance.now(); start < end; start = performance.now()) {
      const row = sent++ % SAMPLES;
      const body = `{"vector":${samples[row]}${row % 2 ? `,"tag":${row % TAGS}` : ''}}`;
      const { indices } = await ask(`${origin}/${row === 0 ? 'vectors' : 'search'}`, body);
      if (row > 0 && indices[0] !== row) throw new Error(`Row ${row} was not its own nearest.`);
      latencies.push(performance.now() - start);
    }
  };
  await Promise.all(Array.from({ length: clients }, client));
  latencies.sort((a, b) => a - b);
  const at = (share: number): number => latencies[Math.floor(share * latencies.length)] as number;
  const { device, hostBytes, loopMilliseconds } = await ask(`${origin}/stats`);
  return {
    Clients: clients,
    'Requests a second': Math.round(sent / SECONDS),
    'Median, ms': at(0.5),
    '99%, ms': at(0.99),
    'Event loop, 99%, ms': loopMilliseconds.p99,
    'Card, MiB': Math.round(device.reserved / 2 ** 20),
    'Host, MiB': Math.round(hostBytes / 2 ** 20),
  };
}

export const SERVICE: Table = {
  id: 'service',
  async measure() {
    using folder = temporaryFolder();
    const samples = await writeFiles(folder.path);
    const server = spawn(process.execPath, [SERVER, 'vectors.npy', '--tags', 'tags.npy', '--port', '0'], {
      cwd: folder.path,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    try {
      const greeting = await Promise.race([once(server.stdout, 'data'), once(server, 'exit')]);
      const [origin] = /http:\S+/.exec(String(greeting)) ?? [];
      if (!origin) throw new Error('The service did not start.');
      const figures = [];
      for (const clients of [1, 8, 64, 64]) figures.push(await load(origin, samples, clients));
      return figures;
    } finally {
      server.kill();
    }
  },
};
