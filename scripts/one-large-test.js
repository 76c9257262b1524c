// Two tests with the tag `large` may not fit in memory together, so their processes take turns.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { beforeEach } from 'vitest';

const PATIENCE = 3_600_000;

/** Only one process can listen on a name, and Linux frees this kind of name when the process ends, however it does. */
const lock = createServer().unref();

// The lock is kept to the end of the file's process, because a context keeps the memory that a test has freed.
beforeEach(async ({ task }) => {
  while (task.tags?.includes('large') && !lock.listening) {
    try {
      await once(lock.listen('\0warpdock-large-test'), 'listening');
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EADDRINUSE') throw error;
      await setTimeout(200);
    }
  }
}, PATIENCE);
