import type { Region } from '../buffer/region.js';
import { isPinned } from '../memory/pinned.js';
import { CODECS } from '../native/addon.js';
import { native } from '../native/load.js';
import type { Queue } from '../stream/queue.js';
import type { HostSource } from './host-source.js';

/** Queues a direct copy if the array allows one, and says whether it did. */
export function copyPinned(region: Region, source: HostSource, queue: Queue, toDevice: boolean): boolean {
  if (source.codec !== CODECS.bytes || region.length === 0 || !isPinned(source.array)) return false;
  const { block } = region.storage;
  return block.use(queue, toDevice, () =>
    native.copyPinned(queue.handle, block.handle, region.byteOffset, source.array, toDevice),
  );
}
