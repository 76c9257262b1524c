// Loads the search example over loopback. Half of the searches are filtered, and one request in a hundred is an upsert.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { createContext } from '@warpdock/core';
import { openStore } from '@warpdock/vectors';
import { temporaryFolder } from '../folder.js';
import { DIMENSION, Embeddings, metadataOf, rowsOr } from '../store/embeddings.js';
import type { Figures, Table } from '../table.js';

const [SAMPLES, SECONDS] = [100, 3];
const SERVER = fileURLToPath(new URL('../../../examples/dist/search/serve.js', import.meta.url));

interface Answer {
  readonly error?: string;
  readonly matches: { readonly metadata: { readonly row: number } }[];
  readonly device: { readonly reserved: number };
  readonly hostBytes: number;
  readonly loopMilliseconds: { readonly p99: number };
}

/** Returns the first vectors, to ask for: each is its own nearest. */
async function writeStore(path: string): Promise<string[]> {
  using ctx = createContext();
  await using store = await openStore(ctx, path, { dimension: DIMENSION, dtype: 'float16' });
  const data = new Embeddings(rowsOr(1e6));
  await data.fill(store);
  return Array.from({ length: SAMPLES }, (_, row) => JSON.stringify([...data.vectorOf(row)]));
}

const agent = new Agent({ keepAlive: true });

async function ask(url: string, body?: string): Promise<Answer> {
  const [response] = await once(request(url, { agent, method: body ? 'POST' : 'GET' }).end(body), 'response');
  const answer = (await json(response)) as Answer;
  if (response.statusCode !== 200) throw new Error(answer.error);
  return answer;
}

async function search(origin: string, samples: readonly string[], row: number): Promise<void> {
  const filter = row % 2 ? `,"filter":{"lang":"${metadataOf(row).lang}"}` : '';
  const { matches } = await ask(`${origin}/search`, `{"vector":${samples[row]}${filter}}`);
  if (matches[0]?.metadata.row !== row) throw new Error(`Row ${row} was not its own nearest.`);
}

async function load(origin: string, samples: readonly string[], clients: number): Promise<Figures[number]> {
  const latencies: number[] = [];
  let sent = 0;
  await ask(`${origin}/stats`);
  const end = performance.now() + 1000 * SECONDS;
  const client = async (): Promise<void> => {
    for (let start = performance.now(); start < end; start = performance.now()) {
      const row = sent++ % SAMPLES;
      if (row === 0)
        await ask(`${origin}/upsert`, `{"records":[{"id":"new ${sent}","vector":${samples[0]}}]}`);
      else await search(origin, samples, row);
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
  id: 'store-service',
  async measure() {
    using folder = temporaryFolder();
    const samples = await writeStore(join(folder.path, 'store.db'));
    const server = spawn(process.execPath, [SERVER, 'store.db', '--port', '0'], {
      cwd: folder.path,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    try {
      const greeting = await Promise.race([once(server.stdout, 'data'), once(server, 'exit')]);
      const [origin] = /http:\S+/.exec(String(greeting)) ?? [];
      if (!origin) throw new Error('The service did not start.');
      // The first filter on a key reads all of the metadata.
      await search(origin, samples, 1);
      const figures = [];
      for (const clients of [1, 8, 64, 64]) figures.push(await load(origin, samples, clients));
      return figures;
    } finally {
      server.kill();
    }
  },
};
