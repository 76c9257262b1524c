// Reorders a column-major file tile by tile, so that host memory stays bounded whatever its size.
import { type FileHandle, mkdtemp, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { DeviceBuffer, Shape } from '@warpdock/core';
import { sizeOf, viewBytes } from '@warpdock/core/extend';
import type { ByteSource } from '../bytes/source.js';
import { badFile } from '../errors.js';
import { runsOf, tileExtents, tilesOf, transposeInto } from './tiles.js';

const TILE_BYTES = 32 * 1024 * 1024;
const READS_AT_ONCE = 64;

export async function readFortranOrder(
  source: ByteSource,
  buffer: DeviceBuffer,
  shape: Shape,
  mend: (chunk: Uint8Array) => void,
  checkSize: (found: number) => void,
): Promise<void> {
  if (source.file) return readTiles(source, source.file.handle, source.position, buffer, shape, mend);
  // Tiles lie all over the data, so a pipe goes through a temporary file. It is nameless while in use.
  const folder = await mkdtemp(join(tmpdir(), 'warpdock-'));
  const spool = await open(join(folder, 'spool'), 'w+').finally(() => rm(folder, { recursive: true }));
  try {
    for await (const chunk of source.chunks()) await spool.appendFile(chunk);
    checkSize((await spool.stat()).size);
    await readTiles(source, spool, 0, buffer, shape, mend);
  } finally {
    await spool.close();
  }
}

async function readTiles(
  source: ByteSource,
  file: FileHandle,
  start: number,
  buffer: DeviceBuffer,
  shape: Shape,
  mend: (chunk: Uint8Array) => void,
): Promise<void> {
  const size = sizeOf(buffer.dtype);
  const bytes = viewBytes(buffer);
  const asRead = new Uint8Array(Math.min(TILE_BYTES, bytes.length));
  const reordered = new Uint8Array(asRead.length);
  const readRun = async (filled: number, offset: number, length: number): Promise<void> => {
    const { bytesRead } = await file.read(asRead, filled, length, start + offset);
    if (bytesRead < length) throw badFile(source.name, 'it shrank while it was being read.');
  };

  for (const { origin, extents } of tilesOf(shape, tileExtents(shape, TILE_BYTES / size))) {
    let filled = 0;
    const reads: Promise<void>[] = [];
    // Column-major order is row-major order with the axes reversed.
    for (const [offset, length] of runsOf(shape.toReversed(), origin.toReversed(), extents.toReversed())) {
      if (reads.push(readRun(filled, offset * size, length * size)) === READS_AT_ONCE)
        await Promise.all(reads.splice(0));
      filled += length * size;
    }
    await Promise.all(reads);
    mend(asRead.subarray(0, filled));
    transposeInto(reordered, asRead, extents, size);
    let sent = 0;
    for (const [offset, length] of runsOf(shape, origin, extents)) {
      bytes
        .subarray(offset * size, (offset + length) * size)
        .write(reordered.subarray(sent, sent + length * size));
      sent += length * size;
    }
    if (source.file) source.advance(filled);
  }
}
