// node bench/dist/soak.js [SECONDS]: four workers serve checked requests, and memory must stay flat.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { createContext } from '@warpdock/core';

const WORKERS = 4;
const SAMPLES = 12;
/** How far the peak of the last third may pass that of the middle third. The first third fills caches. */
const ALLOWED_GROWTH = 1.1;

const seconds = Number(process.argv[2] ?? 120);
const { device } = createContext();

function deviceMebibytes(): number {
  if (device.kind !== 'cuda') return 0;
  const query = ['--query-gpu=memory.used', '--format=csv,noheader,nounits', `--id=${device.uuid}`];
  return Number(spawnSync('nvidia-smi', query, { encoding: 'utf8' }).stdout ?? Number.NaN);
}

const counter = new Int32Array(new SharedArrayBuffer(4));
const start = Date.now();
// The workers outlast the last sample, which would otherwise see their memory gone.
const workerData = { deadline: start + seconds * 1000 + 1000, counter };
const leaks = Promise.all(
  Array.from({ length: WORKERS }, () =>
    once(new Worker(new URL('soak-worker.js', import.meta.url), { workerData }), 'message'),
  ),
);

const samples: { seconds: number; requests: number; hostMiB: number; deviceMiB: number }[] = [];
for (let sample = 1; sample <= SAMPLES; sample++) {
  const at = (sample * seconds) / SAMPLES;
  await sleep(start + at * 1000 - Date.now());
  const hostMiB = Math.round(process.memoryUsage.rss() / 2 ** 20);
  samples.push({ seconds: at, requests: Atomics.load(counter, 0), hostMiB, deviceMiB: deviceMebibytes() });
}
console.table(samples);

const peakOf = (key: 'hostMiB' | 'deviceMiB', third: number): number =>
  Math.max(...samples.slice((third * SAMPLES) / 3, ((third + 1) * SAMPLES) / 3).map((sample) => sample[key]));
for (const key of ['hostMiB', 'deviceMiB'] as const) {
  if (!(peakOf(key, 2) <= ALLOWED_GROWTH * peakOf(key, 1))) throw new Error(`${key} is not flat.`);
}
if ((await leaks).some(([bytes]) => bytes !== 0))
  throw new Error('A worker ended with buffers still in use.');
console.log(`${Atomics.load(counter, 0)} requests on ${device.name}: every result right, and memory flat.`);
