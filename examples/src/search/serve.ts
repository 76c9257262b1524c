// node examples/dist/search/serve.js STORE [--dimension N] [--metric M] [--dtype D] [--port N] [--workers N]
// This process writes the store. Its workers share the port, and each searches a copy of its own.
import cluster from 'node:cluster';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { openStore, type StoreOptions } from '@warpdock/vectors';
import { contextOrExit } from './context.js';
import { type Ask, connect } from './messages.js';
import { type Write, write } from './writes.js';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    dimension: { type: 'string' },
    metric: { type: 'string' },
    dtype: { type: 'string' },
    port: { type: 'string', default: '8080' },
    workers: { type: 'string', default: '2' },
  },
});
const [path] = positionals;
if (!path) throw new Error("Name the store's file. A new one also needs --dimension.");
if (!/^[1-9]\d*$/.test(flags.workers)) throw new Error('--workers must be a whole number from 1.');

const ctx = contextOrExit();
const { metric, dtype } = flags as StoreOptions;
const store = await openStore(ctx, path, {
  dimension: flags.dimension ? Number(flags.dimension) : undefined,
  metric,
  dtype,
});

cluster.setupPrimary({
  exec: fileURLToPath(new URL('worker.js', import.meta.url)),
  args: [path, flags.port],
  // JSON would turn the Infinity of a number such as 1e999 into null, before the store could refuse it.
  serialization: 'advanced',
});
// The other workers end with this process, so whatever restarts it restarts them all.
cluster.on('exit', () => process.exit(1));

const readers: Ask<'catch up'>[] = [];

/** Workers would follow by themselves within a second. Waiting for them lets a client search for what it just wrote. */
async function writeForAll(request: Write): Promise<object> {
  const result = await write(store, request);
  await Promise.all(readers.map((ask) => ask('catch up')));
  return result;
}

async function startWorker(): Promise<number> {
  const worker = cluster.fork();
  const ask = connect<'catch up', Write>(worker, writeForAll);
  const [{ port }] = await once(worker, 'listening');
  readers.push(ask);
  return port;
}

const [port] = await Promise.all(Array.from({ length: Number(flags.workers) }, startWorker));
console.log(`${store.size} records on ${ctx.device.name}, at http://127.0.0.1:${port}`);
