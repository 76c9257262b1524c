import type { Region } from '../buffer/region.js';
import { WarpdockError } from '../errors/error.js';
import type { Block } from '../memory/block.js';
import { type Access, enqueue } from '../memory/ordering.js';
import type { Handle } from '../native/addon.js';
import { command, encodeCommand } from '../native/command.js';
import { native } from '../native/load.js';
import type { Queue } from '../queue/queue.js';
import type { Recorder } from '../runtime/recorder.js';
import type { Runtime } from '../runtime/runtime.js';
import type { Argument, Layout, Slot } from './layout.js';

/** Every launch fills and reuses this list, so that it allocates nothing. */
const accesses: Access[] = [];

function setAccess(index: number, block: Block, writes: boolean): void {
  const access = accesses[index];
  if (access) {
    access.block = block;
    access.writes = writes;
  } else {
    accesses.push({ block, writes });
  }
}

/** Queues `command` and gives 0. If the kernel needs more scratch, it gives how much, and queues nothing. */
const launchCommand = (): number => native.launch(command);

/** Queues a checked call in order with earlier work on its buffers, or records it into a graph. */
export function submit(
  { name, slots }: Layout,
  kernel: Handle,
  variant: number,
  values: readonly Argument[],
  lead: Region,
  queue: Queue,
): void {
  const { runtime } = lead.storage;
  const count = listAccesses(name, runtime, slots, values);
  if (count === 0) return;
  const length = encodeCommand(queue.handle, 0, kernel, variant, slots, values, lead.type);
  if (runtime.recorder) {
    record(runtime.recorder, command.slice(0, length), slots, values);
    return;
  }
  const scratchBytes = enqueue(queue, accesses, launchCommand, count);
  if (scratchBytes === 0) return;

  const scratch = runtime.pool.take(scratchBytes, queue);
  try {
    // That allocation may have run a `release` callback, which is free to dispose of buffers and call kernels.
    listAccesses(name, runtime, slots, values);
    setAccess(count, scratch, true);
    encodeCommand(queue.handle, scratch.handle, kernel, variant, slots, values, lead.type);
    if (enqueue(queue, accesses, launchCommand, count + 1) === 0) return;
    throw new WarpdockError(
      'ERR_KERNEL',
      "The kernel's plan asked for two amounts of scratch for the same call.",
    );
  } finally {
    runtime.pool.release(scratch);
  }
}

/**
 * Fills `accesses` and gives their number, or 0 if the call has nothing to write. It checks each buffer again,
 * because the user's code may have run since the first check: in a getter, or in `release` during an allocation.
 */
function listAccesses(
  name: string,
  runtime: Runtime,
  slots: readonly Slot[],
  values: readonly Argument[],
): number {
  runtime.assertUsable(name);
  let count = 0;
  let writesAnything = false;
  for (let index = 0; index < slots.length; index++) {
    const value = values[index];
    if (typeof value !== 'object') continue;
    const { subject, isWritten } = slots[index] as Slot;
    value.assertLive(subject);
    setAccess(count++, value.block, isWritten);
    if (isWritten && value.length > 0) writesAnything = true;
  }
  return writesAnything ? count : 0;
}

function record(
  recorder: Recorder,
  encoded: ArrayBuffer,
  slots: readonly Slot[],
  values: readonly Argument[],
): void {
  recorder.record(encoded);
  slots.forEach(({ isWritten }, index) => {
    const value = values[index];
    if (typeof value === 'object') recorder.noteUse(value.storage, isWritten);
  });
}
