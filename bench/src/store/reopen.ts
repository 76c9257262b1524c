// Opens a store in a fresh process, and prints the time and the host memory that this took.
import { createContext } from '@warpdock/core';
import { openStore } from '@warpdock/vectors';
import { secondsOf } from './timing.js';

const ctx = createContext();
// An empty store first, so that the libraries' own memory isn't counted.
await (await openStore(ctx, ':memory:', { dimension: 1 })).close();
const before = process.memoryUsage.rss();
const opening = openStore(ctx, process.argv[2] as string);
const seconds = await secondsOf(() => opening);
const hostBytes = process.memoryUsage.rss() - before - (ctx.device.kind === 'cpu' ? ctx.memory().used : 0);
await using store = await opening;
console.log(JSON.stringify({ seconds, hostBytes, size: store.size }));
