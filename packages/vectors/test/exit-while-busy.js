// Exits while a worker spends nearly all its time in libsql, which without the guard aborts in about half of the runs.
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import Database from 'libsql';
import { addExitGuard, unlessExiting } from '../dist/file/exit-guard.js';

if (isMainThread) {
  const worker = new Worker(new URL(import.meta.url), { workerData: addExitGuard() });
  worker.on('message', () => setTimeout(() => process.exit(0), 5));
} else {
  const statement = new Database(':memory:').prepare('SELECT ?');
  parentPort.postMessage('started');
  for (;;) {
    unlessExiting(workerData, () => {
      for (let round = 0; round < 200; round++) statement.raw().get([round]);
    });
  }
}
