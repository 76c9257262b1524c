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

/** Fills the buffer, as far as the source's bytes go. `mend` may change each piece first. */
export async function pumpIn(
  source: ByteSource,
  buffer: DeviceBuffer,
  mend: (piece: Uint8Array) => void,
): Promise<void> {
  const bytes = viewBytes(buffer);
  // Core stages an upload through pinned memory of its own, which is cheaper than pinning some for each file.
  const memory = new Uint8Array(Math.min(CHUNK_BYTES, bytes.length));
  for (let done = 0; done < bytes.length; done += CHUNK_BYTES) {
    const piece = memory.subarray(0, bytes.length - done);
    if ((await source.fill(piece)) < piece.length) return;
    mend(piece);
    bytes.subarray(done, done + piece.length).write(piece);
  }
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
  const lanes: Lane[] = [];
  try {
    for (let offset = 0, turn = 0; offset < bytes.length; offset += CHUNK_BYTES, turn = (turn + 1) % LANES) {
      lanes[turn] ??= createLane(bytes.context);
      const lane = lanes[turn] as Lane;
      await lane.busy;
      const part = bytes.subarray(offset, offset + CHUNK_BYTES);
      const chunk: Uint8Array = lane.chunk.subarray(0, part.length);
      await part.read({ into: chunk });
      await written;
      written = write(chunk).then(() => {
        total += chunk.length;
        onProgress?.(total, bytes.length);
      });
      lane.busy = written;
      // It is awaited at the next turn, which may come after it has failed.
      written.catch(() => {});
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
