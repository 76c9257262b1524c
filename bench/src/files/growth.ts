// node bench/dist/files/growth.js FILE...: reads the files as one table, and prints the MiB that took beyond the result.
// A .npy file is read as an array, and written back.
import { readFileSync, rmSync } from 'node:fs';
import { createContext } from '@warpdock/core';
import { readArray, readTable, writeArray } from '@warpdock/io';

const MIB = 2 ** 20;

const paths = process.argv.slice(2);
const [first = ''] = paths;
const ctx = createContext();
ctx.from(new Uint8Array(1)).readSync();
const before = process.memoryUsage.rss();
let result = 0;
if (first.endsWith('.npy')) {
  const array = await readArray(ctx, first);
  await writeArray(`${first}.copy.npy`, array).finally(() => rmSync(`${first}.copy.npy`, { force: true }));
  result = array.byteLength;
} else {
  for (const { raw, valid } of Object.values(
    (await readTable(ctx, paths.length > 1 ? paths : first)).columns,
  ))
    result += raw.byteLength + (valid?.byteLength ?? 0);
}
await ctx.synchronize();
// maxRSS won't do, since a process inherits its parent's.
const peak = Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))?.[1]) * 1024;
const host = peak - before - (ctx.device.kind === 'cpu' ? result : 0);
console.log(
  JSON.stringify({ result: result / MIB, host: host / MIB, device: (ctx.memory().peak - result) / MIB }),
);
