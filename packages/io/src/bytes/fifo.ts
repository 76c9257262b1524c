// Opening a named pipe in the usual way blocks a thread until the other end comes, and Node can't exit while it does.
// So pipes are opened without blocking, and left to the event loop.
import { constants, open } from 'node:fs';
import { Socket } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';

const RETRY_MILLISECONDS = 20;

export async function openFifoToRead(path: string): Promise<Socket> {
  const fd = await promisify(open)(path, constants.O_RDONLY | constants.O_NONBLOCK);
  return new Socket({ fd, readable: true, writable: false });
}

export async function openFifoToWrite(path: string): Promise<Socket> {
  for (;;) {
    try {
      const fd = await promisify(open)(path, constants.O_WRONLY | constants.O_NONBLOCK);
      return new Socket({ fd, readable: false, writable: true });
    } catch (error) {
      // This code means that nobody is reading yet.
      if ((error as NodeJS.ErrnoException).code !== 'ENXIO') throw error;
      await setTimeout(RETRY_MILLISECONDS);
    }
  }
}
