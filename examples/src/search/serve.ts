// node examples/dist/search/serve.js VECTORS.npy [--tags FILE] [--metric M] [--spare ROWS] [--port N]
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { parseArgs } from 'node:util';
import { type BufferOf, createContext } from '@warpdock/core';
import { readArray } from '@warpdock/io';
import { batched } from './batched.js';
import { BATCH_SIZE, Collection, type Query } from './collection.js';
import { Refusal, readQuery } from './requests.js';

const GREATEST = { float16: 65504, float32: 3.4e38 };

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    tags: { type: 'string' },
    metric: { type: 'string', default: 'cosine' },
    spare: { type: 'string', default: '100000' },
    port: { type: 'string', default: '8080' },
  },
});
const [file] = positionals;
const metric = (['dot', 'cosine', 'l2'] as const).find((name) => name === flags.metric);
if (!file) throw new Error('Name a .npy file of vectors.');
if (!metric) throw new Error('--metric must be dot, cosine or l2.');
if (!/^\d+$/.test(flags.spare)) throw new Error('--spare must be a whole number.');

const ctx = createContext();
const vectors = await readArray(ctx, file);
if ((vectors.dtype !== 'float32' && vectors.dtype !== 'float16') || vectors.shape.length !== 2)
  throw new Error(`${file} must be a float32 or float16 matrix, and is ${vectors.dtype} [${vectors.shape}].`);
const tags = flags.tags
  ? ((await readArray(ctx, flags.tags, { dtype: 'int32' })) as BufferOf<'int32'>)
  : undefined;
const collection = new Collection(vectors, tags, Number(flags.spare), metric);
const greatest = GREATEST[vectors.dtype];
vectors.dispose();
tags?.dispose();
ctx.trim();

const search = batched(BATCH_SIZE, (queries: Query[]) => collection.search(queries));
const delay = monitorEventLoopDelay({ resolution: 1 });
delay.enable();

async function answer(request: IncomingMessage): Promise<object> {
  switch (`${request.method} ${request.url}`) {
    case 'POST /search':
      return search(await readQuery(request, collection.dimension, greatest));
    case 'POST /vectors': {
      const { vector, tag = 0 } = await readQuery(request, collection.dimension, greatest);
      if (collection.count === collection.capacity)
        throw new Refusal(507, 'There is no room left: raise --spare.');
      return { index: collection.append(vector, tag) };
    }
    case 'GET /stats': {
      // The timer's own period of 1 ms is included. Each call starts a new sample.
      const loopMilliseconds = {
        median: delay.percentile(50) / 1e6,
        p99: delay.percentile(99) / 1e6,
        most: delay.max / 1e6,
      };
      delay.reset();
      return {
        count: collection.count,
        device: ctx.memory(),
        hostBytes: process.memoryUsage.rss(),
        loopMilliseconds,
      };
    }
    default:
      throw new Refusal(404, 'The routes are POST /search, POST /vectors and GET /stats.');
  }
}

const server = createServer(async (request, response) => {
  const [status, body] = await answer(request).then(
    (result) => [200, result] as const,
    (error: Error) => [error instanceof Refusal ? error.status : 500, { error: error.message }] as const,
  );
  response.statusCode = status;
  response.setHeader('content-type', 'application/json').end(JSON.stringify(body));
});
server.listen(Number(flags.port), '127.0.0.1', () => {
  const { port } = server.address() as AddressInfo;
  console.log(`${collection.count} vectors on ${ctx.device.name}, at http://127.0.0.1:${port}`);
});
