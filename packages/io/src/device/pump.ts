// Moves a buffer's bytes to and from a file in chunks: while one is on the bus, the next is on the disk.
import type { BufferOf, Context, DeviceBuffer, DType, PinnedArray } from '@warpdock/core';
import { viewBytes } from '@warpdock/core/extend';
import type { Write } from '../bytes/sink.js';
import type { ByteSource } from '../bytes/source.js';
import type { Progress } from '../options.js';

const CHUNK_BYTES = 8 * 1024 * 1024;
const LANES = 3;

/** A chunk of pinned memory, and the work that still uses it. */
interface Lane {
  readonly chunk: PinnedArray<'uint8'>;
  busy: Promise<void>;
}

/** Fills the buffer, and returns how many bytes the source had. `mend` may change each chunk first. */
export async function pumpIn(
  source: ByteSource,
  buffer: DeviceBuffer,
  mend: (chunk: Uint8Array) => void,
): Promise<number> {
  const bytes = viewBytes(buffer);
  if (bytes.length <= CHUNK_BYTES) {
    const chunk = new Uint8Array(bytes.length);
    const count = await source.fill(chunk);
    mend(chunk);
    bytes.write(chunk);
    return count;
  }
  let total = 0;
  await inChunks(bytes, async (part, chunk) => {
    const count = await source.fill(chunk);
    total += count;
    if (count < chunk.length) return undefined;
    mend(chunk);
    return { busy: part.writePinned(chunk) };
  });
  return total;
}

export async function pumpOut(
  buffer: BufferOf<DType>,
  write: Write,
  onProgress: Progress | undefined,
): Promise<void> {
  const bytes = viewBytes(buffer);
  if (bytes.length <= CHUNK_BYTES) return write(await bytes.read());
  let written: Promise<void> = Promise.resolve();
  let total = 0;
  await inChunks(bytes, async (part, chunk) => {
    await part.read({ into: chunk });
    await written;
    written = write(chunk).then(() => {
      total += chunk.length;
      onProgress?.(total, bytes.length);
    });
    return { busy: written };
  });
}

/** `step` returns the work that still uses its chunk, or undefined to stop. */
async function inChunks(
  bytes: BufferOf<'uint8'>,
  step: (part: BufferOf<'uint8'>, chunk: Uint8Array) => Promise<{ busy: Promise<void> } | undefined>,
): Promise<void> {
  const lanes: Lane[] = [];
  try {
    for (let offset = 0, turn = 0; offset < bytes.length; offset += CHUNK_BYTES, turn = (turn + 1) % LANES) {
      lanes[turn] ??= createLane(bytes.context);
      const lane = lanes[turn] as Lane;
      await lane.busy;
      const part = bytes.subarray(offset, offset + CHUNK_BYTES);
      const next = await step(part, lane.chunk.subarray(0, part.length));
      if (!next) break;
      lane.busy = next.busy;
      // It is awaited at the lane's next turn, which may come after it has failed.
      lane.busy.catch(() => {});
    }
    await Promise.all(lanes.map(({ busy }) => busy));
  } finally {
    await Promise.allSettled(lanes.map(({ busy }) => busy));
    for (const { chunk } of lanes) chunk.dispose();
  }
}

function createLane(context: Context): Lane {
  // Kept, because the caller may be inside a scope that ends before this transfer does.
  return { chunk: context.keep(context.pinned('uint8', CHUNK_BYTES)), busy: Promise.resolve() };
}
