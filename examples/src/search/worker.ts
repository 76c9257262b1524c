// One of the processes that serve.ts starts. It searches a read-only store, and passes writes on.
import cluster, { type Worker } from 'node:cluster';
import { createServer, type IncomingMessage } from 'node:http';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { openStore, type SearchOptions } from '@warpdock/vectors';
import { contextOrExit } from './context.js';
import { connect } from './messages.js';
import { Refusal, readFields, statusOf } from './requests.js';
import type { Write } from './writes.js';

const [path, port] = process.argv.slice(2) as [string, string];
const ctx = contextOrExit();
const opening = openStore(ctx, path, { readOnly: true });
// A reader catches up with the writer before it counts.
const askWriter = connect<Write, 'catch up'>(cluster.worker as Worker, async () => ({
  size: await (await opening).count(),
}));
const store = await opening;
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
  return {
    worker: cluster.worker?.id,
    size: store.size,
    device: ctx.memory(),
    hostBytes: process.memoryUsage.rss(),
    loopMilliseconds,
  };
}

async function pass(request: IncomingMessage, name: Write['name'], fields: string[]): Promise<object> {
  return askWriter({ ...(await readFields<Record<string, unknown>>(request, fields)), name } as Write);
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
    case 'POST /upsert':
      return pass(request, 'upsert', ['records']);
    case 'POST /update':
      return pass(request, 'update', ['records']);
    case 'POST /delete':
      return pass(request, 'delete', ['ids', 'filter']);
    case 'GET /stats':
      return stats();
    default:
      throw new Refusal(404, 'The routes are POST /search, /upsert, /update and /delete, and GET /stats.');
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
server.listen(Number(port), '127.0.0.1');
