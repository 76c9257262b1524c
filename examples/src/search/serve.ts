// node examples/dist/search/serve.js STORE [--dimension N] [--metric M] [--dtype D] [--port N]
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { parseArgs } from 'node:util';
import { createContext } from '@warpdock/core';
import { openStore, type RecordInput, type SearchOptions, type StoreOptions } from '@warpdock/vectors';
import { Refusal, readFields, statusOf } from './requests.js';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    dimension: { type: 'string' },
    metric: { type: 'string' },
    dtype: { type: 'string' },
    port: { type: 'string', default: '8080' },
  },
});
const [path] = positionals;
if (!path) throw new Error("Name the store's file. A new one also needs --dimension.");

const ctx = createContext();
const { metric, dtype } = flags as StoreOptions;
const store = await openStore(ctx, path, {
  dimension: flags.dimension ? Number(flags.dimension) : undefined,
  metric,
  dtype,
});
// Only a new process recovers from a lost device, and the file has every write that was answered.
ctx.lost.then((cause) => {
  console.error(cause.message);
  process.exit(1);
});
const delay = monitorEventLoopDelay({ resolution: 1 });
delay.enable();

function stats(): object {
  // The timer's own period of 1 ms is included. Each call starts a new sample.
  const loopMilliseconds = {
    median: delay.percentile(50) / 1e6,
    p99: delay.percentile(99) / 1e6,
    most: delay.max / 1e6,
  };
  delay.reset();
  return { size: store.size, device: ctx.memory(), hostBytes: process.memoryUsage.rss(), loopMilliseconds };
}

async function answer(request: IncomingMessage): Promise<object> {
  switch (`${request.method} ${request.url}`) {
    case 'POST /search': {
      const { vector, ...options } = await readFields<SearchOptions & { vector: number[] }>(request, [
        'vector',
        'k',
        'filter',
      ]);
      // The store would take a list of vectors too, whose answer could be of any size.
      if (typeof vector?.[0] !== 'number')
        throw new Refusal(400, `vector must be an array of ${store.dimension} numbers.`);
      return { matches: await store.search(vector, options) };
    }
    case 'POST /upsert': {
      const { records } = await readFields<{ records: RecordInput[] }>(request, ['records']);
      await store.upsert(records);
      return { size: store.size };
    }
    case 'POST /delete': {
      const { ids } = await readFields<{ ids: string[] }>(request, ['ids']);
      return { deleted: await store.delete(ids) };
    }
    case 'GET /stats':
      return stats();
    default:
      throw new Refusal(404, 'The routes are POST /search, POST /upsert, POST /delete and GET /stats.');
  }
}

const server = createServer(async (request, response) => {
  const [status, body] = await answer(request).then(
    (result) => [200, result] as const,
    (error: Error) => [statusOf(error), { error: error.message }] as const,
  );
  response.statusCode = status;
  response.setHeader('content-type', 'application/json').end(JSON.stringify(body));
});
server.listen(Number(flags.port), '127.0.0.1', () => {
  const { port } = server.address() as AddressInfo;
  console.log(`${store.size} records on ${ctx.device.name}, at http://127.0.0.1:${port}`);
});
