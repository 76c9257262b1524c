// Builds long kernels on another thread, for `prepare`. It starts when it is needed, and keeps no process alive while idle.
import { Worker } from 'node:worker_threads';
import { installedPackage } from '@warpdock/core/extend';
import type { Build, Order } from './build.js';

/** The compiler makes many objects that live for one kernel, and V8 would otherwise keep moving them. */
const YOUNG_MEGABYTES = 96;
/** Its memory is given back after this long without work. */
const IDLE_MILLISECONDS = 5000;

interface Thread {
  readonly worker: Worker;
  /** It answers in order. */
  readonly waiting: { resolve(build: Build | undefined): void; reject(error: unknown): void }[];
  readonly idle: NodeJS.Timeout;
}

let current: Thread | undefined;

function start(): Thread {
  const worker = new Worker(
    installedPackage(import.meta.url, '@warpdock/jit').pathOf('dist/kernel/worker.js'),
    {
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_MEGABYTES },
    },
  );
  const stop = (): void => {
    if (current?.worker === worker) current = undefined;
    void worker.terminate();
  };
  const waiting: Thread['waiting'] = [];
  const idle = setTimeout(() => waiting.length === 0 && stop(), IDLE_MILLISECONDS).unref();
  worker.on('message', (build: Build | undefined) => {
    waiting.shift()?.resolve(build);
    if (waiting.length > 0) return;
    worker.unref();
    idle.refresh();
  });
  worker.on('error', (error) => {
    stop();
    for (const { reject } of waiting.splice(0)) reject(error);
  });
  return { worker, waiting, idle };
}

export function buildElsewhere(order: Order): Promise<Build | undefined> {
  current ??= start();
  const { worker, waiting } = current;
  return new Promise((resolve, reject) => {
    worker.postMessage(order);
    worker.ref();
    waiting.push({ resolve, reject });
  });
}
