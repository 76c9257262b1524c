import type { IpcHandle } from '../api/values.js';
import type { Region } from '../buffer/region.js';
import type { CudaDevice } from '../device/devices.js';
import { WarpdockError } from '../errors/error.js';
import type { Block } from '../memory/block.js';
import { queueAfterAllUses } from '../memory/ordering.js';
import { native } from '../native/load.js';
import type { Queue } from '../queue/queue.js';
import type { Runtime } from '../runtime/runtime.js';

/** The driver shares whole pages of this size, neighbours and all. */
const SHARED_PAGE_BYTES = 2 * 1024 * 1024;

const shareable = new WeakSet<Block>();

export function cardForIpc(subject: string, { device }: Runtime): CudaDevice {
  if (device.kind === 'cuda') return device;
  throw new WarpdockError(
    'ERR_UNSUPPORTED',
    `${subject}: sharing between processes needs a card, and this is the CPU.`,
  );
}

export function takeShareable(runtime: Runtime, bytes: number, queue: Queue): Block {
  cardForIpc('empty shareable', runtime);
  const size = Math.max(1, Math.ceil(bytes / SHARED_PAGE_BYTES)) * SHARED_PAGE_BYTES;
  const block = runtime.pool.takeUncached(size, queue, native.allocateShareable);
  block.usedBytes = bytes;
  block.onUnreferenced = () => runtime.foreign.afterLastUse(block, () => runtime.pool.free(block));
  shareable.add(block);
  return block;
}

export function share(buffer: Region): Promise<IpcHandle> {
  const { block, byteOffset: offset, dtype, shape } = buffer;
  const { runtime } = buffer.storage;
  return runtime.promise('share', async () => {
    const { uuid } = cardForIpc('share', runtime);
    buffer.assertLive('share');
    if (!shareable.has(block)) {
      const remedy = 'Make one with ctx.empty(dtype, shape, { shareable: true }), and copy into it.';
      throw new WarpdockError('ERR_ARGUMENT', `share: this buffer is not shareable. ${remedy}`);
    }
    const memory = Buffer.from(native.exportMemory(block.handle)).toString('hex');
    // Queued reads must end too, because the other process may write.
    await queueAfterAllUses(block).drained();
    return { version: 1, uuid, memory, offset, dtype, shape: [...shape] };
  });
}
