// Reorders a column-major file tile by tile, so that host memory stays bounded whatever its size.
import type { DeviceBuffer, Shape } from '@warpdock/core';
import { lengthOf, sizeOf, viewBytes } from '@warpdock/core/extend';
import type { RandomAccessFile } from '../bytes/random-access.js';
import { runsOf, tileExtents, tilesOf, transposeInto } from './tiles.js';

const TILE_BYTES = 32 * 1024 * 1024;
const READS_AT_ONCE = 64;

export async function fillFromColumnOrder(
  file: RandomAccessFile,
  buffer: DeviceBuffer,
  shape: Shape,
  mend: (chunk: Uint8Array) => void,
): Promise<void> {
  const size = sizeOf(buffer.dtype);
  const bytes = viewBytes(buffer);
  const asRead = new Uint8Array(Math.min(TILE_BYTES, bytes.length));
  const reordered = new Uint8Array(asRead.length);
  for (const { origin, extents } of tilesOf(shape, tileExtents(shape, TILE_BYTES / size))) {
    await readTile(file, asRead, shape, origin, extents, size);
    mend(asRead.subarray(0, lengthOf(extents) * size));
    transposeInto(reordered, asRead, extents, size);
    let sent = 0;
    for (const [offset, length] of runsOf(shape, origin, extents)) {
      bytes
        .subarray(offset * size, (offset + length) * size)
        .write(reordered.subarray(sent, sent + length * size));
      sent += length * size;
    }
  }
}

/** Fills `into` with `rows` whole rows from `first` on, in row-major order. */
export async function rowsFromColumnOrder(
  file: RandomAccessFile,
  into: Uint8Array,
  shape: Shape,
  first: number,
  rows: number,
  size: number,
): Promise<void> {
  const extents = [rows, ...shape.slice(1)];
  const asRead = new Uint8Array(into.length);
  await readTile(
    file,
    asRead,
    shape,
    shape.map((_, axis) => (axis === 0 ? first : 0)),
    extents,
    size,
  );
  transposeInto(into, asRead, extents, size);
}

async function readTile(
  file: RandomAccessFile,
  into: Uint8Array,
  shape: Shape,
  origin: Shape,
  extents: Shape,
  size: number,
): Promise<void> {
  let filled = 0;
  const reads: Promise<void>[] = [];
  // Column-major order is row-major order with the axes reversed.
  for (const [offset, length] of runsOf(shape.toReversed(), origin.toReversed(), extents.toReversed())) {
    const run = into.subarray(filled, filled + length * size);
    if (reads.push(file.fill(run, offset * size)) === READS_AT_ONCE) await Promise.all(reads.splice(0));
    filled += run.length;
  }
  await Promise.all(reads);
}
