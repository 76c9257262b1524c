// One server thread of the soak: concurrent requests of random sizes, each on a stream of its own.
import { parentPort, workerData } from 'node:worker_threads';
import { createContext } from '@warpdock/core';
import { add } from '@warpdock/kernels-sum';
import { zero } from '@warpdock/kernels-zero';
import { checkEach, randomFloats } from './data.js';

const CONCURRENT_REQUESTS = 8;
const LONGEST = 2 ** 22;

const { deadline, counter } = workerData as { deadline: number; counter: Int32Array };
const ctx = createContext();
const [inputs, weights] = [randomFloats(2 * LONGEST, 'a'), randomFloats(LONGEST, 'b')];
const resident = ctx.from(weights);

async function serve(into: Float32Array): Promise<void> {
  // Mostly small, as requests are, and now and then of several staging pieces.
  const length = Math.ceil(LONGEST ** (Math.random() ** 2));
  const input = inputs.subarray(Math.floor(Math.random() * LONGEST)).subarray(0, length);
  const zeroed = Math.floor(Math.random() * length);
  const result = await ctx.scope(() => {
    const stream = ctx.createStream();
    const sums = add(ctx.from(input, { stream }), resident.subarray(0, length), { stream });
    zero(sums.subarray(0, zeroed));
    return sums.read({ stream, into: into.subarray(0, length) });
  });
  checkEach(result, (i) => (i < zeroed ? 0 : Math.fround((input[i] as number) + (weights[i] as number))));
  Atomics.add(counter, 0, 1);
}

async function client(): Promise<void> {
  const into = new Float32Array(LONGEST).fill(-1);
  while (Date.now() < deadline) await serve(into);
}

await Promise.all(Array.from({ length: CONCURRENT_REQUESTS }, client));
parentPort?.postMessage(ctx.memory().used - resident.byteLength);
