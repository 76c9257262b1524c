// node bench/dist/files.js FILE: the time and host memory of reading it, and for .npy of writing it back.
import { open, readFile, rm } from 'node:fs/promises';
import { createContext } from '@warpdock/core';
import { readArray, writeArray } from '@warpdock/io';

const path = process.argv[2];
if (!path) throw new Error('Name a file to read.');

async function timed<T>(label: string, step: () => Promise<T>): Promise<T> {
  const start = performance.now();
  const result = await step();
  console.log(`${label}: ${((performance.now() - start) / 1000).toFixed(2)} s`);
  return result;
}

async function readAlone(file: string): Promise<void> {
  const handle = await open(file);
  const chunk = Buffer.allocUnsafe(8 * 2 ** 20);
  while ((await handle.read(chunk)).bytesRead > 0);
  await handle.close();
}

const ctx = createContext();
ctx.from(new Uint8Array(1)).readSync();
// Once untimed, so that both readers find the file in the same cache.
await readAlone(path);
await timed('Reading the file alone', () => readAlone(path));
const before = process.memoryUsage.rss();
const buffer = await timed(`readArray on ${ctx.device.name}`, () => readArray(ctx, path));
if (path.endsWith('.npy')) {
  await timed('writeArray', () => writeArray(`${path}.copy.npy`, buffer)).finally(() =>
    rm(`${path}.copy.npy`, { force: true }),
  );
}
// maxRSS is the second choice, since a process inherits its parent's.
const ownPeak = /VmHWM:\s*(\d+)/.exec(await readFile('/proc/self/status', 'utf8'))?.[1];
const growth = Number(ownPeak ?? process.resourceUsage().maxRSS) * 1024 - before;
console.log(
  `${buffer.dtype} [${buffer.shape.join(', ')}]: host memory grew by ${Math.round(growth / 2 ** 20)} MiB${ctx.device.kind === 'cpu' ? ', buffers included' : ''}`,
);
