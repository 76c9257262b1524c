// Moves ranges of files to a device.
import type { BufferOf, DType } from '@warpdock/core';
import { type FileRange, readFileRanges, viewBytes } from '@warpdock/core/extend';
import { type RandomAccessFile, SMALL_READ_BYTES } from '../bytes/random-access.js';
import { badFile } from '../errors.js';
import type { Allocations } from './allocations.js';

export interface Range {
  readonly file: RandomAccessFile;
  readonly position: number;
  readonly length: number;
}

/** The ranges lie end to end in the result. They must have been checked against their files' sizes. */
export async function loadRanges(memory: Allocations, ranges: readonly Range[]): Promise<BufferOf<'uint8'>> {
  const buffer = memory.empty(
    'uint8',
    ranges.reduce((total, { length }) => total + length, 0),
  );
  await fillFromRanges(buffer, ranges);
  return buffer;
}

export async function fillFromRanges(buffer: BufferOf<DType>, ranges: readonly Range[]): Promise<void> {
  if (buffer.byteLength <= SMALL_READ_BYTES) {
    const bytes = new Uint8Array(buffer.byteLength);
    let at = 0;
    for (const { file, position, length } of ranges) {
      await file.fill(bytes.subarray(at, at + length), position);
      at += length;
    }
    return viewBytes(buffer).write(bytes);
  }
  const joined: { -readonly [Key in keyof FileRange]: number }[] = [];
  for (const { file, position, length } of ranges) {
    const last = joined.at(-1);
    if (last?.fd === file.fd && last.position + last.length === file.start + position) last.length += length;
    else joined.push({ fd: file.fd, position: file.start + position, length });
  }
  try {
    await readFileRanges(buffer, joined);
  } catch (error) {
    if ((error as { code?: string }).code !== 'ERR_FILE') throw error;
    const names = new Set(ranges.map(({ file }) => file.name));
    throw badFile([...names].slice(0, 3).join(' or '), (error as Error).message.replace(/^.*?: /, ''));
  }
  const counts = new Map<RandomAccessFile, number>();
  for (const { file, length } of ranges) counts.set(file, (counts.get(file) ?? 0) + length);
  for (const [file, count] of counts) file.onRead(count);
}
