import type { Region } from '../buffer/region.js';
import { mismatch } from '../errors/wording.js';
import type { Addon } from '../native/addon.js';
import { native } from '../native/load.js';
import type { Queue } from '../stream/queue.js';

export function copyRegion(subject: string, target: Region, source: Region, queue: Queue): void {
  check(subject, target, source);
  if (target.length === 0 || target.isSameMemoryAs(source)) return;
  if (target.overlaps(source)) {
    throw mismatch('ERR_OVERLAP', subject, 'separate memory', 'views that overlap', 'Copy from a clone().');
  }
  const from = source.storage;
  const to = target.storage;
  const transfer = (copy: Addon['copy'], on: Queue): void =>
    copy(
      on.handle,
      to.block.handle,
      target.byteOffset,
      from.block.handle,
      source.byteOffset,
      target.byteLength,
    );

  if (from.runtime === to.runtime) {
    from.block.before(queue, false);
    to.block.use(queue, true, () => transfer(native.copy, queue));
    from.block.after(queue, false);
    return;
  }

  // The source's own queue stands in for the copy, so neither context keeps a handle of the other's.
  const standIn = from.block.home;
  if (from.runtime.device.kind === to.runtime.device.kind) {
    from.block.use(standIn, false, () => {
      native.follow(queue.handle, standIn.handle);
      to.block.use(queue, true, () => transfer(native.copy, queue));
      native.follow(standIn.handle, queue.handle);
    });
    return;
  }

  // A card's stream can't wait for the CPU's, so this call does.
  const [cardQueue, cpuQueue] = to.runtime.device.kind === 'cuda' ? [queue, standIn] : [standIn, queue];
  to.block.use(queue, true, () => {
    cpuQueue.drainSync();
    transfer(native.copyAcrossBackends, cardQueue);
  });
}

function check(subject: string, target: Region, source: Region): void {
  for (const region of [target, source]) {
    region.storage.runtime.assertImmediate(subject);
    region.assertLive(subject);
  }
  if (source.dtype !== target.dtype) {
    throw mismatch('ERR_DTYPE', subject, `a ${target.dtype} buffer`, `a ${source.dtype} one`);
  }
  if (source.length !== target.length) {
    throw mismatch('ERR_SHAPE', subject, `${target.length} elements`, String(source.length));
  }
}
