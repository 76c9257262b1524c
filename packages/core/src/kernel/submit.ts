import type { Region } from '../buffer/region.js';
import { WarpdockError } from '../errors/error.js';
import type { Pool } from '../memory/pool.js';
import type { Handle } from '../native/addon.js';
import { native } from '../native/load.js';
import type { Queue } from '../stream/queue.js';
import { command, encodeCommand, setScratch } from './command.js';
import type { Argument, Layout, Slot } from './layout.js';

/** Queues a checked call in order with earlier work on its buffers, or records it into a graph. */
export function submit(
  { slots }: Layout,
  kernel: Handle,
  variant: number,
  values: readonly Argument[],
  lead: Region,
  queue: Queue,
): void {
  if (!writesAnything(slots, values)) return;
  const { recorder, pool } = lead.storage.runtime;
  const length = encodeCommand(queue.handle, kernel, variant, slots, values, lead.type);
  if (recorder) recorder.record(command.slice(0, length));
  for (let index = 0; index < slots.length; index++) {
    const value = values[index];
    if (typeof value !== 'object') continue;
    const { isWritten } = slots[index] as Slot;
    if (recorder) recorder.noteUse(value.storage, isWritten);
    else value.block.before(queue, isWritten);
  }
  if (recorder) return;
  try {
    const scratchBytes = native.launch(command);
    if (scratchBytes > 0) launchWithScratch(pool, scratchBytes, queue);
  } finally {
    // Also after a failure: the kernel may have queued part of its work.
    queue.tick++;
    for (let index = 0; index < slots.length; index++) {
      const value = values[index];
      if (typeof value === 'object') value.block.after(queue, (slots[index] as Slot).isWritten);
    }
  }
}

function writesAnything(slots: readonly Slot[], values: readonly Argument[]): boolean {
  for (let index = slots.length - 1; index >= 0; index--) {
    if ((slots[index] as Slot).isWritten && (values[index] as Region).length > 0) return true;
  }
  return false;
}

function launchWithScratch(pool: Pool, bytes: number, queue: Queue): void {
  const scratch = pool.take(bytes, queue);
  try {
    setScratch(command, scratch.handle);
    if (scratch.use(queue, true, () => native.launch(command)) === 0) return;
    throw new WarpdockError(
      'ERR_KERNEL',
      "The kernel's plan asked for two amounts of scratch for the same call.",
    );
  } finally {
    pool.release(scratch);
  }
}
