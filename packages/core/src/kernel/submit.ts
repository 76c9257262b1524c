import type { DTypeInfo } from '../dtype/dtype.js';
import { WarpdockError } from '../errors/error.js';
import type { Block } from '../memory/block.js';
import { type Access, enqueue } from '../memory/ordering.js';
import type { Handle } from '../native/addon.js';
import { command, encodeCommand, encodeDimensions } from '../native/command.js';
import { native } from '../native/load.js';
import type { Queue } from '../queue/queue.js';
import type { Recorder } from '../runtime/recorder.js';
import { currentRehearsal } from '../runtime/rehearsal.js';
import type { Runtime } from '../runtime/runtime.js';
import type { Activity } from '../timeline/log.js';
import type { Argument, ParameterList, Slot } from './layout.js';
import { preload } from './preload.js';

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
const wasLaunched = (scratchBytes: number): boolean => scratchBytes === 0;

/** Queues a checked call in order with earlier work on its buffers, or records it into a graph. */
export function submit(
  parameters: ParameterList,
  kernel: Handle,
  variant: number,
  values: readonly Argument[],
  callType: DTypeInfo,
  runtime: Runtime,
  queue: Queue,
  dimensions?: readonly number[],
): void {
  const { slots } = parameters;
  const count = listAccesses(parameters, runtime, values);
  if (count < 0 || currentRehearsal()) return;
  let length = encodeCommand(queue.handle, 0, kernel, variant, slots, values, callType);
  if (dimensions) length = encodeDimensions(length, dimensions);
  if (runtime.recorder) {
    record(runtime.recorder, command.slice(0, length), parameters, values);
    return;
  }
  const activity = queue.timeline.isProfiled ? activityOf(parameters, values) : undefined;
  const launch = activity ? queue.timeline.timed(queue, activity, launchCommand, wasLaunched) : launchCommand;
  // A module's code has been loaded already.
  if (activity && !dimensions) preload(runtime, kernel, variant, activity, 0);
  const scratchBytes = enqueue(queue, accesses, launch, count);
  if (scratchBytes === 0) return;

  const scratch = runtime.pool.take(scratchBytes, queue);
  try {
    // That allocation may have run a `release` callback, which is free to dispose of buffers and call kernels.
    listAccesses(parameters, runtime, values);
    setAccess(count, scratch, true);
    encodeCommand(queue.handle, scratch.handle, kernel, variant, slots, values, callType);
    if (activity) preload(runtime, kernel, variant, activity, scratchBytes);
    if (enqueue(queue, accesses, launch, count + 1) === 0) return;
    throw new WarpdockError(
      'ERR_KERNEL',
      "The kernel's plan asked for two amounts of scratch for the same call.",
    );
  } finally {
    runtime.pool.release(scratch);
  }
}

/** Whether a checked call can have an effect. It checks each buffer again. */
export function hasEffect(parameters: ParameterList, runtime: Runtime, values: readonly Argument[]): boolean {
  return listAccesses(parameters, runtime, values) >= 0;
}

const launchNothing = (): void => {};

/** Orders `queue` as if the call were launched on it, for a call whose work is queued already. */
export function recordUses(
  parameters: ParameterList,
  runtime: Runtime,
  values: readonly Argument[],
  queue: Queue,
): void {
  enqueue(queue, accesses, launchNothing, listAccesses(parameters, runtime, values));
}

/**
 * Fills `accesses` and gives their number, or -1 if the call can have no effect. It checks each buffer again,
 * because the user's code may have run since the first check: in a getter, or in `release` during an allocation.
 */
function listAccesses(
  { name, slots, hasOtherEffects }: ParameterList,
  runtime: Runtime,
  values: readonly Argument[],
): number {
  runtime.assertUsable(name);
  let count = 0;
  let isNeeded = hasOtherEffects;
  for (let index = 0; index < slots.length; index++) {
    const value = values[index];
    if (typeof value !== 'object') continue;
    const { subject, isWritten } = slots[index] as Slot;
    value.assertLive(subject);
    setAccess(count++, value.block, isWritten);
    if (isWritten && value.length > 0) isNeeded = true;
  }
  return isNeeded ? count : -1;
}

function activityOf({ name, label = name }: ParameterList, values: readonly Argument[]): Activity {
  let bytes = 0;
  for (const value of values) if (typeof value === 'object') bytes += value.byteLength;
  return { kind: 'kernel', name: label, bytes };
}

function record(
  recorder: Recorder,
  encoded: ArrayBuffer,
  parameters: ParameterList,
  values: readonly Argument[],
): void {
  recorder.record(encoded, activityOf(parameters, values));
  parameters.slots.forEach(({ isWritten }, index) => {
    const value = values[index];
    if (typeof value === 'object') recorder.noteUse(value.storage, isWritten);
  });
}
