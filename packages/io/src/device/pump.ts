// Moves a buffer's bytes to and from a file in chunks: while one is on the bus, the next is on the disk.
import type { Context, DeviceBuffer } from '@warpdock/core';
import { viewBytes } from '@warpdock/core/extend';
import type { Write } from '../bytes/sink.js';
import type { ByteSource } from '../bytes/source.js';
import type { Progress } from '../options.js';
import { byteLengthOf, type SourceArray } from '../write/source.js';

const CHUNK_BYTES = 8 * 1024 * 1024;
const LANES = 3;

/** A chunk of memory, pinned if that pays, and the work that still uses it. */
interface Lane {
  readonly chunk: Uint8Array & { dispose?(): void };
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
  array: SourceArray,
  write: Write,
  onProgress: Progress | undefined,
): Promise<void> {
  const length = byteLengthOf(array);
  let written: Promise<void> = Promise.resolve();
  let total = 0;
  const lanes: Lane[] = [];
  try {
    for (let offset = 0, turn = 0; offset < length; offset += CHUNK_BYTES, turn = (turn + 1) % LANES) {
      lanes[turn] ??= createLane(array.context, length);
      const lane = lanes[turn] as Lane;
      await lane.busy;
      const chunk: Uint8Array = lane.chunk.subarray(0, length - offset);
      await array.raw.read(chunk, offset);
      await written;
      written = write(chunk).then(() => {
        total += chunk.length;
        onProgress?.(total, length);
      });
      lane.busy = written;
      // It is awaited at the next turn, which may come after it has failed.
      written.catch(() => {});
    }
    await Promise.all(lanes.map(({ busy }) => busy));
  } finally {
    await Promise.allSettled(lanes.map(({ busy }) => busy));
    for (const { chunk } of lanes) chunk.dispose?.();
  }
}

function createLane(context: Context | undefined, length: number): Lane {
  // Kept, because the caller may be inside a scope that ends before this transfer does.
  const pinned = context && length > CHUNK_BYTES && context.keep(context.pinned('uint8', CHUNK_BYTES));
  return { chunk: pinned || new Uint8Array(Math.min(length, CHUNK_BYTES)), busy: Promise.resolve() };
}
