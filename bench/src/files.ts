// node bench/dist/files.js FILE: the time and host memory of reading it, beside what can't be avoided.
// That is reading its bytes, or for Parquet, decoding it with hyparquet. A .npy file is also written back.
import { open, readFile, rm, stat } from 'node:fs/promises';
import { createContext } from '@warpdock/core';
import { readArray, readChunks, readTable, writeArray } from '@warpdock/io';

const [path = '', how = path.endsWith('.parquet') ? 'table' : 'array'] = process.argv.slice(2);
if (!path) throw new Error('Name a file to read, and then perhaps array, table, chunks or library.');
const { size } = await stat(path);

async function timed<T>(label: string, step: () => Promise<T>): Promise<T> {
  const start = performance.now();
  const result = await step();
  const seconds = (performance.now() - start) / 1000;
  console.log(`${label}: ${seconds.toFixed(2)} s, ${Math.round(size / 1e6 / seconds)} MB/s`);
  return result;
}

async function readAlone(): Promise<void> {
  const handle = await open(path);
  const chunk = Buffer.allocUnsafe(8 * 2 ** 20);
  while ((await handle.read(chunk)).bytesRead > 0);
  await handle.close();
}

/** The library at its quickest: by columns, a row group at a time, and keeping nothing. */
async function decodeAlone(): Promise<void> {
  const { asyncBufferFromFile, parquetMetadataAsync, parquetRead } = await import('hyparquet');
  const { compressors } = await import('hyparquet-compressors');
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file);
  let rowStart = 0;
  for (const group of metadata.row_groups) {
    const rowEnd = rowStart + Number(group.num_rows);
    await parquetRead({ file, metadata, compressors, rowStart, rowEnd, onChunk() {} });
    rowStart = rowEnd;
  }
}

const ctx = createContext();
const READERS: Record<string, () => Promise<unknown>> = {
  array: () => readArray(ctx, path),
  table: () => readTable(ctx, path),
  library: decodeAlone,
  async chunks() {
    for await (const _ of readChunks(ctx, path));
  },
};
const read = READERS[how];
if (!read) throw new Error(`Expected one of ${Object.keys(READERS).join(', ')}.`);

ctx.from(new Uint8Array(1)).readSync();
// Once untimed, so that both readers find the file in the same cache.
await readAlone();
await timed('Reading the file alone', readAlone);
const before = process.memoryUsage.rss();
const result = await timed(`As ${how} on ${ctx.device.name}`, async () => {
  const data = await read();
  await ctx.synchronize();
  return data;
});
if (how === 'array' && path.endsWith('.npy')) {
  const copy = `${path}.copy.npy`;
  await timed('writeArray', () => writeArray(copy, result as Parameters<typeof writeArray>[1])).finally(() =>
    rm(copy, { force: true }),
  );
}
// maxRSS is the second choice, since a process inherits its parent's.
const ownPeak = /VmHWM:\s*(\d+)/.exec(await readFile('/proc/self/status', 'utf8'))?.[1];
const growth = Number(ownPeak ?? process.resourceUsage().maxRSS) * 1024 - before;
const mebibytes = (bytes: number): string => `${Math.round(bytes / 2 ** 20)} MiB`;
const { used, peak } = ctx.memory();
console.log(
  `Buffers: ${mebibytes(used)}, and ${mebibytes(peak)} at the most. Host memory grew by ${mebibytes(growth)}${ctx.device.kind === 'cpu' ? ', buffers included' : ''}.`,
);
