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
  accesses[index] ??= { block, writes };
  const access = accesses[index];
  access.block = block;
  access.writes = writes;
}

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
  assertStillUsable(name, runtime, slots, values);
  if (!writesAnything(slots, values)) return;
  const { recorder, pool } = runtime;
  const length = encodeCommand(queue.handle, 0, kernel, variant, slots, values, lead.type);
  if (recorder) {
    record(recorder, command.slice(0, length), slots, values);
    return;
  }
  const scratchBytes = launch(slots, values, queue, undefined);
  if (scratchBytes === 0) return;

  const scratch = pool.take(scratchBytes, queue);
  try {
    assertStillUsable(name, runtime, slots, values);
    encodeCommand(queue.handle, scratch.handle, kernel, variant, slots, values, lead.type);
    if (launch(slots, values, queue, scratch) === 0) return;
    throw new WarpdockError(
      'ERR_KERNEL',
      "The kernel's plan asked for two amounts of scratch for the same call.",
    );
  } finally {
    pool.release(scratch);
  }
}

/** The user's code may have run since the arguments were checked: in a getter, or in `release` during an allocation. */
function assertStillUsable(
  name: string,
  runtime: Runtime,
  slots: readonly Slot[],
  values: readonly Argument[],
): void {
  runtime.assertUsable(name);
  for (let index = 0; index < slots.length; index++) {
    const value = values[index];
    if (typeof value === 'object') value.assertLive((slots[index] as Slot).subject);
  }
}

/** Queues `command` and returns 0. If the kernel needs more scratch, it returns how much, and queues nothing. */
function launch(
  slots: readonly Slot[],
  values: readonly Argument[],
  queue: Queue,
  scratch: Block | undefined,
): number {
  let count = 0;
  for (let index = 0; index < slots.length; index++) {
    const value = values[index];
    if (typeof value === 'object') setAccess(count++, value.block, (slots[index] as Slot).isWritten);
  }
  if (scratch) setAccess(count++, scratch, true);
  return enqueue(queue, accesses, launchCommand, count);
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

function writesAnything(slots: readonly Slot[], values: readonly Argument[]): boolean {
  for (let index = slots.length - 1; index >= 0; index--) {
    if ((slots[index] as Slot).isWritten && (values[index] as Region).length > 0) return true;
  }
  return false;
}
