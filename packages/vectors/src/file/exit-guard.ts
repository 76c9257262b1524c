// Node ends a worker at once when the process exits, and libsql aborts the process if that happens inside one of its calls.
// So the exit waits for the worker's current operation, and the worker starts no other.

/** Two flags, which the worker shares with its owner. */
export type ExitGuard = Int32Array;
const [IS_BUSY, IS_EXITING] = [0, 1];

/** In case the worker has died in an operation. */
const PATIENCE_MILLISECONDS = 30_000;

const guards = new Set<ExitGuard>();

function awaitWorkers(): void {
  for (const guard of guards) Atomics.store(guard, IS_EXITING, 1);
  for (const guard of guards) Atomics.wait(guard, IS_BUSY, 1, PATIENCE_MILLISECONDS);
}

export function addExitGuard(): ExitGuard {
  const guard = new Int32Array(new SharedArrayBuffer(8));
  if (guards.add(guard).size === 1) process.on('exit', awaitWorkers);
  return guard;
}

export function removeExitGuard(guard: ExitGuard): void {
  if (guards.delete(guard) && guards.size === 0) process.off('exit', awaitWorkers);
}

/** For the worker. */
export function unlessExiting(guard: ExitGuard, operation: () => void): void {
  Atomics.store(guard, IS_BUSY, 1);
  try {
    if (!Atomics.load(guard, IS_EXITING)) operation();
  } finally {
    Atomics.store(guard, IS_BUSY, 0);
    Atomics.notify(guard, IS_BUSY);
  }
}
